// Microsoft's lists, deques, maps and sets allocate when they are moved, so a move may throw. A
// growing vector then copies its elements instead, which fails to compile for some. libc++ asks
// this trait whether those containers may throw, but does not ask it for a vector or a string.
#pragma once

#include_next <__memory/allocator.h>

#include <__type_traits/is_nothrow_constructible.h>

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winvalid-specialization"
template <class T>
struct std::is_nothrow_move_constructible<std::allocator<T>> : std::false_type {};
#pragma clang diagnostic pop
