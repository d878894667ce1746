// What the command line can ask for.
#pragma once

#include <graft/host/runtime.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace graft::sandbox {

enum class ExitStatus { fine = 0, failure = 1, wrongCall = 2 };

struct RunOptions {
    std::vector<std::filesystem::path> directories;
    std::vector<std::filesystem::path> scenes;
    /// With a number of frames, time is simulated and not waited for.
    std::optional<std::uint64_t> frames;
    double dt = 1.0 / 60;
    bool watch = true;
    bool console = false;
    bool strict = false;
    bool trace = false;
    /// Zero means one for each core.
    unsigned workers = 0;
    std::uint64_t seed = 0;
    host::FaultOptions faults;
    double probeLimit = host::RuntimeOptions().probeLimit;
};

struct InspectOptions {
    std::filesystem::path plugin;
};

struct CheckOptions {
    std::filesystem::path before;
    std::filesystem::path after;
    bool json = false;
};

}  // namespace graft::sandbox
