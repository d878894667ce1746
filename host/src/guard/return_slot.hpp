// Where a function keeps its return address, which the guard replaces to learn of the return.
#pragma once

#include "base/address_range.hpp"

#include <cstdint>

namespace graft::host {

#ifdef __aarch64__

/// The address moves between the link register and the function's frame. So this only says what
/// to look for, and where.
struct ReturnSlot {
    bool operator==(const ReturnSlot&) const = default;

    std::uintptr_t address = 0;
    /// The stack pointers of the function and of its caller.
    std::uintptr_t frameBegin = 0;
    std::uintptr_t frameEnd = 0;
    /// A handler's context, if its signal has interrupted this function.
    void* registers = nullptr;
};

/// Where a diverted return leads. Nothing is mapped there, so the crash handler takes over. The
/// stack is searched for these numbers, so they are unlike any that a program has.
inline constexpr AddressRange divertedReturns{0x20'DEAD'0000, 0x20'DEAD'4000};

#else

using ReturnSlot = std::uintptr_t*;

/// Where a diverted return leads. Nothing is mapped there, so the crash handler takes over.
inline constexpr std::uintptr_t divertedReturn = 0xDEA;
inline constexpr AddressRange divertedReturns{divertedReturn, divertedReturn + 1};

#endif

}  // namespace graft::host
