// Under MinGW the standard library's times of files are whole seconds, too coarse for a build.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

namespace graft::tools {

using FileClock = std::chrono::system_clock;

std::optional<FileClock::time_point> timeOfWrite(const std::filesystem::path& file);

/// Sets the file's time of last write to now, if it can.
void touch(const std::filesystem::path& file);

}  // namespace graft::tools
