#pragma once

#include <graft/host/runtime.hpp>
#include <graft/tools/build.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace graft::sandbox {

enum class ExitStatus { success = 0, failure = 1, usageError = 2 };

/// What `run` and `verify` have in common.
struct GameOptions {
    static constexpr double defaultWatchdog = 8;

    std::vector<std::filesystem::path> directories;
    std::vector<std::filesystem::path> scenes;
    std::vector<std::filesystem::path> assets;
    double dt = 1.0 / 60;
    std::uint64_t seed = 0;
    host::ScriptLimits scriptLimits;
    /// Seconds. Zero means none.
    std::optional<double> watchdog;
};

struct BuildOptions : tools::BuildOptions {
    /// The command that runs once before the plugins are loaded, and its folder.
    std::string preparation;
    std::filesystem::path preparationFolder;
};

struct WindowOptions {
    /// Unless `--history` says otherwise.
    static constexpr std::uint64_t historyFrames = 1800;
    static constexpr int leastWidth = 960;
    static constexpr int leastHeight = 540;

    /// Before the scale.
    int width = 1280;
    int height = 720;
    /// Zero means as the screen suggests.
    float scale = 0;
    std::optional<std::filesystem::path> screenshot;
};

struct RunOptions : GameOptions {
    /// The window begins in Play, so that Edit is the scene as it was loaded. But a World that is
    /// restored, recorded or saved is played itself.
    bool playsEdit() const { return open || replay || record || save; }

    /// With a number of frames, time is simulated and not waited for.
    std::optional<std::uint64_t> frames;
    std::optional<std::filesystem::path> config;
    std::optional<std::filesystem::path> open;
    std::optional<std::filesystem::path> save;
    std::optional<std::filesystem::path> record;
    std::optional<std::filesystem::path> replay;
    host::HistoryOptions history{.frames = 0};
    bool historyGiven = false;
    std::optional<std::filesystem::path> profile;
    std::optional<std::filesystem::path> schema;
    /// The folder of gameplay's save slots.
    std::optional<std::filesystem::path> saves;
    std::optional<std::filesystem::path> listen;
    BuildOptions build;
    WindowOptions window;
    bool headless = false;
    bool watch = true;
    bool console = false;
    bool strict = false;
    bool trace = false;
    /// Zero means one for each core.
    unsigned workers = 0;
    /// Its watchdog is ignored in favour of `GameOptions::watchdog`.
    host::FaultOptions faults;
    double probeLimit = host::RuntimeOptions().probeLimit;
};

struct AttachOptions {
    std::filesystem::path path;
    WindowOptions window;
    bool headless = false;
    bool console = false;
};

struct VerifyOptions : GameOptions {
    std::uint64_t frames = 300;
    bool restore = false;
    bool shuffle = false;
};

struct InspectOptions {
    std::filesystem::path plugin;
};

struct CheckOptions {
    std::filesystem::path before;
    std::filesystem::path after;
    bool json = false;
};

struct NewOptions {
    std::filesystem::path directory;
    /// The program's name on the command line.
    std::string program;
};

}  // namespace graft::sandbox
