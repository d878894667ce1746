// The loop over a batch. It is generated inside the plugin, so the hook inlines into it.
#pragma once

#include <graft/abi/batch.h>
#include <graft/abi/world.h>
#include <graft/actor.hpp>
#include <graft/detail/boundary.hpp>
#include <graft/events.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace graft::detail {

/// Supplies one parameter of a tick hook: `T&`, `const T&` or, if it is optional, a pointer.
template <class Parameter>
class SiblingColumn {
public:
    using Component = std::remove_cv_t<std::remove_pointer_t<std::remove_reference_t<Parameter>>>;
    static constexpr bool optional = std::is_pointer_v<Parameter>;

    explicit SiblingColumn(const GraftColumn& column)
        : values_(static_cast<Component*>(column.values)), pointers_(column.pointers) {}

    Parameter inDenseBatch(std::size_t row) const {
        if constexpr (optional) {
            return values_ != nullptr ? values_ + row : nullptr;
        } else {
            return values_[row];
        }
    }

    Parameter inAnyBatch(std::size_t row) const {
        if (pointers_ == nullptr) {
            return inDenseBatch(row);
        }
        if constexpr (optional) {
            return static_cast<Component*>(pointers_[row]);
        } else {
            return *static_cast<Component*>(pointers_[row]);
        }
    }

private:
    Component* values_;
    void* const* pointers_;
};

/// The shape of the dense loop matters. The tick and all pointers are locals, and the flag is also
/// tested before the loop, so that for a hook that calls nothing the compiler drops the test and
/// vectorises. Nothing is `restrict`: a hook may reach other rows through the World.
template <class T, auto hook, class... Columns>
void tickRows(GraftWorld* world, const GraftBatch& batch, const Columns... siblings) {
    const Tick tick{batch.tick->dt, batch.tick->frame, batch.tick->time};
    T* const values = static_cast<T*>(batch.values);
    const GraftActor* const actors = batch.actors;
    const GraftInterrupt* const interrupt = batch.interrupt;
    const std::size_t count = batch.count;

    std::size_t row = 0;
    if (batch.dense != 0 && *interrupt == GRAFT_UNINTERRUPTED) {
        while (row < count) {
            (values[row].*hook)(Actor(world, actors[row]), tick, siblings.inDenseBatch(row)...);
            ++row;
            if (*interrupt != GRAFT_UNINTERRUPTED) {
                break;
            }
        }
    }
    for (; row < count; ++row) {
        if (graftRowRuns(&batch, static_cast<std::uint32_t>(row)) != 0) {
            (values[row].*hook)(Actor(world, actors[row]), tick, siblings.inAnyBatch(row)...);
        }
    }
}

template <class T, auto hook, class... Parameters>
GraftStatus runBatch(GraftWorld* world, const GraftBatch* batch) noexcept {
    return reportingTo(world, [=]() -> GraftStatus {
        [=]<std::size_t... index>(std::index_sequence<index...>) {
            tickRows<T, hook>(world, *batch, SiblingColumn<Parameters>(batch->siblings[index])...);
        }
        (std::index_sequence_for<Parameters...>{});
        return GRAFT_OK;
    });
}

}  // namespace graft::detail
