// The loop over a batch. It is generated inside the plugin, so the hook or visitor inlines into it.
#pragma once

#include <graft/abi/batch.h>
#include <graft/abi/lookup.h>
#include <graft/actor.hpp>
#include <graft/detail/processor.hpp>
#include <graft/tick.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace graft::detail {

template <class Parameter>
concept Indirect = std::is_lvalue_reference_v<Parameter> || std::is_pointer_v<Parameter>;

/// Supplies one parameter for each row: `T&`, `const T&` or, if it is optional, a pointer.
template <class Parameter>
class Column {
public:
    using Component = std::remove_cv_t<std::remove_pointer_t<std::remove_reference_t<Parameter>>>;
    static constexpr GraftNeed need =
        std::is_pointer_v<Parameter> ? GRAFT_NEED_OPTIONAL : GRAFT_NEED_REQUIRED;
    static constexpr bool isReadOnly =
        std::is_const_v<std::remove_pointer_t<std::remove_reference_t<Parameter>>>;

    explicit Column(const GraftColumn& column)
        : values_(static_cast<Component*>(column.values)), pointers_(column.pointers) {}

    bool isArray() const { return pointers_ == nullptr; }

    Parameter inDenseBatch(std::size_t row) const {
        if constexpr (std::is_pointer_v<Parameter>) {
            return values_ != nullptr ? values_ + row : nullptr;
        } else {
            return values_[row];
        }
    }

    Parameter inAnyBatch(std::size_t row) const {
        if (pointers_ == nullptr) {
            return inDenseBatch(row);
        }
        if constexpr (std::is_pointer_v<Parameter>) {
            return static_cast<Component*>(pointers_[row]);
        } else {
            return *static_cast<Component*>(pointers_[row]);
        }
    }

private:
    Component* values_;
    void* const* pointers_;
};

template <class T>
class Column<Resource<T>> {
public:
    using Component = T;
    static constexpr GraftNeed need = GRAFT_NEED_RESOURCE;
    static constexpr bool isReadOnly = true;

    explicit Column(const GraftColumn& column) : value_(*static_cast<const T*>(column.values)) {}

    bool isArray() const { return true; }
    Resource<T> inDenseBatch(std::size_t /*row*/) const { return value_; }
    Resource<T> inAnyBatch(std::size_t /*row*/) const { return value_; }

private:
    Resource<T> value_;
};

/// Runs the rows from `row` to `end`, or until an interrupt, and gives the next one.
///
/// The shape of this loop matters. All that it reads is local, and the flag is also tested
/// before the loop, so that for a body that calls nothing the compiler drops the test and
/// vectorises. Nothing is `restrict`: a body may reach other rows through the World. The body is
/// made here, so that what it captures stays in registers.
template <class MakeBody, class... Columns>
GRAFT_DETAIL_INLINE std::size_t loopDensely(GraftWorld* world, const GraftBatch& batch,
                                            std::size_t row, const std::size_t end,
                                            const MakeBody makeBody, const Columns... columns) {
    GRAFT_DETAIL_ASSUME(world != nullptr);
    const auto body = makeBody();
    const GraftActor* const actors = batch.actors;
    const GraftInterrupt* const interrupt = batch.interrupt;
    if (*interrupt == GRAFT_UNINTERRUPTED) {
        while (row < end) {
            body(row, nullptr, Actor(world, actors[row]), columns.inDenseBatch(row)...);
            ++row;
            if (*interrupt != GRAFT_UNINTERRUPTED) {
                break;
            }
        }
    }
    return row;
}

#ifdef GRAFT_DETAIL_WIDE
template <class... Arguments>
GRAFT_DETAIL_WIDE std::size_t loopWidely(GraftWorld* world, const GraftBatch& batch,
                                         const Arguments... arguments) {
    return loopDensely(world, batch, arguments...);
}
#endif

template <class... Arguments>
GRAFT_DETAIL_INLINE std::size_t loopAtBestWidth(GraftWorld* world, const GraftBatch& batch,
                                                const Arguments... arguments) {
#ifdef GRAFT_DETAIL_WIDE
    if (hasWideVectors()) {
        return loopWidely(world, batch, arguments...);
    }
#endif
    return loopDensely(world, batch, arguments...);
}

inline constexpr std::size_t rowsPerWord = 64;

/// The end of the whole words of running rows that begin at `row`.
inline std::size_t endOfFullWords(const GraftBatch& batch, std::size_t row) {
    while (row % rowsPerWord == 0 && row + rowsPerWord <= batch.count &&
           ~batch.rows[row / rowsPerWord] == 0) {
        row += rowsPerWord;
    }
    return row;
}

/// Stretches without a gap take the dense loop, and the rest goes from one set bit to the next.
template <class MakeBody, class... Columns>
void loopOverRows(GraftWorld* world, const GraftBatch& batch, const MakeBody makeBody,
                  const Columns... columns) {
    const std::size_t count = batch.count;
    const bool arrays = batch.dts == nullptr && (columns.isArray() && ...);
    for (std::size_t row = batch.first; row < count;) {
        if (const std::size_t end = batch.dense != 0 ? count
                                    : arrays         ? endOfFullWords(batch, row)
                                                     : row;
            row < end) {
            row = loopAtBestWidth(world, batch, row, end, makeBody, columns...);
        }
        if (row >= count) {
            return;
        }
        const auto body = makeBody();
        const std::size_t base = row - row % rowsPerWord;
        const std::uint64_t* const word = batch.rows + row / rowsPerWord;
        std::uint64_t left = ~std::uint64_t{0} << (row - base);
        left &= count - base < rowsPerWord ? ~(~std::uint64_t{0} << (count - base)) : left;
        // The word is read again for each row, since the one before may have cleared a bit.
        for (; (left &= *word) != 0; left &= left - 1) {
            row = base + lowestBit(left);
            body(row, batch.dts, Actor(world, batch.actors[row]), columns.inAnyBatch(row)...);
        }
        row = base + rowsPerWord;
    }
}

/// Calls `makeBody()(row, dts, Actor, Parameters...)` for each row that runs. The parameters are
/// the batch's columns from `firstColumn` on.
template <class... Parameters, class MakeBody>
void visitRows(GraftWorld* world, const GraftBatch& batch, [[maybe_unused]] std::size_t firstColumn,
               MakeBody makeBody) {
    [&]<std::size_t... index>(std::index_sequence<index...>) {
        loopOverRows(world, batch, makeBody,
                     Column<Parameters>(batch.siblings[firstColumn + index])...);
    }
    (std::index_sequence_for<Parameters...>{});
}

}  // namespace graft::detail
