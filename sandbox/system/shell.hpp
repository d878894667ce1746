#pragma once

#include <graft/host/process.hpp>

#include <atomic>
#include <filesystem>
#include <string>
#include <string_view>

namespace graft::sandbox {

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

/// Quotes a word so that the shell of `runShell` takes it as one literal word.
std::string quotedForShell(std::string_view word);

/// Sets an environment variable for later commands, unless it is set already. Call it before any
/// thread starts.
void setDefaultVariable(const char* variable, const std::filesystem::path& value);

}  // namespace graft::sandbox
