#include "cli/run.hpp"

#include "cli/folders.hpp"
#include "cli/hangs.hpp"
#include "cli/loop.hpp"
#include "cli/reserved_files.hpp"
#include "cli/trace.hpp"
#include "cli/window_commands.hpp"
#include "system/program.hpp"
#include "system/stop_signal.hpp"
#include "ui/window.hpp"

#include <graft/host/paths.hpp>
#include <graft/host/runtime.hpp>
#include <graft/host/system_path.hpp>
#include <graft/tools/chrome_trace.hpp>
#include <graft/tools/profilers.hpp>

#include <algorithm>
#include <iostream>

namespace graft::sandbox {
namespace {

/// The log of a run, on standard error.
class Reporter {
public:
    StatusLine& status() { return status_; }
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
    host::LogSink sink_ = [this, print = host::standardErrorSink()](const host::LogEntry& entry) {
        status_.clear();
        print(entry);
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

host::Result<std::unique_ptr<Display>> openWindowFor(const Game& game, Placement placement) {
    return openWindow(
        game.tools.connect(),
        {game.options.window, placement, LocalGame{&game.tools, game.options.playsEdit()},
         [&runtime = game.runtime](const host::LogEntry& entry) { runtime.log(entry); },
         game.options.watch, game.options.console});
}

/// Null if the run is to be headless, or has to be.
std::unique_ptr<Display> openVisibleWindow(const Game& game, const Reporter& reporter) {
    const RunOptions& options = game.options;
    if (options.headless || options.frames || (options.replay && !options.console)) {
        return nullptr;
    }
    host::Result<std::unique_ptr<Display>> window = openWindowFor(game, Placement::onScreen);
    if (!window) {
        reporter.log(host::LogLevel::info, "running headless, since " + window.error().message);
        return nullptr;
    }
    return std::move(*window);
}

AskGame askerOf(tools::Tools& tools) {
    return [&tools](const std::string& line) { return tools.run(line); };
}

/// No command may run once `display` has ended.
void addWindowCommands(tools::Tools& tools, Display* display) {
    for (const WindowCommand& command : windowCommands()) {
        const auto run = [&tools, &command, display](const tools::Arguments& arguments) {
            const std::string actor = arguments.actor != 0 ? tools.handleOf(arguments.actor) : "";
            return command.run(display, askerOf(tools),
                               arguments.words.empty() ? actor : arguments.words.front());
        };
        (void)tools.addCommand({std::string(command.usage), run});
    }
}

tools::WorldSetup setupFor(const RunOptions& options, bool hasDisplay, bool inWindow) {
    using Start = tools::PlayOptions::Start;
    tools::WorldSetup setup{options.history, false, options.dt, {options.strict}, options.schema};
    if (!options.historyGiven && (hasDisplay || options.listen)) {
        setup.history.frames = WindowOptions::historyFrames;
        setup.historyWaitsForClient = !hasDisplay;
    }
    // A second copy of a save costs memory, so there is no Play where nobody could ask for it.
    if (!options.record && (inWindow || options.console || options.listen)) {
        const Start restored = options.open ? Start::save : Start::copy;
        setup.play = {options.open || options.replay ? restored : Start::scenes, options.seed,
                      inWindow && !options.playsEdit()};
    }
    return setup;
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
bool writeResults(const Game& game, host::World& world, Display* display, Reporter& reporter) {
    const RunOptions& options = game.options;
    const bool hasScreenshot = !options.window.screenshot ||
                               reporter.succeeded(writeScreenshot(*display, askerOf(game.tools),
                                                                  *options.window.screenshot));
    const bool hasRecording = reporter.succeeded(world.stopRecording());
    const bool hasSave = !options.save || reporter.succeeded(world.save(*options.save));
    return hasScreenshot && hasRecording && hasSave;
}

/// Runs from the World's creation to the end. `options` is the object that `game` refers to.
bool runGame(const Game& game, host::World& world, RunOptions& options, Reporter& reporter) {
    std::unique_ptr<Display> display = openVisibleWindow(game, reporter);
    const bool inWindow = display != nullptr;
    if (!inWindow && options.window.screenshot) {
        host::Result<std::unique_ptr<Display>> hidden = openWindowFor(game, Placement::offScreen);
        if (!reporter.succeeded(hidden)) {
            return false;
        }
        display = std::move(*hidden);
    }
    addWindowCommands(game.tools, display.get());
    if (stopRequested()) {
        keepExistingFile(options.save, reporter);
        keepExistingFile(options.record, reporter);
    }
    if (!game.tools.useWorld(world, setupFor(options, display != nullptr, inWindow)) ||
        (options.record && !reporter.succeeded(world.record(*options.record)))) {
        return false;
    }

    bool success = true;
    if (inWindow) {
        success = (options.playsEdit() || reporter.succeeded(game.tools.run("play"))) &&
                  playInWindow(game, *display);
    } else if (options.console) {
        answerConsole(game);
    } else {
        success = playHeadless(game, reporter.status());
    }
    if ((inWindow || options.listen) && game.tools.hasUnsavedEdits()) {
        reporter.log(host::LogLevel::warning, "the scene's edits were not saved");
    }

    limitTimeToStop(0);  // What follows may take long, and is what the user is waiting for.
    success = success && (options.console || !anySuspended(game.runtime));
    success = writeResults(game, world, display.get(), reporter) && success;
    limitTimeToStop(secondsToStop(options));
    return success;
}

bool runRuntime(RunOptions& options, Reporter& reporter, host::Profiler* profiler,
                tools::ChromeTrace& profile) {
    limitTimeToStop(secondsToStop(options));
    host::Runtime runtime(withFolders(options, {.log = reporter.sink(),
                                                .workers = options.workers,
                                                .profiler = profiler,
                                                .faults = withWatchdog(options, options.faults),
                                                .probeLimit = options.probeLimit,
                                                .saveDirectory = savesFolderOf(options)}));
    tools::Tools tools(runtime, &stopRequested());
    options.build.outputs = options.directories;
    if ((options.listen && !tools.listen(*options.listen)) ||
        (!options.build.command.empty() && options.watch && !tools.buildOnSave(options.build))) {
        return false;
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
    return runGame({runtime, tools, options}, **world, options, reporter) && startedWell;
}

}  // namespace

ExitStatus run(RunOptions options) {
    catchStopSignals();
    Reporter reporter;
    setDefaultVariable("Graft_ROOT", installation());  // For find_package.
    if (!options.build.preparation.empty() && options.watch &&
        !tools::prepare(options.build.preparation, options.build.preparationFolder, reporter.sink(),
                        stopRequested())) {
        return ExitStatus::failure;
    }
    Trace trace(std::cerr, reporter.status());
    tools::ChromeTrace profile;
    tools::Profilers profilers;
    if (options.trace) {
        profilers.all.push_back(&trace);
    }
    if (options.profile) {
        profilers.all.push_back(&profile);
    }

    const bool success =
        runRuntime(options, reporter, profilers.all.empty() ? nullptr : &profilers, profile);
    return reporter.succeeded(profile.close()) && success ? ExitStatus::success
                                                          : ExitStatus::failure;
}

}  // namespace graft::sandbox
