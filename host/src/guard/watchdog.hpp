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
    /// Puts this thread's call under the watchdog, if there is one, for as long as this exists.
    class Scope {
    public:
        Scope(Watchdog* watchdog, GuardedThread& thread) : thread_(&thread) {
            if (watchdog == nullptr || thread.watch != nullptr) {
                return;
            }
            if (thread.lastWatchdog == watchdog->number_ || watchdog->registerThread(thread)) {
                isOutermost_ = true;
                thread.watch = thread.lastWatch;
                thread.watch->countEntryOrExit();
            }
        }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() {
            if (isOutermost_) {
                thread_->watch->countEntryOrExit();
                thread_->watch = nullptr;
            }
        }

        /// For `GuardedCall::began`.
        double clock() const { return thread_->watch != nullptr ? thread_->watch->clock() : -1; }

    private:
        GuardedThread* thread_;
        bool isOutermost_ = false;
    };

    /// `spawned` counts the actors that have been created, and must outlast this.
    Watchdog(const FaultOptions& options, const std::atomic<std::uint64_t>& spawned);
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    ~Watchdog();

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
