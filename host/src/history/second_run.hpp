#pragma once

#include "history/replay_target.hpp"

namespace graft::host {

/// The second World in which questions about the past are answered. It is kept from one segment to
/// the next for as long as the builds stay the same.
class SecondRun {
public:
    explicit SecondRun(const ReplayWorld& first) : first_(&first) {}

    /// Puts the World at that checkpoint, under the builds that ran `segment`.
    Status goTo(const HistorySegment& segment, const Checkpoint& checkpoint);
    Status begin(const HistorySegment& segment) { return goTo(segment, *segment.start); }
    /// A failure is one that the first run had too. `profiler` may be null.
    void play(const HistoryEvent& event, Profiler* profiler = nullptr);

    /// Whether a plugin has faulted since `goTo`.
    bool hasFaulted() const { return !builds_; }
    /// After `goTo` has succeeded.
    ReplayWorld& world() const { return *world_; }

private:
    const ReplayWorld* first_;
    std::shared_ptr<ReplayWorld> world_;
    /// Null once a fault has suspended one of them.
    std::shared_ptr<const BuildSet> builds_;
    /// The checkpoint that the World is at, if it has played nothing since.
    const Checkpoint* at_ = nullptr;
};

}  // namespace graft::host
