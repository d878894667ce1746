#pragma once

#include "platform/incident.hpp"
#include "platform/traps.hpp"

#include <graft/host/fault.hpp>

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace graft::host {

class Sentry;

/// A Runtime's fault guard: its settings, its traps, and the builds that it guards.
class Guard {
public:
    /// One that happened where nobody could report it: in a value operation, or the like.
    struct Crash {
        Sentry* sentry;
        /// Such as "the destructor".
        const char* operation;
        std::string type;
        Incident incident;
    };

    explicit Guard(const FaultOptions& options);
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

    bool isOn() const { return on_; }
    double watchdogLimit() const { return watchdogLimit_; }
    /// Only if it is on.
    const Traps& traps() const { return *traps_; }
    /// Whether some build is suspended, if only one that has left.
    bool hasSuspended() const { return suspended_ != 0; }

    /// That of the library in which the instruction lies, or null. Safe in a signal handler that
    /// has interrupted a plugin.
    Sentry* sentryAt(std::uintptr_t instruction) const;

    bool hasCrashes() const { return hasCrashes_.load(std::memory_order_relaxed); }
    /// The first of each build since this was last called.
    std::vector<Crash> takeCrashes();

private:
    friend class Sentry;

    void keep(Crash crash);
    void forget(const Sentry& sentry) noexcept;

    bool on_;
    double watchdogLimit_;
    std::optional<Traps> traps_;
    /// Changed only on the game thread, between frames.
    std::vector<Sentry*> sentries_;
    /// Changed only on the game thread.
    std::size_t suspended_ = 0;

    /// Value operations also run on workers.
    mutable std::mutex mutex_;
    std::vector<Crash> crashes_;
    std::atomic<bool> hasCrashes_ = false;
};

}  // namespace graft::host
