#pragma once

#include "modules/candidate.hpp"
#include "platform/directory_watch.hpp"

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <span>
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

    /// Files that are still as they were for the `known` candidates are not looked at.
    Watcher(std::vector<std::filesystem::path> directories, std::span<const Candidate* const> known,
            CandidateMaker& maker);
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;
    ~Watcher();

    /// What was seen since the last call. When that is nothing, it costs one atomic load.
    Sightings take();

    /// Somebody else has found the file in this state. A link can lead there and back between two
    /// looks, and the watcher would then take the file for unchanged.
    void noteSeen(const std::filesystem::path& path, const std::optional<FileStamp>& stamp);

private:
    using Clock = std::chrono::steady_clock;

    struct File {
        FileStamp stamp;
        Clock::time_point changed = Clock::now();
        bool done = false;
        bool reported = false;
    };

    void run();
    void forgetOutdated();
    /// Each returns whether some file is likely to be finished in a moment.
    bool scan();
    bool examine(const std::filesystem::path& path, Sightings& found);

    std::vector<std::filesystem::path> directories_;
    CandidateMaker* maker_;
    DirectoryWatch watch_;
    std::map<std::filesystem::path, File> files_;
    /// The digest with which each file last passed its probe.
    std::map<std::filesystem::path, std::optional<std::size_t>> trusted_;
    /// The stamp and the digest of the last whole build that was handed on.
    std::map<std::filesystem::path, std::pair<FileStamp, std::size_t>> sighted_;

    std::mutex mutex_;
    Sightings sightings_;
    std::vector<std::pair<std::filesystem::path, std::optional<FileStamp>>> seenByOthers_;
    std::atomic<bool> hasSightings_ = false;
    std::atomic<bool> stopping_ = false;
    std::thread thread_;
};

}  // namespace graft::host
