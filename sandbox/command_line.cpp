#include "command_line.hpp"

#include "console_line.hpp"

#include <CLI/CLI.hpp>

#include <map>

namespace graft::sandbox {
namespace {

constexpr const char* examples = R"(Examples:
  graft-sandbox run build/plugins --scene level.json    play, and reload each new build
  graft-sandbox run build/plugins --frames 600          simulate ten seconds at once
  graft-sandbox run build/plugins --headless --console  take commands from standard input
  graft-sandbox inspect build/plugins/game.so           show what a plugin registers
  graft-sandbox check old/game.so new/game.so           show what a reload would do)";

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
    CLI::Option* watchdog = run.add_option("--watchdog", options.faults.watchdog,
                                           "Suspend a plugin that computes this long in one call")
                                ->type_name("SECONDS")
                                ->check(checkSeconds);
    run.add_flag_callback(
           "--no-guard", [&] { options.faults.guard = false; },
           "Let a plugin's crash end the process")
        ->excludes(watchdog);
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
    check->add_option("OLD", options.before, "A plugin's file, or a directory of plugins")
        ->required()
        ->type_name("");
    check->add_option("NEW", options.after, "What replaces it")->required()->type_name("");
    check->add_flag("--json", options.json, "Print the plan as one line of JSON");
    return check;
}

CLI::App* addRun(CLI::App& app, RunOptions& options) {
    CLI::App* run = app.add_subcommand("run", "Run the plugins in some directories");
    run->add_option("DIR", options.directories, "Directories of plugins")
        ->required()
        ->type_name("");
    run->add_option("--scene", options.scenes, "A scene to start with; may be given again")
        ->type_name("FILE")
        ->allow_extra_args(false);
    CLI::Option* frames =
        run->add_option_function<std::string>(
               "--frames", [&](const std::string& text) { options.frames = parseCount(text); },
               "Simulate N frames without waiting, and exit")
            ->type_name("N")
            ->check(checkCount);
    run->add_option("--dt", options.dt, "The length of a frame (default 1/60)")
        ->type_name("SECONDS")
        ->check(checkSeconds);
    run->add_flag("--headless")->description("Run without a window, as this version always does");
    run->add_flag("--console", options.console,
                  "Read commands from standard input; frames advance only on `step`")
        ->excludes(frames);
    run->add_flag_callback(
        "--no-watch", [&] { options.watch = false; },
        "Do not reload plugins and scenes whose files change");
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
    run->add_option_function<std::string>(
           "--seed", [&](const std::string& text) { options.seed = *parseCount(text); },
           "The seed of the World's random numbers (default 0)")
        ->type_name("N")
        ->check(checkCount);
    addSafety(*run, options);
    return run;
}

}  // namespace

Request parseCommandLine(int argc, const char* const* argv) {
    CLI::App app("Runs Graft plugins, and reloads them without resetting the World.",
                 "graft-sandbox");
    app.set_version_flag("--version", "graft-sandbox " GRAFT_VERSION);
    app.footer(examples);
    app.require_subcommand(0, 1);

    RunOptions run;
    const CLI::App* runCommand = addRun(app, run);
    InspectOptions inspect;
    app.add_subcommand("inspect", "Show what a plugin registers")
        ->add_option("PLUGIN", inspect.plugin, "The plugin's file")
        ->required()
        ->type_name("");

    CheckOptions check;
    const CLI::App* checkCommand = addCheck(app, check);

    try {
        app.parse(argc, argv);
        // Checked here, so that a misspelt subcommand is named in the error above.
        if (app.get_subcommands().empty()) {
            throw CLI::RequiredError("A subcommand, run, inspect or check,");
        }
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? ExitStatus::fine : ExitStatus::wrongCall;
    }
    if (checkCommand->parsed()) {
        return check;
    }
    return runCommand->parsed() ? Request(run) : Request(inspect);
}

}  // namespace graft::sandbox
