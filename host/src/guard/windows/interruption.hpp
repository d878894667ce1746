// For the crash handler and the watchdog, which have the registers of an interrupted call.
#pragma once

#include "guard/guarded_call.hpp"
#include "os/windows/system.hpp"

namespace graft::host {

/// Notes the stack from `registers` out to the call.
void noteStackFrom(CONTEXT registers, GuardedCall& call);

/// Changes the registers so that the thread cuts the call short as it goes on.
void redirectToCutShort(CONTEXT& registers, GuardedCall& call);

bool isUnwindingException(std::span<const std::uintptr_t> stack);

inline std::uintptr_t addressInNtdll(const char* name) {
    return reinterpret_cast<std::uintptr_t>(functionOf<void()>(L"ntdll.dll", name));
}

}  // namespace graft::host
