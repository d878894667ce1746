// A run as data: checkpoints, and all that came from outside between them.
#pragma once

#include "checkpoint/copy_snapshot.hpp"
#include "history/build_set.hpp"

#include <graft/host/history.hpp>

#include <deque>
#include <functional>
#include <memory>

namespace graft::host {

/// What a recording knows of the Runtime that made it.
struct RunSettings {
    /// For each plugin that was loaded: whether it was running, rather than suspended.
    std::map<std::string, bool> plugins{};
    bool pausesOnFault = false;
};

struct Checkpoint {
    /// The frames that had run.
    std::uint64_t frame = 0;
    /// The state: as a copy in a history, and otherwise as a snapshot.
    std::shared_ptr<const WorldCopy> copy{};
    Snapshot snapshot{};
    /// Null in a recording.
    std::shared_ptr<const BuildSet> buildSet{};
    /// Set if frames and inputs alone did not lead to this state, so that a replay has to restore
    /// it.
    std::optional<RunSettings> jump{};
};

struct HistoryEvent {
    bool isFrame() const { return input.empty(); }

    double dt = 0;
    /// The input that a Journal was given, as a packed Value.
    std::string input{};
};

/// What followed one checkpoint. The same plugins ran all of it.
struct HistorySegment {
    std::uint64_t lastFrame() const { return start->frame + frames; }

    std::shared_ptr<Checkpoint> start;
    std::vector<HistoryEvent> events{};
    std::uint64_t frames = 0;
    /// The state that the events led to, under the same builds. Null while the segment goes on, and
    /// if that state could not be copied.
    std::shared_ptr<Checkpoint> end{};
    /// For a segment of the future: how many of its events the World has already been through.
    std::size_t done = 0;
    /// It began for the sake of a rewind, and joins the previous segment once none is near.
    bool isTemporary = false;
    /// Input came between the previous frame and `start`, so a rollback cannot begin at `start`.
    bool followsInput = false;
    /// What it takes beside the pieces of its checkpoints.
    std::size_t bytes = 0;
};

/// A moment of the past: after the first `done` events of a segment.
struct HistoryPlace {
    std::size_t segment = 0;
    std::size_t done = 0;
    std::uint64_t frame = 0;
};

/// Whether a moment between two frames lies before or after the input that came between them.
enum class InputOfFrame { undone, kept };

/// The segments that led to the present, and the future: the segments that a rewind has undone.
class Timeline {
public:
    /// For how many frames a temporary checkpoint is kept.
    static constexpr std::uint64_t temporaryReach = 32;

    /// `piecesBytes()` gives the memory of the pieces of all checkpoints.
    explicit Timeline(std::function<std::size_t()> piecesBytes)
        : piecesBytes_(std::move(piecesBytes)) {}

    void setLimits(const HistoryOptions& options);
    const HistoryOptions& limits() const { return limits_; }

    const std::deque<HistorySegment>& past() const { return past_; }
    const std::deque<HistorySegment>& future() const { return future_; }
    /// The first segment of the future. Null if there is none.
    HistorySegment* next() { return future_.empty() ? nullptr : &future_.front(); }
    bool hasFuture() const { return !future_.empty(); }
    /// `now` is the World's frame.
    HistoryStatus status(std::uint64_t now) const;

    /// The frames that have run since the latest checkpoint that is not temporary.
    std::uint64_t framesSinceCheckpoint() const;

    /// Each forgets the oldest segments, as far as the limits demand.
    void begin(std::shared_ptr<Checkpoint> checkpoint);
    void beginTemporary(std::shared_ptr<Checkpoint> checkpoint);
    void add(HistoryEvent event);
    /// Gives the latest segment its end, ahead of a reload.
    void close(std::shared_ptr<Checkpoint> end) { past_.back().end = std::move(end); }

    /// The moment after `frame`, which must be in the past. Nothing if the input is to be undone,
    /// and the oldest checkpoint has that input in it.
    std::optional<HistoryPlace> locate(std::uint64_t frame, InputOfFrame input) const;
    /// Moves everything after that place to the future. If there was no future, `present` becomes
    /// its last checkpoint, unless `present` is null.
    void split(const HistoryPlace& place, std::shared_ptr<Checkpoint> present);
    /// Forgets everything after that place.
    void cut(const HistoryPlace& place);

    void finishNext();
    /// For a recording, which does not count against the memory budget.
    void setFuture(std::deque<HistorySegment> future);
    void dropFuture() {
        future_.clear();
        futureBytes_ = 0;
    }
    void forgetPast();
    void clear();

private:
    void undo(const HistorySegment& segment, std::size_t done);
    void joinToPrevious(std::size_t segment);
    std::size_t bytes() const { return pastBytes_ + futureBytes_ + piecesBytes_(); }
    void trim();

    std::function<std::size_t()> piecesBytes_;
    HistoryOptions limits_{.frames = 0};
    std::deque<HistorySegment> past_;
    std::deque<HistorySegment> future_;
    std::size_t pastBytes_ = 0;
    std::size_t futureBytes_ = 0;
    /// Whether input has come since the latest frame.
    bool hasInput_ = false;
};

}  // namespace graft::host
