// What the system knows of the process that runs the tests.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace graft::test {

/// The libraries under `folder` that are in its memory.
std::set<std::string> mappedUnder(const std::filesystem::path& folder);

/// Those that run, and those that have ended and were not waited for.
bool hasChildProcess();

}  // namespace graft::test
