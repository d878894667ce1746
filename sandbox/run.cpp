#include "run.hpp"

#include "console.hpp"
#include "status_line.hpp"
#include "stop_signal.hpp"
#include "trace.hpp"

#include <graft/host/runtime.hpp>

#include <algorithm>
#include <iostream>
#include <thread>

namespace graft::sandbox {
namespace {

using Clock = std::chrono::steady_clock;

/// Keeps frames in step with the wall clock. After a stall it goes on, and does not race to catch
/// up.
class Pacer {
public:
    explicit Pacer(double dt)
        : interval_(
              std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(dt))) {}

    void wait() {
        constexpr std::chrono::milliseconds longestNap(50);
        due_ = std::max(due_ + interval_, Clock::now());
        while (Clock::now() < due_ && !stopRequested()) {
            std::this_thread::sleep_until(std::min(due_, Clock::now() + longestNap));
        }
    }

private:
    Clock::duration interval_;
    Clock::time_point due_ = Clock::now();
};

/// Returns false if a plugin faulted.
bool play(host::Runtime& runtime, host::World& world, const RunOptions& options,
          StatusLine& status) {
    Pacer pacer(options.dt);
    bool faultless = true;
    while (!stopRequested() && options.frames != world.frame()) {
        faultless = runtime.applyChanges().faults.empty() && faultless;
        faultless = world.step(options.dt) && faultless;
        status.update(runtime, world);
        if (!options.frames) {
            pacer.wait();
        }
    }
    status.finish(runtime, world);
    return faultless;
}

bool anySuspended(const host::Runtime& runtime) {
    const std::vector<host::PluginStatus> plugins = runtime.plugins();
    return std::any_of(plugins.begin(), plugins.end(), [](const host::PluginStatus& plugin) {
        return plugin.state == host::PluginState::suspended;
    });
}

}  // namespace

ExitStatus run(const RunOptions& options) {
    catchStopSignals();
    StatusLine status;
    const host::LogSink log = [&status,
                               print = host::standardErrorSink()](const host::LogEntry& entry) {
        status.clear();
        print(entry);
    };
    Trace trace(std::cerr, status);
    host::Runtime runtime({.log = log,
                           .workers = options.workers,
                           .profiler = options.trace ? &trace : nullptr,
                           .faults = options.faults,
                           .probeLimit = options.probeLimit});

    const host::Report loaded = runtime.loadDirectories(options.directories);
    if (!loaded && runtime.plugins().empty()) {
        return ExitStatus::failure;
    }
    if (runtime.plugins().empty()) {
        log({host::LogLevel::warning, "graft", "there are no plugins (*.so) in the directories"});
    }
    host::World& world = runtime.createWorld({options.seed});
    for (const std::filesystem::path& file : options.scenes) {
        if (const host::Status scene = world.loadScene(file, {options.strict}); !scene) {
            log({host::LogLevel::error, "graft", scene.error().message});
            return ExitStatus::failure;
        }
    }
    if (options.watch) {
        runtime.watch();
    }

    bool fine = loaded && !anySuspended(runtime);
    if (options.console) {
        runConsole({runtime, world, options.dt, {options.strict}}, std::cin, std::cout);
    } else {
        fine = play(runtime, world, options, status) && !anySuspended(runtime) && fine;
    }
    return fine ? ExitStatus::fine : ExitStatus::failure;
}

}  // namespace graft::sandbox
