// The watchdog's record of one thread, and what it does to that thread's calls.
//
// The watchdog's own thread only keeps the time. When a call is due for something, it *visits* the
// thread: it holds the thread still, and looks at its calls and its stack. The thread may have any
// lock then, so a visit allocates nothing.
#pragma once

#include "guard/guarded_call.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace graft::host {

/// A call is warned of when this share of its limit has passed.
inline constexpr double shareBeforeWarning = 0.25;

/// The stack of one call, as a visit finds it.
struct VisitedStack {
    Incident frames;
    /// For each frame, where its callee keeps the address to return to. Empty if that is not known.
    std::array<ReturnSlot, Incident::mostFrames> returnSlots{};
};

/// What the watchdog needs of the system, for the thread that constructs this. It may outlast the
/// thread.
class WatchedThread {
public:
    struct State;

    WatchedThread();
    WatchedThread(const WatchedThread&) = delete;
    WatchedThread& operator=(const WatchedThread&) = delete;
    ~WatchedThread();

    State& state() const { return *state_; }

    bool isCurrent() const;
    bool hasEnded() const;
    double processorSeconds() const;

    /// Calls `ThreadWatch::visit`, now or soon. If it returns true, the innermost call is cut
    /// short.
    void visit(ThreadWatch& watch) const;

    /// For a visit: reads the frames of `call`, which is `innermost` or lies around it. It
    /// gives false if the stack cannot be read at this instant.
    static bool readStack(GuardedCall& innermost, const GuardedCall& call, void* registers,
                          VisitedStack& stack);

private:
    std::unique_ptr<State> state_;
};

class ThreadWatch {
public:
    struct Policy {
        /// In seconds of `clock`.
        double limit = 0;
        bool warns = true;
        /// The program has been asked to stop.
        bool interrupted = false;
    };

    struct Warning {
        std::string plugin;
        /// Such as "update of game.Bank".
        std::string call;
        /// As `Incident::place`.
        std::string place;
    };

    const WatchedThread& thread() const { return thread_; }

    /// The thread calls it as its outermost call begins, and as that ends.
    [[gnu::always_inline]] void countEntryOrExit() {
        entriesAndExits_.store(entriesAndExits_.load(std::memory_order_relaxed) + 1,
                               std::memory_order_relaxed);
    }
    /// Odd during a call.
    std::uint32_t entriesAndExits() const {
        return entriesAndExits_.load(std::memory_order_relaxed);
    }

    /// It runs only while the watchdog finds the same outermost call from check to check.
    double clock() const { return clock_.load(std::memory_order_relaxed); }
    const std::atomic<double>* addressOfClock() const { return &clock_; }

    /// These are for the watchdog's thread.
    void advance(double seconds) { clock_ = clock() + seconds; }
    void setPolicy(const Policy& policy);
    void forgetLastVisit() { nextVisit_ = 0; }
    bool isVisitDue() const { return clock() >= nextVisit_; }
    std::optional<Warning> takeWarning();

    /// True if `innermost` is to be cut short where it stands. Its incident is then filled.
    bool visit(GuardedCall& innermost, void* registers);

private:
    void noteWarning(GuardedCall& innermost, GuardedCall& call, void* registers);
    bool tryToStop(GuardedCall& innermost, GuardedCall& call, void* registers) const;

    WatchedThread thread_;
    std::atomic<std::uint32_t> entriesAndExits_ = 0;
    std::atomic<double> clock_ = 0;
    std::atomic<double> nextVisit_ = 0;
    std::atomic<double> limit_ = 0;
    std::atomic<bool> warns_ = true;
    std::atomic<bool> interrupted_ = false;

    /// A visit writes the rest only while this is false, and `takeWarning` reads it only while
    /// true.
    std::atomic<bool> hasWarning_ = false;
    using Text = std::array<char, 256>;
    Text plugin_{};
    Text callback_{};
    Text type_{};
    Incident place_;
};

}  // namespace graft::host
