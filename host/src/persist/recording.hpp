// A run in a file. See docs/save-formats.md.
#pragma once

#include "persist/framing.hpp"
#include "persist/timeline.hpp"
#include "platform/durable_file.hpp"

namespace graft::host {

/// Writes a run as it goes. After a failure it writes no more.
class Recorder {
public:
    /// `first` is a jump.
    static Result<Recorder> create(const std::filesystem::path& path, const Checkpoint& first);

    const Status& status() const { return status_; }

    /// Whether enough frames have passed since the last snapshot to afford one more.
    bool wantsSnapshot(std::uint64_t frame) const { return frame >= nextSnapshot_; }
    void add(const Checkpoint& checkpoint);
    void add(const Happening& happening);
    void fail(const Error& error) { status_ = status_ ? error : status_; }
    Status finish();

private:
    explicit Recorder(GrowingFile file) : file_(std::move(file)) {}

    void append(std::string_view content);
    void planAfter(const Checkpoint& checkpoint);

    GrowingFile file_;
    Status status_;
    std::uint64_t nextSnapshot_ = 0;
    std::uint64_t bytes_ = headerOf(FileKind::recording).size();
};

struct Recording {
    std::deque<Episode> episodes;
    /// Its writer did not finish it.
    bool cutShort = false;
};

/// It has at least one episode. The messages are to follow the name of the file.
Result<Recording> readRecording(std::string_view bytes);

}  // namespace graft::host
