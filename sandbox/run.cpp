#include "run.hpp"

#include "console.hpp"
#include "folders.hpp"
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

/// Returns false if a plugin faulted, or a replay went wrong.
bool play(Game& game, StatusLine& status, const host::LogSink& log) {
    const RunOptions& options = game.options();
    const auto isOver = [&](std::uint64_t frames) {
        return options.frames ? frames == *options.frames : options.replay && !game.isReplaying();
    };
    Pacer pacer(options.dt);
    bool faultless = true;
    for (std::uint64_t frames = 0; !stopRequested() && !isOver(frames); ++frames) {
        faultless = game.runtime().applyChanges().faults.empty() && faultless;
        const host::Status frame = game.advance();
        faultless = frame && faultless;
        // A fault has been logged, and the game goes on.
        if (!frame && frame.error().code != GRAFT_ERROR_FAULT &&
            frame.error().code != GRAFT_ERROR_EXCEPTION) {
            log({host::LogLevel::error, "graft", frame.error().message});
            break;
        }
        status.update(game.runtime(), game.world());
        if (!options.frames && !options.replay) {
            pacer.wait();
        }
    }
    status.finish(game.runtime(), game.world());
    return faultless && !game.hasDiverged();
}

host::Result<host::World*> makeWorld(host::Runtime& runtime, const RunOptions& options,
                                     const host::LogSink& log) {
    if (options.open || options.replay) {
        if (!options.scenes.empty()) {
            log({host::LogLevel::info, "graft",
                 "the scene is not loaded, since the game is restored"});
        }
        return options.open ? runtime.openWorld(*options.open)
                            : runtime.openRecordedWorld(*options.replay);
    }
    host::World& world = runtime.createWorld({options.seed});
    for (const std::filesystem::path& file : options.scenes) {
        if (const host::Status scene = world.loadScene(file, {options.strict}); !scene) {
            return scene.error();
        }
    }
    return &world;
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
    host::Runtime runtime(withFolders(options, {.log = log,
                                                .workers = options.workers,
                                                .profiler = options.trace ? &trace : nullptr,
                                                .faults = options.faults,
                                                .probeLimit = options.probeLimit}));

    const host::Report loaded = runtime.loadDirectories(options.directories);
    if (!loaded && runtime.plugins().empty()) {
        return ExitStatus::failure;
    }

    const auto succeeded = [&](const auto& outcome) {
        if (!outcome) {
            log({host::LogLevel::error, "graft", outcome.error().message});
        }
        return static_cast<bool>(outcome);
    };
    const host::Result<host::World*> first = makeWorld(runtime, options, log);
    if (!succeeded(first)) {
        return ExitStatus::failure;
    }
    if (runtime.plugins().empty()) {
        log({host::LogLevel::warning, "graft", "there are no plugins (*.so) in the directories"});
    }
    host::World& world = **first;
    if ((options.history.frames != 0 && !succeeded(world.keepHistory(options.history))) ||
        (options.record && !succeeded(world.record(*options.record)))) {
        return ExitStatus::failure;
    }
    if (options.watch) {
        runtime.watch();
    }

    bool fine = loaded && !anySuspended(runtime);
    Game game(runtime, world, options);
    if (options.console) {
        runConsole(game, std::cin, std::cout);
    } else {
        fine = play(game, status, log) && !anySuspended(runtime) && fine;
    }
    fine = succeeded(world.stopRecording()) && fine;
    fine = (!options.save || succeeded(world.save(*options.save))) && fine;
    return fine ? ExitStatus::fine : ExitStatus::failure;
}

}  // namespace graft::sandbox
