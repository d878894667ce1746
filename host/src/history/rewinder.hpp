#pragma once

#include "history/replay_target.hpp"

namespace graft::host {

class History;

/// Takes a World back to a frame of its past, and only to a state that it really had.
class Rewinder {
public:
    Rewinder(History& history, Timeline& timeline, ReplayWorld& world, ReplayPlugins& plugins)
        : history_(&history), timeline_(&timeline), world_(&world), plugins_(&plugins) {}

    /// World documents both.
    Result<Rewound> rewind(std::uint64_t frames, Loss loss);
    Result<Rewound> rollBack(std::uint64_t frames);

    /// Whether the next request is likely to ask for that moment. A checkpoint there spares it a
    /// second run, and the check of that run.
    bool expects(std::uint64_t frame, InputOfFrame input) const {
        return expected_ == std::pair(frame, input);
    }

private:
    /// One request.
    struct Trip {
        InputOfFrame input;
        Loss loss;
        HistoryPlace place{};
        /// The World as it was when the request came, if it could be copied.
        std::shared_ptr<Checkpoint> present{};
        bool hasLeftPresent = false;
        /// The World at `place`, if that is to become a checkpoint.
        std::shared_ptr<Checkpoint> arrival{};
        Rewound result{};
    };

    Result<Rewound> goBack(std::uint64_t frames, Trip& trip);
    void noteArrival(Trip& trip, std::uint64_t from);
    /// These set the result's `detour` if the place cannot be reached.
    Status reach(Trip& trip);
    Status reachBeside(Trip& trip);
    Status reachHere(Trip& trip);
    Status refuseDetour(Trip& trip);
    Status goToNearestCheckpoint(Trip& trip);
    Status restore(Trip& trip, const Checkpoint& checkpoint);

    const HistorySegment& segmentOf(const Trip& trip) const {
        return timeline_->past()[trip.place.segment];
    }
    /// What a second run of the segment has to lead to. Null if that is unknown, or if the run
    /// would repeat a fault.
    const Checkpoint* knownEndOf(const Trip& trip) const;
    /// The plugins that ran in the segment, have crashed since, and have a private copy.
    std::vector<std::string> crashedSince(const HistorySegment& segment) const;
    /// Replaces such a plugin by a fresh copy, which stays suspended.
    Status reloadCrashed(const std::string& plugin);
    /// Plays with each plugin running or suspended as it was at the segment's start.
    void playAsThen(const BuildSet& then, std::span<const HistoryEvent> events);
    void playSilently(std::span<const HistoryEvent> events);

    History* history_;
    Timeline* timeline_;
    ReplayWorld* world_;
    ReplayPlugins* plugins_;
    std::optional<std::pair<std::uint64_t, InputOfFrame>> expected_;
    std::uint64_t lastTripFrom_ = 0;
};

/// Plays events whose failures are known from the first run.
void playAgain(ReplayWorld& world, std::span<const HistoryEvent> events);

}  // namespace graft::host
