// Reads a tick hook's siblings off its signature.
#pragma once

#include <graft/abi/component.h>
#include <graft/detail/tick_loop.hpp>
#include <graft/detail/type_describer.hpp>

#include <type_traits>

namespace graft::detail {

template <class Parameter>
concept Indirect = std::is_lvalue_reference_v<Parameter> || std::is_pointer_v<Parameter>;

template <class Parameter>
concept SiblingParameter =
    Indirect<Parameter> && Listed<typename SiblingColumn<Parameter>::Component>;

/// A tick hook's descriptor, with the array that it points to.
template <class... Parameters>
class TickHook {
public:
    template <class T, auto hook>
    const GraftTickHook* describe([[maybe_unused]] TypeDescriber& types) {
        [[maybe_unused]] GraftSibling* next = siblings_;
        ((*next++ = {sizeof(GraftSibling),
                     types.listed<typename SiblingColumn<Parameters>::Component>(),
                     SiblingColumn<Parameters>::optional ? 1U : 0U}),
         ...);
        desc_ = {sizeof(GraftTickHook), &runBatch<T, hook, Parameters...>, siblings_,
                 sizeof...(Parameters), sizeof(GraftSibling)};
        return &desc_;
    }

private:
    GraftSibling siblings_[sizeof...(Parameters) + 1] = {};
    GraftTickHook desc_{};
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
