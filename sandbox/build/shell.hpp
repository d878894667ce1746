#pragma once

#include <atomic>
#include <filesystem>
#include <string>

namespace graft::sandbox {

struct ShellResult {
    /// Empty for success, or such as "exit status 2".
    std::string failure;
    /// The first mebibyte of its output and errors.
    std::string output;
};

/// Runs a command with `sh`, in `folder` unless that is empty, and waits for its end. It and all
/// that it has started are ended once `cancelled` is set.
ShellResult runShell(const std::string& command, const std::filesystem::path& folder,
                     const std::atomic<bool>& cancelled);

}  // namespace graft::sandbox
