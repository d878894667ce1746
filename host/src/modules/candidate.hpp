#pragma once

#include "platform/files.hpp"
#include "platform/private_copy.hpp"

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>

namespace graft::host {

/// A complete plugin file, ready to be opened. None of its code has run in this process.
struct Candidate {
    std::filesystem::path origin;
    FileStamp stamp;
    /// Of its content.
    std::size_t digest = 0;
    /// Null if it is loaded in place.
    std::unique_ptr<PrivateCopy> copy;
    /// Nothing in it would keep it in memory once it is closed.
    bool leavesMemory = false;
    /// It was to be probed, but no process could be started.
    bool missedProbe = false;

    /// The file to open.
    const std::filesystem::path& library() const { return copy ? copy->path() : origin; }
};

using CandidatePtr = std::shared_ptr<const Candidate>;

/// Reads, checks, copies and probes plugin files. Any thread.
class CandidateMaker {
public:
    /// See RuntimeOptions for all three.
    CandidateMaker(std::filesystem::path temporaryDirectory, double probeLimit, bool inPlace)
        : copies_(std::move(temporaryDirectory)), probeLimit_(probeLimit), inPlace_(inPlace) {}

    bool isInPlace() const { return inPlace_; }

    /// Content that has the `trusted` digest has been through a probe, and is spared another.
    Result<CandidatePtr> take(const std::filesystem::path& path,
                              std::optional<std::size_t> trusted = {},
                              const std::atomic<bool>& cancelled = false);

    /// Another private copy of a build that has one, whatever has become of its origin.
    Result<CandidatePtr> copyAgain(const Candidate& build);

private:
    CopyFolder copies_;
    double probeLimit_;
    bool inPlace_;
};

}  // namespace graft::host
