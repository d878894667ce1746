// Names the addresses of builds that have been retired. All Runtimes of a process share the record.
#pragma once

#include "base/address_range.hpp"
#include "os/symbol_table.hpp"

#include <memory>
#include <string>

namespace graft::host {

struct RetiredBuild {
    /// Such as "game, generation 1".
    std::string label;
    AddressRange range;
    std::shared_ptr<const SymbolTable> symbols;

    /// Such as "onLog of game, generation 1".
    std::string describe(std::uintptr_t address) const;
};

/// For a build that has just been unmapped. The latest 32 keep their addresses, so that a stale
/// pointer faults and does not lead into a newer build.
void rememberUnmapped(RetiredBuild build);

/// While one exists, a plugin faults if it has a library call this function of a retired build.
/// Any other call goes through, since a fault there would end the process.
class CallbackTrap {
public:
    /// Needs the guard. `holder` is the library that has the function's address.
    CallbackTrap(const RetiredBuild& build, std::uintptr_t function, const std::string& holder);
    CallbackTrap(const CallbackTrap&) = delete;
    CallbackTrap& operator=(const CallbackTrap&) = delete;
    ~CallbackTrap();

private:
    std::uintptr_t function_;
};

/// A crash handler asks these first: whether the instruction has had a CallbackTrap, and if so,
/// whether it is to run again. `caller` is where the call would return to.
bool isCallbackTrap(std::uintptr_t instruction);
bool passesCallbackTrap(std::uintptr_t instruction, std::uintptr_t caller, bool isInPlugin);

/// For a crash that is about to end the process: says so if the address is in a retired build. Safe
/// in a handler.
void announceIfRetired(std::uintptr_t address);

/// Why an instruction failed on that address, and what to do. Empty if no retired build is to
/// blame.
std::string causeInRetiredBuild(std::uintptr_t instruction, std::uintptr_t address);

}  // namespace graft::host
