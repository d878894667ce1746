// Reads a tick hook's siblings off its signature, and wraps it in a loop.
#pragma once

#include <graft/abi/component.h>
#include <graft/detail/boundary.hpp>
#include <graft/detail/described.hpp>
#include <graft/detail/row_loop.hpp>
#include <graft/tick.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef __ELF__
#pragma GCC visibility push(hidden)
#endif

namespace graft::detail {

template <class Parameter>
concept Supplied = Indirect<Parameter> || Column<Parameter>::need == GRAFT_NEED_RESOURCE;

template <class Parameter>
concept SiblingParameter = Supplied<Parameter> && Listed<typename Column<Parameter>::Component>;

template <class T, auto hook, class... Parameters>
void tickRows(GraftWorld* world, const GraftBatch* batch) {
    const auto makeBody = [batch] {
        T* const values = static_cast<T*>(batch->values);
        // Member by member: copying a whole Tick through memory stalls the processor at each tile.
        const float dt = batch->tick->dt;
        const std::uint64_t frame = batch->tick->frame;
        const double time = batch->tick->time;
        const float alpha = batch->tick->alpha;
        const float unscaledDt = batch->tick->unscaledDt;
        return [=](std::size_t row, const float* dts, Actor actor, Parameters... siblings) {
            const Tick tick{dts != nullptr ? dts[row] : dt, frame, time, alpha, unscaledDt};
            (values[row].*hook)(actor, tick, siblings...);
        };
    };
    visitRows<Parameters...>(world, *batch, 0, makeBody);
}

template <class T, auto hook, class... Parameters>
GraftStatus runBatch(GraftWorld* world, const GraftBatch* batch) noexcept {
    GRAFT_DETAIL_RUN_IN(world, tickRows<T, hook, Parameters...>(world, batch))
}

struct SiblingDescription {
    const Description* type;
    GraftNeed need;
    bool isReadOnly;
};

struct TickDescription {
    static constexpr std::size_t mostSiblings = 64;

    /// `addBehaviour` fills in its siblings. `run` is null if there is no such hook.
    GraftTickHook desc;
    const SiblingDescription* siblings;
};

template <class... Parameters>
struct TickHook {
    static_assert(sizeof...(Parameters) <= TickDescription::mostSiblings,
                  "graft: a tick hook takes at most 64 siblings");

    static constexpr SiblingDescription siblings[] = {
        {listed<typename Column<Parameters>::Component>(), Column<Parameters>::need,
         Column<Parameters>::isReadOnly}...,
        {}};

    template <class T, auto hook>
    static constexpr TickDescription describe() {
        constexpr bool isConst =
            std::is_invocable_v<decltype(hook), const T&, Actor, const Tick&, Parameters...>;
        return {{sizeof(GraftTickHook), &runBatch<T, hook, Parameters...>, nullptr,
                 sizeof...(Parameters), sizeof(GraftSibling), isConst ? 1U : 0U},
                siblings};
    }
};

template <class Parameter, class Argument>
concept Accepts = std::is_convertible_v<Argument, Parameter>;

// Only their result types are used. A noexcept member converts to either.
template <class Owner, Accepts<Actor> Self, Accepts<const Tick&> When,
          SiblingParameter... Parameters>
TickHook<Parameters...> tickHookFor(void (Owner::*)(Self, When, Parameters...));

template <class Owner, Accepts<Actor> Self, Accepts<const Tick&> When,
          SiblingParameter... Parameters>
TickHook<Parameters...> tickHookFor(void (Owner::*)(Self, When, Parameters...) const);

}  // namespace graft::detail

#ifdef __ELF__
#pragma GCC visibility pop
#endif
