// A run as data: checkpoints, and all that came from outside between them.
#pragma once

#include "history/build_set.hpp"
#include "lifecycle/scenes.hpp"

#include <graft/host/history.hpp>

#include <deque>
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
    /// A snapshot's content.
    std::string bytes{};
    /// Only what a snapshot leaves out of the scenes: their texts, unknown fields and files.
    std::map<Scenes::SceneId, Scenes::Scene> scenes{};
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
    std::shared_ptr<Checkpoint> start;
    std::vector<HistoryEvent> events{};
    std::uint64_t frames = 0;
    /// For a segment of the future: how many of its events the World has already been through.
    std::size_t done = 0;
};

/// The segments that led to the present, and the future: the segments that a rewind has undone.
class Timeline {
public:
    void setLimits(const HistoryOptions& options);
    const HistoryOptions& limits() const { return limits_; }

    const std::deque<HistorySegment>& past() const { return past_; }
    /// The first segment of the future. Null if there is none.
    HistorySegment* next() { return future_.empty() ? nullptr : &future_.front(); }
    bool hasFuture() const { return !future_.empty(); }
    /// `now` is the World's frame.
    HistoryStatus status(std::uint64_t now) const;

    /// The buffer of a forgotten checkpoint, for the next checkpoint to reuse.
    std::string takeSpare() { return std::exchange(spare_, {}); }
    /// Each forgets the oldest segments, as far as the limits demand.
    void begin(std::shared_ptr<Checkpoint> checkpoint);
    void add(HistoryEvent event);

    /// The segment in which the frame after `frame` ran, and how many of its events came before
    /// that frame. `frame` must be in the past.
    std::pair<const HistorySegment*, std::size_t> locate(std::uint64_t frame) const;
    /// Moves everything after `frame` to the future. If there was no future, `present` becomes its
    /// last checkpoint, unless `present` is null.
    void split(std::uint64_t frame, std::shared_ptr<Checkpoint> present);

    void finishNext();
    /// For a recording, which does not count against the memory budget.
    void setFuture(std::deque<HistorySegment> future);
    void forgetPast();
    void clear();

private:
    void undo(const HistorySegment& segment, std::size_t done);
    void recount();
    void trim();

    HistoryOptions limits_{.frames = 0};
    std::deque<HistorySegment> past_;
    std::deque<HistorySegment> future_;
    std::size_t pastBytes_ = 0;
    std::size_t futureBytes_ = 0;
    std::string spare_;
};

}  // namespace graft::host
