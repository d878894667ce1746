#pragma once
#include <graft/hide_macros.h>

#include <graft/detail/transient_access.hpp>

#include <type_traits>
#include <utility>

namespace graft {

/// A member that the host does not keep: a cache, a pointer, a callback, a library's object.
///
/// It is never saved or copied: a copy of its owner gets a default `T`, and assigning to its owner
/// leaves it alone. When the plugin that declares the owner reloads, the old code destroys it and
/// the new code builds a default one, which `onReloaded` can fill again. The reload of another
/// plugin does that only if that plugin may have put its own code into it.
template <class T>
class Transient {
public:
    Transient() = default;
    Transient(const Transient& /*other*/) {}
    // NOLINTNEXTLINE(performance-noexcept-move-constructor): it throws only if `T` does
    Transient(Transient&& other) noexcept(std::is_nothrow_move_constructible_v<T>)
        : value_(take(other.value_)) {}
    ~Transient() = default;

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies nothing
    Transient& operator=(const Transient& /*other*/) { return *this; }
    // NOLINTNEXTLINE(performance-noexcept-move-constructor): it throws only if `T` does
    Transient& operator=(Transient&& other) noexcept(std::is_nothrow_move_assignable_v<T>) {
        if constexpr (std::is_move_assignable_v<T>) {
            **this = std::move(other.value_);
        }
        return *this;
    }

    T& operator*() {
        detail::noteReached<T>();
        return value_;
    }
    const T& operator*() const {
        detail::noteReached<T>();
        return value_;
    }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }

private:
    static T take(T& source) {
        if constexpr (std::is_move_constructible_v<T>) {
            return std::move(source);
        } else {
            return T{};
        }
    }

    T value_{};
};

}  // namespace graft

#include <graft/restore_macros.h>
