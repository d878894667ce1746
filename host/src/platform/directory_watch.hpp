#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <vector>

namespace graft::host {

/// Lets one thread sleep until something happens in some directories.
///
/// The system's notices are hints: they can be lost, are not sent for network mounts, and do not
/// mean that a file is complete. So the caller looks at the directories after every wait.
class DirectoryWatch {
public:
    explicit DirectoryWatch(std::vector<std::filesystem::path> directories);
    DirectoryWatch(const DirectoryWatch&) = delete;
    DirectoryWatch& operator=(const DirectoryWatch&) = delete;
    ~DirectoryWatch();

    /// Returns the files that were written or moved in; none after a timeout or `interrupt`.
    std::vector<std::filesystem::path> wait(std::chrono::milliseconds timeout);

    /// Ends the current wait and all later ones. Any thread.
    void interrupt();

private:
    struct State;

    void subscribe();

    std::unique_ptr<State> state_;
};

}  // namespace graft::host
