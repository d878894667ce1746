// What the system knows of the process that runs the tests.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

namespace graft::test {

/// The libraries under `folder` that are in its memory.
std::set<std::string> mappedUnder(const std::filesystem::path& folder);

/// Those that run, and those that have ended and were not waited for.
bool hasChildProcess();

std::size_t countThreads();
/// Its inotify instances. Nothing on Windows, which has no such thing to run out of.
std::optional<std::size_t> countDirectoryWatches();

}  // namespace graft::test
