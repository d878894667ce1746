// A run in a file. See docs/save-formats.md.
#pragma once

#include "base/logger.hpp"
#include "history/timeline.hpp"
#include "os/durable_file.hpp"
#include "save/framing.hpp"

namespace graft::host {

/// Writes a run as it goes. It logs its first failure, and then writes no more.
class Recorder {
public:
    /// `first` is a jump.
    static Result<Recorder> create(const std::filesystem::path& path, const Checkpoint& first,
                                   const Logger& logger);

    /// Whether enough frames have passed since the last snapshot to afford one more.
    bool wantsSnapshot(std::uint64_t frame) const { return frame >= nextSnapshot_; }
    void add(const Result<Checkpoint>& checkpoint);
    void add(const HistoryEvent& event);
    Status finish();

private:
    Recorder(GrowingFile file, const Logger& logger) : file_(std::move(file)), logger_(&logger) {}

    Status write(std::string_view content);
    void append(const Result<std::string>& content);
    void planAfter(const Checkpoint& checkpoint);

    GrowingFile file_;
    const Logger* logger_;
    Status status_;
    std::uint64_t nextSnapshot_ = 0;
    std::uint64_t bytes_ = headerOf(FileKind::recording).size();
};

struct Recording {
    std::deque<HistorySegment> segments;
    /// Its writer did not finish it.
    bool cutShort = false;
};

/// A recording has at least one segment. An error's message is meant to follow the file's name.
Result<Recording> readRecording(std::string_view bytes);

}  // namespace graft::host
