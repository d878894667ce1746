// Lets the Sequences among a component's fields hear its actor's messages.
#pragma once

#include <graft/abi/component.h>
#include <graft/detail/forms.hpp>
#include <graft/sequence.hpp>

#include <type_traits>

namespace graft::detail {

template <class T>
void tell(T& value, const Message& message);

template <class Owners, class... Member>
void tellEach(Members<Owners, Member...> members, const Message& message) {
    const void* const* next = members.at;
    (detail::tell(*static_cast<Member*>(const_cast<void*>(*next++)), message), ...);
}

/// It looks into structs, optionals, pointers, arrays, lists and the values of maps.
template <class T>
void tell([[maybe_unused]] T& value, [[maybe_unused]] const Message& message) {
    constexpr Form form = FormOf<std::remove_const_t<T>>::form;
    if constexpr (std::is_same_v<T, Sequence>) {
        value.hear(message);
    } else if constexpr (std::is_const_v<T> ||
                         (contentsOf<std::remove_const_t<T>>() & holdsSequence) == 0) {
        return;
    } else if constexpr (form == Form::structure) {
        detail::tellEach(detail::membersOf(value), message);
    } else if constexpr (form == Form::tuple) {
        detail::tellEach(TupleOf<T>::members(value), message);
    } else if constexpr (form == Form::optional || form == Form::pointer) {
        value ? detail::tell(*value, message) : void();
    } else if constexpr (form == Form::variant) {
        visit([&](auto& held) { detail::tell(held, message); }, value);
    } else if constexpr (form == Form::map) {
        for (auto& entry : value) {
            detail::tell(entry.second, message);
        }
    } else if constexpr (std::is_array_v<T> || requires { value.begin(); }) {
        for (auto& element : value) {
            detail::tell(element, message);
        }
    }
}

/// `own` is the component's own hook, or null.
template <class T, GraftMessageHook own>
GraftStatus tellSequences(GraftWorld* world, GraftActor actor, void* value,
                          const GraftMessageEvent* event) noexcept {
    detail::tell(*static_cast<T*>(value), Message(world, *event));
    const GraftMessageHook next = own;
    return next != nullptr ? next(world, actor, value, event) : GraftStatus{GRAFT_OK};
}

}  // namespace graft::detail
