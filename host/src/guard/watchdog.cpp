#include "guard/watchdog.hpp"

#include "base/text.hpp"
#include "os/this_process.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace graft::host {
namespace {

constexpr double noLimit = std::numeric_limits<double>::infinity();
constexpr double checksPerLimit = 8;

std::atomic<std::uint64_t> watchdogsSoFar = 0;

/// How much of the time between two checks counts towards the limit.
double countedSeconds(double elapsed, double computed, double limit) {
    // A busy machine can keep a thread waiting for longer than a short limit. So a call that does
    // not compute has a second at least.
    const double seconds = std::max(computed, elapsed * std::min(limit, 1.0));
    // A check that comes much too late means that the whole process was stopped.
    constexpr double most = 0.25;
    constexpr double mostChecks = 1.5;
    return std::min({seconds, most, mostChecks * limit / checksPerLimit});
}

LogSink defaultWarningSink() {
    return [print = standardErrorSink()](const LogEntry& entry) {
        print({entry.level, entry.source,
               concat(entry.text, ". A higher limit for the watchdog allows more time")});
    };
}

}  // namespace

Watchdog::Watchdog(const FaultOptions& options, const std::atomic<std::uint64_t>& spawned)
    : options_(options), spawned_(&spawned), number_(++watchdogsSoFar) {
    if (!(options.watchdog > 0)) {
        options_.watchdog = noLimit;
    }
    options_.warn = options.warn ? options.warn : defaultWarningSink();
    thread_ = std::thread([this] { run(); });
}

Watchdog::~Watchdog() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    stopped_.notify_one();
    thread_.join();
}

bool Watchdog::registerThread(GuardedThread& thread) noexcept {
    const std::scoped_lock lock(mutex_);
    Entry* own = nullptr;
    for (std::list<Entry>* list : {&entries_, &newEntries_}) {
        for (Entry& entry : *list) {
            own = entry.watch.thread().isCurrent() ? &entry : own;
        }
    }
    try {
        thread.lastWatch = &(own != nullptr ? *own : newEntries_.emplace_back()).watch;
    } catch (const std::bad_alloc&) {
        return false;
    }
    thread.lastWatchdog = number_;
    return true;
}

void Watchdog::run() {
    constexpr double betweenVisits = 0.01;
    const double betweenChecks = std::clamp(options_.watchdog / checksPerLimit, 0.001, 0.05);
    WallClock::time_point before = WallClock::now();
    std::unique_lock lock(mutex_);
    while (!stopping_) {
        if (!newEntries_.empty()) {
            entries_.splice(entries_.end(), newEntries_);
            entries_.remove_if([](const Entry& entry) { return entry.watch.thread().hasEnded(); });
        }
        lock.unlock();
        const WallClock::time_point now = WallClock::now();
        const std::chrono::duration<double> elapsed = now - std::exchange(before, now);
        double pause = betweenChecks;
        for (Entry& entry : entries_) {
            logWarning(entry);
            pause = check(entry, elapsed.count()) ? std::min(pause, betweenVisits) : pause;
        }
        lock.lock();
        stopped_.wait_for(lock, std::chrono::duration<double>(pause), [this] { return stopping_; });
    }
}

bool Watchdog::check(Entry& entry, double elapsed) {
    ThreadWatch& watch = entry.watch;
    const std::uint32_t entriesAndExits = watch.entriesAndExits();
    const bool isNew = std::exchange(entry.entriesAndExits, entriesAndExits) != entriesAndExits;
    if (entriesAndExits % 2 == 0) {
        return false;
    }
    const double before = std::exchange(entry.processorSeconds, watch.thread().processorSeconds());
    if (isNew) {
        entry.began = entry.lastUninterrupted = watch.clock();
        entry.beganAfterInterrupt = isInterrupted();
        entry.spawnedBefore = entry.spawned = *spawned_;
        entry.lastSpawn = -noLimit;
        watch.forgetLastVisit();
        return false;
    }
    if (!isInterrupted()) {
        entry.lastUninterrupted = watch.clock();
    }
    const ThreadWatch::Policy policy = policyFor(entry);
    if (!policy.interrupted && isDebugged()) {
        return false;
    }
    watch.setPolicy(policy);
    watch.advance(countedSeconds(elapsed, entry.processorSeconds - before, policy.limit));
    const double age = watch.clock() - entry.began;
    const bool isExempt = isMakingProgress(entry) && !policy.interrupted && age > policy.limit / 2;
    if (age < policy.limit * shareBeforeWarning || isExempt || !watch.isVisitDue()) {
        return false;
    }
    watch.thread().visit(watch);
    return true;
}

ThreadWatch::Policy Watchdog::policyFor(const Entry& entry) const {
    if (!isInterrupted()) {
        return {.limit = options_.watchdog};
    }
    // A healthy call may yet finish. With the time that it takes to stop one that hangs, and to
    // save, the program still ends within three seconds.
    constexpr double toFinish = 2.2;
    if (!entry.beganAfterInterrupt && entry.watch.clock() - entry.lastUninterrupted < toFinish) {
        return {.limit = noLimit, .warns = false, .interrupted = true};
    }
    // A later call is part of ending in good order, such as an onUnload that writes a file.
    constexpr double forLaterCalls = 5;
    return {.limit = std::min(options_.watchdog, entry.beganAfterInterrupt ? forLaterCalls : 1),
            .warns = entry.beganAfterInterrupt,
            .interrupted = true};
}

bool Watchdog::isMakingProgress(Entry& entry) const {
    // More than this is a loop that will use up the memory.
    constexpr std::uint64_t mostActors = 1'000'000;
    const double now = entry.watch.clock();
    if (const std::uint64_t spawned = *spawned_; std::exchange(entry.spawned, spawned) != spawned) {
        entry.lastSpawn = now;
    }
    return now - entry.lastSpawn < options_.watchdog / 2 &&
           now - entry.began < options_.watchdogWhileSpawning &&
           entry.spawned - entry.spawnedBefore < mostActors;
}

void Watchdog::logWarning(Entry& entry) {
    try {
        const std::optional<ThreadWatch::Warning> warning = entry.watch.takeWarning();
        if (!warning) {
            return;
        }
        const ThreadWatch::Policy policy = policyFor(entry);
        if (!policy.warns) {
            return;  // The interrupt has overtaken it.
        }
        const std::chrono::duration<double> soFar(policy.limit * shareBeforeWarning);
        const std::string call = concat(warning->plugin, " has been in ", warning->call);
        // The tiles of a parallel hook come all at once.
        if (call == lastWarning_ && WallClock::now() - lastWarned_ < soFar / 2) {
            return;
        }
        lastWarning_ = call;
        lastWarned_ = WallClock::now();
        const bool mayGoOn = !policy.interrupted && options_.watchdogWhileSpawning > policy.limit;
        options_.warn({LogLevel::warning, warning->plugin,
                       concat(call, " for ", soFar.count(), " s", warning->place,
                              ". It is stopped at ", policy.limit, " s",
                              mayGoOn ? concat(", or at ", options_.watchdogWhileSpawning,
                                               " s if it keeps creating actors")
                                      : "")});
    } catch (const std::exception&) {
        // Memory has run out, or the engine's sink has thrown. The watch goes on.
    }
}

}  // namespace graft::host
