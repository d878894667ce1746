#include "cli/command_line.hpp"

#include "cli/config.hpp"

#include <graft/host/paths.hpp>
#include <graft/tools/command.hpp>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <map>

namespace graft::sandbox {
namespace {

using tools::parseCount;
using tools::parseNumber;

constexpr const char* examples = R"(Examples:
  graft-sandbox new mygame                              start a project
  graft-sandbox run build/plugins --scene level.json    play, and reload each new build
  graft-sandbox run build --build 'ninja -C build' --source src
                                                        also rebuild when a source is saved
  graft-sandbox run --config graft.json                 the same from a project's file
  graft-sandbox run build/plugins --frames 600          simulate ten seconds at once
  graft-sandbox run build/plugins --headless --console  take commands from standard input
  graft-sandbox run build/plugins --listen game.sock    let tools attach to the game
  graft-sandbox attach game.sock                        open the window on that game
  graft-sandbox inspect build/plugins/game.so           show what a plugin registers
  graft-sandbox check old/game.so new/game.so           show what a reload would do
  graft-sandbox verify build/plugins --scene level.json find state that a reload loses)";

std::string checkCount(const std::string& text) {
    return parseCount(text) ? "" : "expected a whole number, found " + text;
}

std::string checkWorkers(const std::string& text) {
    constexpr std::uint64_t most = 256;
    const std::uint64_t workers = parseCount(text).value_or(0);
    return workers >= 1 && workers <= most ? "" : "expected a number from 1 to 256, found " + text;
}

std::string checkSeconds(const std::string& text) {
    const double seconds = parseNumber(text).value_or(0);
    constexpr double longest = 3600;
    const bool valid = seconds > 0 && seconds <= longest;
    return valid ? "" : "expected seconds above 0 and up to 3600, found " + text;
}

/// The library would take the text of a path in the system's code page.
template <class Path>
CLI::Option* addFile(CLI::App& app, const char* name, Path& file, const char* help) {
    return app
        .add_option_function<std::string>(
            name, [&](const std::string& text) { file = host::pathFromUtf8(text); }, help)
        ->type_name("FILE");
}

CLI::Option* addPaths(CLI::App& app, const char* name, std::vector<std::filesystem::path>& paths,
                      const char* help) {
    return app.add_option_function<std::vector<std::string>>(
        name,
        [&](const std::vector<std::string>& texts) {
            std::ranges::transform(texts, std::back_inserter(paths), host::pathFromUtf8);
        },
        help);
}

void addSafety(CLI::App& run, RunOptions& options) {
    const std::map<std::string, host::FaultPolicy> policies{{"continue", host::FaultPolicy::goOn},
                                                            {"pause", host::FaultPolicy::pause},
                                                            {"abort", host::FaultPolicy::abort}};
    run.add_option_function<std::string>(
           "--on-fault",
           [&options, policies](const std::string& text) {
               options.faults.policy = policies.at(text);
           },
           "What the game does when a plugin is suspended (default continue)")
        ->type_name("")
        ->check(CLI::IsMember({"continue", "pause", "abort"}));
    run.add_flag_callback(
           "--no-guard", [&] { options.faults.guard = false; },
           "Let a plugin's crash end the process")
        ->excludes("--watchdog");
    CLI::Option* limit =
        run.add_option("--probe-limit", options.probeLimit,
                       "How long a new build may take to open in the probe process (default 5)")
            ->type_name("SECONDS")
            ->check(checkSeconds);
    run.add_flag_callback(
           "--no-probe", [&] { options.probeLimit = 0; }, "Open new builds without a probe")
        ->excludes(limit);
}

CLI::App* addCheck(CLI::App& app, CheckOptions& options) {
    CLI::App* check = app.add_subcommand(
        "check", "Show what a reload would do; fail if it would or could be refused");
    addFile(*check, "OLD", options.before, "A plugin's file, a directory of plugins, or a save")
        ->required()
        ->type_name("");
    addFile(*check, "NEW", options.after, "What replaces it")->required()->type_name("");
    check->add_flag("--json", options.json, "Print the plan as one line of JSON");
    return check;
}

/// The library would take a negative number for a very large one.
template <class Store>
CLI::Option* addCount(CLI::App& app, const std::string& name, Store store,
                      const std::string& help) {
    return app
        .add_option_function<std::string>(
            name, [store](const std::string& text) { store(parseCount(text).value_or(0)); }, help)
        ->type_name("N")
        ->check(checkCount);
}

void addScriptLimits(CLI::App& app, host::ScriptLimits& limits) {
    const auto addLimit = [&](const char* name, std::uint32_t& limit, const char* help) {
        return addCount(
                   app, name,
                   [&limit](std::uint64_t count) { limit = static_cast<std::uint32_t>(count); },
                   help)
            ->check(CLI::Range(std::uint64_t{1}, std::uint64_t{UINT32_MAX}).description(""));
    };
    addLimit("--script-instructions", limits.instructions,
             "Allow a script's hook this many instructions (default 5000000)");
    addLimit("--script-memory", limits.mebibytes, "Allow scripts this much memory (default 64)")
        ->type_name("MIB");
    app.add_option("--script-time", limits.seconds,
                   "Allow a script's hook this much processor time (default 10)")
        ->type_name("SECONDS")
        ->check(checkSeconds);
}

void addGame(CLI::App& app, GameOptions& options) {
    addPaths(app, "DIR", options.directories, "Directories of plugins")->type_name("");
    addPaths(app, "--scene", options.scenes, "A scene to start with; may be given again")
        ->type_name("FILE")
        ->allow_extra_args(false);
    addPaths(app, "--assets", options.assets,
             "Look for scripts and clips here first; may be given again")
        ->type_name("DIR")
        ->allow_extra_args(false);
    app.add_option("--dt", options.dt, "The length of a frame (default 1/60)")
        ->type_name("SECONDS")
        ->check(checkSeconds);
    addCount(
        app, "--seed", [&](std::uint64_t seed) { options.seed = seed; },
        "The seed of the World's random numbers (default 0)");
    addScriptLimits(app, options.scriptLimits);
    CLI::Option* watchdog =
        app.add_option_function<double>(
               "--watchdog", [&](double seconds) { options.watchdog = seconds; },
               "Suspend a plugin that stays this long in one call (default 8)")
            ->type_name("SECONDS")
            ->check(checkSeconds);
    app.add_flag_callback(
           "--no-watchdog", [&] { options.watchdog = 0; }, "Let a call take any time")
        ->excludes(watchdog);
}

void addTime(CLI::App& run, RunOptions& options) {
    CLI::Option* open =
        addFile(run, "--open", options.open, "Go on from a save, in place of a scene");
    addFile(run, "--save", options.save,
            "Save at the end: as text if it is *.json, or else a snapshot");
    addFile(run, "--record", options.record, "Record the run, so that it can be replayed");
    addFile(run, "--replay", options.replay,
            "Play a recording, in place of a scene; fail if the game differs")
        ->excludes(open);
    addCount(
        run, "--history",
        [&](std::uint64_t frames) {
            options.history.frames = frames;
            options.historyGiven = true;
        },
        "Keep this many frames, for `rewind` (default 1800 with a window or a client, or else 0)")
        ->type_name("FRAMES");
    constexpr unsigned mebibyte = 20;
    constexpr int most = 1 << 20;
    addCount(
        run, "--history-memory",
        [&](std::uint64_t size) { options.history.memory = size << mebibyte; },
        "The most that the history may take (default 256)")
        ->type_name("MIB")
        ->check(CLI::Range(1, most).description(""));
    addCount(
        run, "--checkpoint-every", [&](std::uint64_t frames) { options.history.interval = frames; },
        "The frames from one checkpoint to the next (default 120)")
        ->type_name("FRAMES")
        ->check(CLI::Range(1, most).description(""));
}

void addProject(CLI::App& run, RunOptions& options) {
    run.add_option("--prepare", options.build.preparation,
                   "Run this shell command before the plugins are loaded")
        ->type_name("COMMAND");
    run.add_option("--build", options.build.command,
                   "Run this shell command whenever a source file is saved")
        ->type_name("COMMAND");
    addPaths(run, "--source", options.build.sources, "A folder of such sources; may be given again")
        ->type_name("DIR")
        ->allow_extra_args(false);
    addFile(run, "--schema", options.schema,
            "Keep a JSON Schema of scenes in this file, for editors");
    addFile(run, "--saves", options.saves,
            "Keep gameplay's save slots here; by default in saves, beside the config file if any")
        ->type_name("DIR");
    addFile(run, "--config", options.config,
            "Take DIR, --scene, --assets, --watchdog and the five above from this JSON file");
}

/// Such as "1280x720".
std::optional<std::pair<int, int>> parseSize(std::string_view text) {
    const std::size_t cross = std::min(text.find('x'), text.size());
    const std::uint64_t width = parseCount(text.substr(0, cross)).value_or(0);
    const std::uint64_t height =
        parseCount(text.substr(std::min(cross + 1, text.size()))).value_or(0);
    constexpr std::uint64_t most = 4096;
    return width >= WindowOptions::leastWidth && height >= WindowOptions::leastHeight &&
                   width <= most && height <= most
               ? std::optional(std::pair(static_cast<int>(width), static_cast<int>(height)))
               : std::nullopt;
}

template <class Options>
void addWindow(CLI::App& run, Options& options) {
    run.add_flag("--headless", options.headless, "Open no window");
    run.add_option_function<std::string>(
           "--size",
           [&](const std::string& text) {
               std::tie(options.window.width, options.window.height) = *parseSize(text);
           },
           "The window's size before its scale (default 1280x720)")
        ->type_name("WxH")
        ->check([](const std::string& text) {
            return parseSize(text) ? ""
                                   : "expected a size from 960x540 to 4096x4096, found " + text;
        });
    run.add_option("--scale", options.window.scale,
                   "Enlarge the window and all in it (default: as the screen suggests)")
        ->type_name("FACTOR")
        ->check([](const std::string& text) {
            const double scale = parseNumber(text).value_or(0);
            return scale >= 1 && scale <= 4 ? "" : "expected a number from 1 to 4, found " + text;
        });
    addFile(run, "--screenshot", options.window.screenshot,
            "At the end, draw the window into this PNG file; needs no display");
}

void checkWindow(const WindowOptions& window) {
    if (window.screenshot && window.screenshot->extension() != ".png") {
        throw CLI::ValidationError("--screenshot", "expected a name that ends in .png");
    }
    if (static_cast<float>(std::max(window.width, window.height)) * window.scale > 8192) {
        throw CLI::ValidationError("--size times --scale is more than 8192 pixels");
    }
}

CLI::App* addAttach(CLI::App& app, AttachOptions& options) {
    CLI::App* attach = app.add_subcommand("attach", "Open the window on a game that listens");
    addFile(*attach, "PATH", options.path, "Where the game listens")->required()->type_name("");
    attach->add_flag("--console", options.console, "Read commands from standard input");
    addWindow(*attach, options);
    return attach;
}

void checkAttach(const AttachOptions& options) {
    checkWindow(options.window);
    if (options.headless && !options.console && !options.window.screenshot) {
        throw CLI::ValidationError("--headless needs --console or --screenshot");
    }
}

/// What can be checked only once the config file has been read.
void completeRun(RunOptions& options) {
    if (const host::Status read =
            options.config ? readConfig(*options.config, options) : host::Status();
        !read) {
        throw CLI::ValidationError("--config", read.error().message);
    }
    if (options.directories.empty()) {
        throw CLI::RequiredError("DIR");
    }
    checkWindow(options.window);
    if (options.build.command.empty() != options.build.sources.empty()) {
        throw CLI::ValidationError("--build and --source need each other");
    }
}

CLI::App* addVerify(CLI::App& app, VerifyOptions& options) {
    CLI::App* verify = app.add_subcommand(
        "verify", "Run a game with and without a reload before every frame; fail if they differ");
    addGame(*verify, options);
    verify->get_option("DIR")->required();
    addCount(
        *verify, "--frames", [&](std::uint64_t frames) { options.frames = frames; },
        "How many frames to compare (default 300)");
    verify->add_flag("--restore", options.restore,
                     "Also save and open the World before every frame");
    verify->add_flag("--shuffle", options.shuffle,
                     "Also permute the orders that are not promised before every frame");
    return verify;
}

CLI::App* addRun(CLI::App& app, RunOptions& options) {
    CLI::App* run = app.add_subcommand("run", "Run the plugins in some directories");
    addGame(*run, options);
    CLI::Option* frames = addCount(
        *run, "--frames", [&](std::uint64_t count) { options.frames = count; },
        "Simulate N frames with no window and without waiting, and exit");
    run->add_flag("--console", options.console,
                  "Read commands from standard input; headless, frames advance only on `step`")
        ->excludes(frames);
    run->add_flag_callback(
        "--no-watch", [&] { options.watch = false; },
        "Do not prepare, build, or reload the files that change");
    run->add_flag("--strict", options.strict, "Refuse a scene that has unknown keys");
    run->add_flag("--trace", options.trace, "Print each hook call to standard error");
    run->add_option_function<std::string>(
           "--workers",
           [&](const std::string& text) {
               options.workers = static_cast<unsigned>(*parseCount(text));
           },
           "Threads for parallel components, this one included (default: one for each core)")
        ->type_name("N")
        ->check(checkWorkers);
    addProject(*run, options);
    addWindow(*run, options);
    addFile(*run, "--profile", options.profile, "Write a Chrome trace of every frame");
    addFile(*run, "--listen", options.listen,
            "Serve the console at this local socket, for `attach`")
        ->type_name("PATH");
    addTime(*run, options);
    addSafety(*run, options);
    return run;
}

}  // namespace

Request parseCommandLine(const std::vector<std::string>& words) {
    CLI::App app("Runs Graft plugins, and reloads them without resetting the World.",
                 "graft-sandbox");
    app.set_version_flag("--version", "graft-sandbox " GRAFT_VERSION);
    app.footer(examples);
    app.allow_windows_style_options(false);  // A path may begin with a slash.
    app.require_subcommand(0, 1);

    RunOptions run;
    const CLI::App* runCommand = addRun(app, run);
    AttachOptions attach;
    const CLI::App* attachCommand = addAttach(app, attach);

    InspectOptions inspect;
    addFile(*app.add_subcommand("inspect", "Show what a plugin registers"), "PLUGIN",
            inspect.plugin, "The plugin's file")
        ->required()
        ->type_name("");

    CheckOptions check;
    const CLI::App* checkCommand = addCheck(app, check);
    VerifyOptions verify;
    const CLI::App* verifyCommand = addVerify(app, verify);
    NewOptions starter{.directory = {}, .program = words.at(0)};
    CLI::App* newCommand =
        app.add_subcommand("new", "Write a starter project, and print the command that runs it");
    addFile(*newCommand, "DIR", starter.directory, "A new or empty folder")
        ->required()
        ->type_name("")
        ->check(
            [](const std::string& text) { return text.empty() ? "expected a folder's name" : ""; });

    try {
        app.parse(std::vector<std::string>(words.rbegin(), words.rend() - 1));
        // Checked here, so that a misspelt subcommand is named in the error above.
        if (app.get_subcommands().empty()) {
            throw CLI::RequiredError("A subcommand, run, attach, inspect, check, verify or new,");
        }
        if (runCommand->parsed()) {
            completeRun(run);
        } else if (attachCommand->parsed()) {
            checkAttach(attach);
        }
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? ExitStatus::success : ExitStatus::usageError;
    }
    if (attachCommand->parsed()) {
        return attach;
    }
    if (newCommand->parsed()) {
        return starter;
    }
    if (checkCommand->parsed()) {
        return check;
    }
    if (verifyCommand->parsed()) {
        return verify;
    }
    return runCommand->parsed() ? Request(run) : Request(inspect);
}

}  // namespace graft::sandbox
