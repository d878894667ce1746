#include "cli/hangs.hpp"

#include "system/stop_signal.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

namespace graft::sandbox {
namespace {

constexpr unsigned pollsPerSecond = 10;

/// Counts polls instead of reading a clock, so the time of a suspended process does not count.
std::atomic<unsigned> pollsToStop = 0;

[[noreturn]] void enforceTimeToStop() {
    for (;;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1000 / pollsPerSecond));
        unsigned left = pollsToStop;
        if (stopRequested() && left != 0 && pollsToStop.compare_exchange_strong(left, left - 1) &&
            left == 1) {
            endAtOnce(
                "graft-sandbox: it was asked to stop, but is stuck in code that cannot be "
                "interrupted. It ends now, and saves nothing more\n");
        }
    }
}

}  // namespace

host::FaultOptions withWatchdog(const GameOptions& options, host::FaultOptions faults) {
    // The watchdog also covers scripts, whose own limits end a frame within the time of five calls.
    const double whileSpawning =
        options.watchdog ? 60 : std::max(60.0, 6 * options.scriptLimits.seconds);
    faults.watchdog = options.watchdog.value_or(GameOptions::defaultWatchdog);
    // A limit that the user has lowered applies while spawning too.
    faults.watchdogWhileSpawning =
        faults.watchdog >= GameOptions::defaultWatchdog ? whileSpawning : 0;
    faults.interrupt = &stopRequested();
    // The rest of the run's log belongs to the game thread.
    faults.warn = [print = host::standardErrorSink()](const host::LogEntry& entry) {
        const char* advice =
            stopRequested() ? "" : ". To allow more time, pass --watchdog SECONDS or --no-watchdog";
        print({entry.level, entry.source, std::string(entry.text) + advice});
    };
    return faults;
}

void limitTimeToStop(unsigned seconds) {
    pollsToStop = seconds * pollsPerSecond;
    if (static bool started = false; !std::exchange(started, true)) {
        std::thread(enforceTimeToStop).detach();
    }
}

}  // namespace graft::sandbox
