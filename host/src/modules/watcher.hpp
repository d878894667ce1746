#pragma once

#include "modules/candidate.hpp"
#include "platform/directory_watch.hpp"

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace graft::host {

/// The latest state of one file: a candidate, or why it is none.
struct Sighting {
    FileStamp stamp;
    Result<CandidatePtr> candidate;
};

/// Turns finished builds in some directories into candidates, on a thread of its own.
class Watcher {
public:
    using Sightings = std::map<std::filesystem::path, Sighting>;

    /// Files that still have their `known` stamps are not looked at.
    Watcher(std::vector<std::filesystem::path> directories,
            const std::map<std::filesystem::path, FileStamp>& known, CopyFolder& copies);
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;
    ~Watcher();

    /// What was seen since the last call. When that is nothing, it costs one atomic load.
    Sightings take();

private:
    using Clock = std::chrono::steady_clock;

    struct File {
        FileStamp stamp;
        Clock::time_point changed = Clock::now();
        bool done = false;
        bool reported = false;
    };

    void run();
    /// Each returns whether some file is likely to be finished in a moment.
    bool scan();
    bool examine(const std::filesystem::path& path, Sightings& found);

    std::vector<std::filesystem::path> directories_;
    CopyFolder* copies_;
    DirectoryWatch watch_;
    std::map<std::filesystem::path, File> files_;

    std::mutex mutex_;
    Sightings sightings_;
    std::atomic<bool> hasSightings_ = false;
    std::atomic<bool> stopping_ = false;
    std::thread thread_;
};

}  // namespace graft::host
