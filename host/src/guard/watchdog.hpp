// Warns of calls into plugins that take long, and ends those that take too long.
#pragma once

#include "guard/thread_watch.hpp"

#include <graft/host/fault.hpp>

#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

namespace graft::host {

/// Has a thread of its own, which checks each ThreadWatch several times a second. Until a call is
/// due for a warning, its thread is not disturbed.
class Watchdog {
public:
    /// `spawned` counts the actors that have been created, and must outlast this.
    Watchdog(const FaultOptions& options, const std::atomic<std::uint64_t>& spawned);
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    ~Watchdog();

    /// The record of the calling thread. Null if memory has run out.
    ThreadWatch* watchOf(GuardedThread& thread) noexcept {
        return thread.lastWatchdog == number_ || registerThread(thread) ? thread.lastWatch
                                                                        : nullptr;
    }

private:
    using WallClock = std::chrono::steady_clock;

    /// A thread, and what was seen of its outermost call. Times are those of the ThreadWatch's
    /// clock.
    struct Entry {
        ThreadWatch watch;
        std::uint32_t entriesAndExits = 0;
        double processorSeconds = 0;
        double began = 0;
        bool beganAfterInterrupt = false;
        double lastUninterrupted = 0;
        std::uint64_t spawnedBefore = 0;
        std::uint64_t spawned = 0;
        double lastSpawn = 0;
    };

    /// Gives this thread its `lastWatch`. False if memory has run out.
    bool registerThread(GuardedThread& thread) noexcept;
    void run();
    /// Returns whether it has visited the thread.
    bool check(Entry& entry, double elapsed);
    bool isInterrupted() const { return options_.interrupt != nullptr && *options_.interrupt; }
    ThreadWatch::Policy policyFor(const Entry& entry) const;
    bool isMakingProgress(Entry& entry) const;
    void logWarning(Entry& entry);

    FaultOptions options_;
    const std::atomic<std::uint64_t>* spawned_;
    /// Unique in the process. An address could be that of an earlier Watchdog.
    std::uint64_t number_;
    std::string lastWarning_;
    WallClock::time_point lastWarned_;

    std::mutex mutex_;
    std::condition_variable stopped_;
    bool stopping_ = false;
    /// Only the watchdog's thread changes `entries_`, so it can go through them without the mutex.
    /// New entries wait in `newEntries_`.
    std::list<Entry> newEntries_;
    std::list<Entry> entries_;
    std::thread thread_;
};

}  // namespace graft::host
