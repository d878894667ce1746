#include "cli/run.hpp"

#include "build/builder.hpp"
#include "cli/folders.hpp"
#include "cli/hangs.hpp"
#include "cli/loop.hpp"
#include "cli/printing.hpp"
#include "cli/reserved_files.hpp"
#include "cli/trace.hpp"
#include "console/console.hpp"
#include "profile/chrome_trace.hpp"
#include "system/shell.hpp"
#include "system/stop_signal.hpp"
#include "ui/window.hpp"

#include <graft/host/paths.hpp>
#include <graft/host/runtime.hpp>
#include <graft/host/system_path.hpp>

#include <algorithm>
#include <iostream>

namespace graft::sandbox {
namespace {

/// The log of a run: standard error, and the window's panel.
class Reporter {
public:
    StatusLine& status() { return status_; }
    LogBuffer& buffer() { return buffer_; }
    const host::LogSink& sink() const { return sink_; }

    void log(host::LogLevel level, const std::string& text) const { sink_({level, "graft", text}); }

    /// Logs a failure.
    template <class Outcome>
    bool succeeded(const Outcome& outcome) const {
        if (!outcome) {
            log(host::LogLevel::error, outcome.error().message);
        }
        return static_cast<bool>(outcome);
    }

private:
    StatusLine status_;
    LogBuffer buffer_;
    host::LogSink sink_ = [this, print = host::standardErrorSink()](const host::LogEntry& entry) {
        status_.clear();
        print(entry);
        buffer_.add(entry);
    };
};

host::Result<host::World*> makeWorld(host::Runtime& runtime, const RunOptions& options,
                                     const Reporter& reporter) {
    if (options.open || options.replay) {
        if (!options.scenes.empty()) {
            reporter.log(host::LogLevel::info,
                         "the scene is not loaded, since the game is restored");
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

std::filesystem::path savesFolderOf(const RunOptions& options) {
    return options.saves.value_or(options.config.value_or("").parent_path() / "saves");
}

bool anySuspended(const host::Runtime& runtime) {
    const std::vector<host::PluginStatus> plugins = runtime.plugins();
    return std::any_of(plugins.begin(), plugins.end(), [](const host::PluginStatus& plugin) {
        return plugin.state == host::PluginState::suspended;
    });
}

/// Null if the run is to be headless, or has to be.
std::unique_ptr<Display> openWindowFor(Game& game, Reporter& reporter) {
    const RunOptions& options = game.options();
    if (options.headless || options.frames || (options.replay && !options.console)) {
        return nullptr;
    }
    host::Result<std::unique_ptr<Display>> window =
        openWindow(game, reporter.buffer(), Placement::onScreen);
    if (!window) {
        reporter.log(host::LogLevel::info, "running headless, since " + window.error().message);
        return nullptr;
    }
    return std::move(*window);
}

/// With the guard, the watchdog ends most hangs sooner, and the run can still be saved.
unsigned secondsToStop(const RunOptions& options) {
    return options.faults.guard ? 10 : 3;
}

/// A run that was stopped before it began must not overwrite an earlier run's file.
void keepExistingFile(std::optional<std::filesystem::path>& file, const Reporter& reporter) {
    if (std::error_code error; file && std::filesystem::exists(host::systemPathOf(*file), error)) {
        reporter.log(host::LogLevel::info, "the run was stopped before its first frame, so " +
                                               host::utf8Of(*file) + " stays as it was");
        file.reset();
    }
}

/// Tries each output, even if another fails.
bool writeResults(host::World& world, Display* display, const RunOptions& options,
                  Reporter& reporter) {
    const bool hasScreenshot = !options.window.screenshot ||
                               reporter.succeeded(display->screenshot(*options.window.screenshot));
    const bool hasRecording = reporter.succeeded(world.stopRecording());
    const bool hasSave = !options.save || reporter.succeeded(world.save(*options.save));
    return hasScreenshot && hasRecording && hasSave;
}

/// Runs from the World's creation to the end. `options` is the object that `game` refers to.
bool runGame(Game& game, RunOptions& options, Reporter& reporter) {
    std::unique_ptr<Display> display = openWindowFor(game, reporter);
    const bool inWindow = display != nullptr;
    if (!inWindow && options.window.screenshot) {
        host::Result<std::unique_ptr<Display>> hidden =
            openWindow(game, reporter.buffer(), Placement::offScreen);
        if (!reporter.succeeded(hidden)) {
            return false;
        }
        display = std::move(*hidden);
    }
    if (!display) {
        reporter.buffer().close();
    }
    game.tools().display = display.get();
    if (display && !options.historyGiven) {
        options.history.frames = WindowOptions::historyFrames;
    }
    if (stopRequested()) {
        keepExistingFile(options.save, reporter);
        keepExistingFile(options.record, reporter);
    }
    host::World& world = game.world();
    if (!reporter.succeeded(game.updateSchema()) ||
        (options.history.frames != 0 && !reporter.succeeded(world.keepHistory(options.history))) ||
        (options.record && !reporter.succeeded(world.record(*options.record)))) {
        return false;
    }

    bool success = true;
    if (inWindow) {
        success = (options.playsEdit() || reporter.succeeded(game.play())) &&
                  playInWindow(game, reporter.sink());
        if (game.hasUnsavedEdits()) {
            reporter.log(host::LogLevel::warning, "the scene's edits were not saved");
        }
    } else if (options.console) {
        runConsole(game, std::cin, dataOutput());
    } else {
        success = playHeadless(game, reporter.status(), reporter.sink());
    }
    limitTimeToStop(0);  // What follows may take long, and is what the user is waiting for.
    success = success && (options.console || !anySuspended(game.runtime()));
    success = writeResults(world, display.get(), options, reporter) && success;
    limitTimeToStop(secondsToStop(options));
    return success;
}

bool runRuntime(RunOptions& options, Tools& tools, Reporter& reporter,
                const std::vector<host::Profiler*>& profilers, ChromeTrace& profile) {
    limitTimeToStop(secondsToStop(options));
    host::Runtime runtime(withFolders(options, {.log = reporter.sink(),
                                                .workers = options.workers,
                                                .faults = withWatchdog(options, options.faults),
                                                .probeLimit = options.probeLimit,
                                                .saveDirectory = savesFolderOf(options)}));
    for (host::Profiler* profiler : profilers) {
        tools.profilers.set(runtime, *profiler, true);
    }
    const host::Report loaded = runtime.loadDirectories(options.directories);
    if (!loaded && runtime.plugins().empty()) {
        return false;
    }
    const host::Result<host::World*> world = makeWorld(runtime, options, reporter);
    if (!reporter.succeeded(world) || !reporter.succeeded(reserveFiles(**world, options)) ||
        (options.profile && !reporter.succeeded(profile.open(*options.profile)))) {
        return false;
    }
    if (runtime.plugins().empty()) {
        reporter.log(host::LogLevel::warning, noPluginsFound());
    }
    if (options.watch) {
        runtime.watch();
    }
    const bool startedWell = loaded && !anySuspended(runtime);
    Game game(runtime, **world, options, tools);
    return runGame(game, options, reporter) && startedWell;
}

}  // namespace

ExitStatus run(RunOptions options) {
    catchStopSignals();
    Reporter reporter;
    Tools tools;
    setDefaultVariable("Graft_ROOT", installation());  // For find_package.
    if (!options.build.preparation.empty() && options.watch &&
        !prepare(options.build, reporter.sink())) {
        return ExitStatus::failure;
    }
    Builder builder(options.build, reporter.sink());
    if (!options.build.command.empty() && options.watch) {
        if (!reporter.succeeded(builder.start(options.directories))) {
            return ExitStatus::failure;
        }
        tools.builder = &builder;
    }

    Trace trace(std::cerr, reporter.status());
    ChromeTrace profile;
    std::vector<host::Profiler*> profilers;
    if (options.trace) {
        profilers.push_back(&trace);
    }
    if (options.profile) {
        profilers.push_back(&profile);
    }

    const bool success = runRuntime(options, tools, reporter, profilers, profile);
    return reporter.succeeded(profile.close()) && success ? ExitStatus::success
                                                          : ExitStatus::failure;
}

}  // namespace graft::sandbox
