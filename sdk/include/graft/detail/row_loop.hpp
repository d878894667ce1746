// The loop over a batch. It is generated inside the plugin, so the hook or visitor inlines into it.
#pragma once

#include <graft/abi/batch.h>
#include <graft/actor.hpp>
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

    explicit Column(const GraftColumn& column)
        : values_(static_cast<Component*>(column.values)), pointers_(column.pointers) {}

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

    explicit Column(const GraftColumn& column) : value_(*static_cast<const T*>(column.values)) {}

    Resource<T> inDenseBatch(std::size_t /*row*/) const { return value_; }
    Resource<T> inAnyBatch(std::size_t /*row*/) const { return value_; }

private:
    Resource<T> value_;
};

/// The shape of the dense loop matters. All that it reads is local, and the flag is also tested
/// before the loop, so that for a body that calls nothing the compiler drops the test and
/// vectorises. Nothing is `restrict`: a body may reach other rows through the World. The body is
/// made here, so that what it captures stays in registers.
template <class MakeBody, class... Columns>
void loopOverRows(GraftWorld* world, const GraftBatch& batch, const MakeBody makeBody,
                  const Columns... columns) {
    const auto body = makeBody();
    const GraftActor* const actors = batch.actors;
    const GraftInterrupt* const interrupt = batch.interrupt;
    const std::size_t count = batch.count;

    std::size_t row = batch.first;
    if (batch.dense != 0 && *interrupt == GRAFT_UNINTERRUPTED) {
        while (row < count) {
            body(row, nullptr, Actor(world, actors[row]), columns.inDenseBatch(row)...);
            ++row;
            if (*interrupt != GRAFT_UNINTERRUPTED) {
                break;
            }
        }
    }
    for (; row < count; ++row) {
        if (graftRowRuns(&batch, static_cast<std::uint32_t>(row)) != 0) {
            body(row, batch.dts, Actor(world, actors[row]), columns.inAnyBatch(row)...);
        }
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
