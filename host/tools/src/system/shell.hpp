#pragma once

#include <graft/host/process.hpp>
#include <graft/tools/build.hpp>

#include <atomic>
#include <filesystem>
#include <string>

namespace graft::tools {

struct ShellResult {
    static constexpr std::size_t mostOutput = std::size_t{1} << 20U;

    /// Empty for success, or such as "exit status 2".
    std::string failure;
    /// The first mebibyte of its output and errors.
    std::string output;
};

/// Runs a command with `sh`, or on Windows with `cmd`, in `folder` unless that is empty, and waits
/// for its end. Setting `cancelled` ends the command and all processes that it has started.
ShellResult runShell(const std::string& command, const std::filesystem::path& folder,
                     const std::atomic<bool>& cancelled);

/// The part of `runShell` that both systems share.
ShellResult runShellProcess(const host::ProcessOptions& shell, const std::atomic<bool>& cancelled);

}  // namespace graft::tools
