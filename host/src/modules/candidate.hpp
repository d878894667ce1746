#pragma once

#include "platform/files.hpp"
#include "platform/private_copy.hpp"

#include <filesystem>
#include <memory>

namespace graft::host {

/// A complete plugin file, privately copied. None of its code has run.
struct Candidate {
    std::filesystem::path origin;
    FileStamp stamp;
    /// Of its content.
    std::size_t digest = 0;
    std::unique_ptr<PrivateCopy> copy;
};

using CandidatePtr = std::shared_ptr<const Candidate>;

/// Any thread.
Result<CandidatePtr> takeCandidate(const std::filesystem::path& path, CopyFolder& copies);

}  // namespace graft::host
