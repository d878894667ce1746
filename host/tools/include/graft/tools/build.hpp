// Building plugins when a source is saved.
#pragma once
#include <graft/hide_macros.h>

#include <graft/host/log.hpp>

#include <atomic>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace graft::tools {

struct BuildOptions {
    /// For `sh`, or on Windows for `cmd`.
    std::string command{};
    /// The folders whose sources start a build when they are saved.
    std::vector<std::filesystem::path> sources{};
    /// Where the command runs. Empty for the working folder.
    std::filesystem::path folder{};
    /// Folders that the build writes to, and that are not watched.
    std::vector<std::filesystem::path> outputs{};
};

/// Runs a command once and waits for it, as for a first build. If it fails, its output is logged.
bool prepare(const std::string& command, const std::filesystem::path& folder,
             const host::LogSink& log, const std::atomic<bool>& cancelled);

/// Quotes a word so that a build command's shell takes it as one literal word.
std::string quotedForShell(std::string_view word);

}  // namespace graft::tools

#include <graft/restore_macros.h>
