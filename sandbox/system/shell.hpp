#pragma once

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
/// for its end. It and all that it has started are ended once `cancelled` is set.
ShellResult runShell(const std::string& command, const std::filesystem::path& folder,
                     const std::atomic<bool>& cancelled);

/// So that the same shell takes it as one word, and as nothing but text.
std::string quotedForShell(std::string_view word);

/// For the commands from now on, unless the variable is set already. Call it before any thread
/// starts.
void offerToShell(const char* variable, const std::filesystem::path& value);

}  // namespace graft::sandbox
