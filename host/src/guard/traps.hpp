// What the fault guard needs of the system.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace graft::host {

/// While one exists, a crash in a guarded call cuts that call short. Whatever is not a plugin's is
/// passed on.
class Traps {
public:
    struct State;

    explicit Traps(bool forWatchdog);
    Traps(const Traps&) = delete;
    Traps& operator=(const Traps&) = delete;
    ~Traps();

private:
    std::unique_ptr<State> state_;
};

/// Whether the stack is in the allocator or the loader, whose locks the whole process needs.
bool holdsSystemLock(std::span<const std::uintptr_t> stack);

}  // namespace graft::host
