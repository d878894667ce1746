#pragma once

#include "base/address_range.hpp"
#include "guard/incident.hpp"
#include "guard/traps.hpp"

#include <graft/host/fault.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace graft::host {

class PluginGuard;
class Watchdog;

/// A Runtime's fault guard: its settings, its traps, and the builds that it guards.
class FaultGuard {
public:
    /// A crash that happened where nobody could report it, such as in a value operation.
    struct Crash {
        PluginGuard* pluginGuard;
        /// Such as "the destructor".
        const char* operation;
        std::string type;
        Incident incident;
    };

    explicit FaultGuard(const FaultOptions& options);
    FaultGuard(const FaultGuard&) = delete;
    FaultGuard& operator=(const FaultGuard&) = delete;
    ~FaultGuard();

    bool isOn() const { return on_; }
    /// Null if there is none.
    Watchdog* watchdog() const { return watchdog_.get(); }
    /// Reports progress to the watchdog. Only on the game thread.
    void countSpawned(std::size_t actors) {
        spawned_.store(spawned_.load(std::memory_order_relaxed) + actors,
                       std::memory_order_relaxed);
    }
    /// Whether any build is suspended, including a build that is no longer in use.
    bool hasSuspended() const { return suspended_ != 0; }

    /// The guard of the library in which the instruction lies, or null. Safe in a signal handler
    /// that has interrupted a plugin.
    PluginGuard* pluginAt(std::uintptr_t instruction) const;
    /// The index of the innermost frame that has a PluginGuard, or the number of frames.
    std::size_t findPluginFrame(std::span<const std::uintptr_t> stack) const;

    /// The engine's code is that of the program, of the host, and of each library that is added.
    /// A word that is no instruction adds nothing.
    void addEngineCode(std::uintptr_t instruction);
    bool isEngineCode(std::uintptr_t instruction) const;

    bool hasCrashes() const { return hasCrashes_.load(std::memory_order_relaxed); }
    /// The first crash of each build since this was last called.
    std::vector<Crash> takeCrashes();

private:
    friend class PluginGuard;

    bool on_;
    std::optional<Traps> traps_;
    /// Changed only on the game thread, between frames.
    std::vector<PluginGuard*> pluginGuards_;
    std::vector<AddressRange> engineCode_;
    /// Changed only on the game thread.
    std::size_t suspended_ = 0;

    /// Value operations also run on workers.
    mutable std::mutex mutex_;
    std::vector<Crash> crashes_;
    std::atomic<bool> hasCrashes_ = false;

    std::atomic<std::uint64_t> spawned_ = 0;
    /// Last, so that its thread ends first.
    std::unique_ptr<Watchdog> watchdog_;
};

}  // namespace graft::host
