// Generates the functions through which the host makes, copies and ends values of a C++ type.
#pragma once

#include <graft/abi/value_ops.h>
#include <graft/detail/boundary.hpp>
#include <graft/detail/forms.hpp>

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace graft::detail {

template <class T>
GraftStatus constructAt(void* target) noexcept {
    GRAFT_DETAIL_ATTEMPT(::new (target) T())
}

template <class T>
GraftStatus copyTo(void* target, const void* source) noexcept {
    GRAFT_DETAIL_ATTEMPT(::new (target) T(*static_cast<const T*>(source)))
}

template <class T>
GraftStatus moveTo(void* target, void* source) noexcept {
    GRAFT_DETAIL_ATTEMPT(::new (target) T(std::move(*static_cast<T*>(source))))
}

template <class T>
GraftStatus assignTo(void* target, const void* source) noexcept {
    GRAFT_DETAIL_ATTEMPT(*static_cast<T*>(target) = *static_cast<const T*>(source))
}

template <class T>
void destroyAt(void* target) noexcept {
    static_cast<T*>(target)->~T();
}

template <class T>
void moveByMembers(T& target, T& source);

template <class Owners, class... Member>
void moveEach(Members<Owners, Member...> targets, Members<Owners, Member...> sources) {
    const void* const* target = targets.at;
    const void* const* source = sources.at;
    (detail::moveByMembers(*static_cast<Member*>(const_cast<void*>(*target++)),
                           *static_cast<Member*>(const_cast<void*>(*source++))),
     ...);
}

/// A class that declares a destructor has no move, and one that holds a unique_ptr has no copy.
template <class T>
void moveByMembers(T& target, T& source) {
    if constexpr (std::is_array_v<T>) {
        for (std::size_t i = 0; i < std::extent_v<T>; ++i) {
            detail::moveByMembers(target[i], source[i]);
        }
    } else if constexpr (Listed<T> && !std::is_nothrow_move_assignable_v<T>) {
        detail::moveEach(detail::membersOf(target), detail::membersOf(source));
    } else {
        target = std::move(source);
    }
}

template <class T>
GraftStatus moveMembersTo(void* target, void* source) noexcept {
    GRAFT_DETAIL_ATTEMPT(detail::moveByMembers(*::new (target) T(), *static_cast<T*>(source)))
}

/// What the host needs of a field, or of a type that another plugin declares. Copies would take
/// most of the time of a build.
template <class T>
constexpr GraftValueOps partOps() {
    GraftValueOps ops{};
    ops.structSize = sizeof(ops);
    if constexpr (!std::is_trivially_default_constructible_v<T> ||
                  !std::is_trivially_copyable_v<T>) {
        ops.construct = &constructAt<T>;
    }
    if constexpr (!std::is_trivially_copyable_v<T>) {
        ops.destroy = &destroyAt<T>;
    }
    return ops;
}

/// What the host needs of a type whose values it stores.
template <class T>
constexpr GraftValueOps valueOps() {
    GraftValueOps ops = partOps<T>();
    if constexpr (std::is_trivially_copyable_v<T>) {
        return ops;
    } else if constexpr ((contentsOf<T>() & holdsPointer) == 0) {
        ops.copy = &copyTo<T>;
        ops.assign = &assignTo<T>;
        ops.move = &moveTo<T>;
    } else if constexpr (std::is_nothrow_move_constructible_v<T>) {
        ops.move = &moveTo<T>;
    } else {
        ops.move = &moveMembersTo<T>;
    }
    return ops;
}

}  // namespace graft::detail
