#include "history/rewinder.hpp"

#include "base/reports.hpp"
#include "base/scope_exit.hpp"
#include "history/history.hpp"

namespace graft::host {
namespace {

/// Empty if the World has come to `end`, or if that cannot be told.
std::string detourIfDiffers(ReplayWorld& world, const Checkpoint& end) {
    const Result<std::optional<Difference>> found = world.compareWith(end, nullptr);
    return found && *found
               ? concat("a second run of those frames gave another game, in ", summarise(**found),
                        "; `graft-sandbox verify` finds state that the World does not hold")
               : "";
}

}  // namespace

void playAgain(ReplayWorld& world, std::span<const HistoryEvent> events) {
    for (const HistoryEvent& event : events) {
        (void)world.play(event);
    }
}

Result<Rewound> Rewinder::rewind(std::uint64_t frames, Loss loss) {
    Trip trip{InputOfFrame::kept, loss};
    return goBack(frames, trip);
}

Result<Rewound> Rewinder::rollBack(std::uint64_t frames) {
    Trip trip{InputOfFrame::undone, Loss::refuse};
    return goBack(frames, trip);
}

Result<Rewound> Rewinder::goBack(std::uint64_t frames, Trip& trip) {
    history_->beforeInput();
    const std::uint64_t now = world_->frame();
    const std::uint64_t oldest = timeline_->status(now).oldest;
    if (const Status kept = history_->checkKept(); !kept || frames > now - oldest) {
        return kept ? failure(GRAFT_ERROR_OVER_LIMIT, "cannot go back ", frames,
                              " frames: this is frame ", now, ", and the history begins at frame ",
                              oldest)
                    : kept.error();
    }
    if (frames == 0) {
        return Rewound{now};
    }
    const std::optional<HistoryPlace> place = timeline_->locate(now - frames, trip.input);
    if (!place) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "cannot roll back to frame ", oldest,
                       ": the history begins after the input that followed that frame");
    }
    trip.place = *place;
    // A present that cannot be copied may be the very reason to rewind. A rollback has to be able
    // to return to it.
    if (Result<std::shared_ptr<Checkpoint>> present = history_->present()) {
        trip.present = std::move(*present);
    } else if (trip.input == InputOfFrame::undone) {
        return present.error();
    }
    history_->detach();
    world_->setReplaying(Replaying::no);
    Status status = reach(trip);
    if (status && !trip.result.detour.empty()) {
        status =
            trip.input == InputOfFrame::kept ? goToNearestCheckpoint(trip) : refuseDetour(trip);
    }
    if (status) {
        noteArrival(trip, now);
    } else if (trip.hasLeftPresent) {
        history_->startOver();
    }
    history_->catchUpTo(status && trip.input == InputOfFrame::kept ? 0 : now);
    history_->attach(status || trip.hasLeftPresent);
    trip.result.frame = trip.place.frame;
    return status ? Result<Rewound>(std::move(trip.result)) : status.error();
}

void Rewinder::noteArrival(Trip& trip, std::uint64_t from) {
    if (trip.input == InputOfFrame::undone) {
        timeline_->dropFuture();
        timeline_->cut(trip.place);
    } else {
        timeline_->split(trip.place, trip.present);
    }
    if (trip.arrival) {
        timeline_->beginTemporary(std::move(trip.arrival));
    }
    history_->replayer().reset();
    // A game that goes back at a steady pace is expected to go on so.
    const std::uint64_t previous = std::exchange(lastTripFrom_, from);
    const bool isSteady = previous < from && std::max(from - previous, from - trip.place.frame) <=
                                                 Timeline::temporaryReach;
    expected_ = isSteady ? std::optional(std::pair(trip.place.frame + from - previous, trip.input))
                         : std::nullopt;
}

Status Rewinder::restore(Trip& trip, const Checkpoint& checkpoint) {
    const Report report =
        world_->restore(checkpoint, trip.loss, trip.hasLeftPresent ? nullptr : trip.present.get());
    trip.hasLeftPresent = trip.hasLeftPresent || report;
    trip.result.approximate = trip.result.approximate || report.approximate;
    return firstRefusalOf(report);
}

Status Rewinder::reach(Trip& trip) {
    const HistorySegment& segment = segmentOf(trip);
    const BuildSet& then = *segment.start->buildSet;
    const bool isRunning = &then == history_->buildSet().get();
    trip.result.codeChanged = !isRunning && !then.hasSameCode(*history_->buildSet());
    trip.result.replayed = trip.place.frame - segment.start->frame;
    if (trip.place.done == 0) {
        return restore(trip, *segment.start);
    }
    if (then.isInexact && trip.result.replayed != 0) {
        trip.result.detour = "a plugin is inexact, so a second run would not be the same";
        return {};
    }
    // A build that has crashed may hold a lock, so it must not play those frames again.
    const std::vector<std::string> crashed =
        isRunning ? std::vector<std::string>() : crashedSince(segment);
    if (trip.result.codeChanged || (!crashed.empty() && then.canRunTwice)) {
        return reachBeside(trip);
    }
    for (const std::string& plugin : crashed) {
        if (Status status = reloadCrashed(plugin); !status) {
            return status;
        }
    }
    return reachHere(trip);
}

const Checkpoint* Rewinder::knownEndOf(const Trip& trip) const {
    const HistorySegment& segment = segmentOf(trip);
    const Checkpoint* const end = segment.end                             ? segment.end.get()
                                  : &segment == &timeline_->past().back() ? trip.present.get()
                                                                          : nullptr;
    return end != nullptr && end->buildSet->isSuspendedLike(*segment.start->buildSet) ? end
                                                                                      : nullptr;
}

Status Rewinder::reachBeside(Trip& trip) {
    const HistorySegment& segment = segmentOf(trip);
    Result<Checkpoint> there = Error();
    {
        const Result<std::shared_ptr<ReplayWorld>> second =
            world_->restoreBeside(*segment.start, segment.start->buildSet);
        if (second) {
            playAgain(**second, std::span(segment.events).first(trip.place.done));
        }
        there = second ? (*second)->snapshot() : second.error();
        if (const Checkpoint* const end = there ? knownEndOf(trip) : nullptr) {
            playAgain(**second, std::span(segment.events).subspan(trip.place.done));
            trip.result.detour = detourIfDiffers(**second, *end);
            if (trip.result.detour.empty() &&
                (*second)->restore(*segment.start, trip.loss, nullptr)) {
                playAgain(**second, std::span(segment.events).first(trip.place.done));
                trip.result.detour = detourIfDiffers(**second, *there);
            }
        }
    }
    if (!there) {
        trip.result.detour = there.error().message;
    }
    // The second World has ended by now, so a linked engine last hears of this World.
    return trip.result.detour.empty() ? restore(trip, *there) : Status();
}

Status Rewinder::reachHere(Trip& trip) {
    const HistorySegment& segment = segmentOf(trip);
    if (Status status = restore(trip, *segment.start); !status) {
        return status;
    }
    const std::span<const HistoryEvent> events = std::span(segment.events).first(trip.place.done);
    const BuildSet& then = *segment.start->buildSet;
    if (&then != history_->buildSet().get() && !plugins_->buildSet().isSuspendedLike(then)) {
        playAsThen(then, events);
        return {};
    }
    playSilently(events);
    // A static or the wall clock makes a second run go another way, which shows at its end.
    const Checkpoint* const end = trip.result.replayed != 0 ? knownEndOf(trip) : nullptr;
    if (end == nullptr) {
        return {};
    }
    Result<std::shared_ptr<Checkpoint>> arrival = history_->present();
    if (!arrival) {
        trip.result.detour = arrival.error().message;
        return {};
    }
    playSilently(std::span(segment.events).subspan(trip.place.done));
    trip.result.detour = detourIfDiffers(*world_, *end);
    if (!trip.result.detour.empty()) {
        return {};
    }
    // Its effect may also be gone by the end. A third run then differs from the second.
    if (Status status = restore(trip, *segment.start); !status) {
        return status;
    }
    playSilently(events);
    trip.result.detour = detourIfDiffers(*world_, **arrival);
    if (trip.result.detour.empty() && &then == history_->buildSet().get() &&
        segment.start->copy->links == (*arrival)->copy->links) {
        trip.arrival = *arrival;
    }
    return {};
}

// An earlier checkpoint is of no use to a rollback: it would discard input that the caller may no
// longer have.
Status Rewinder::refuseDetour(Trip& trip) {
    if (trip.hasLeftPresent) {
        if (Status status = restore(trip, *trip.present); !status) {
            return status;
        }
        trip.hasLeftPresent = false;
    }
    return failure(GRAFT_ERROR_UNSUPPORTED, "cannot roll back to frame ", trip.place.frame, ": ",
                   trip.result.detour);
}

Status Rewinder::goToNearestCheckpoint(Trip& trip) {
    const std::deque<HistorySegment>& past = timeline_->past();
    const std::uint64_t asked = trip.place.frame;
    const std::uint64_t now = past.back().lastFrame();
    std::size_t nearest = trip.place.segment;
    if (nearest + 1 < past.size() && past[nearest + 1].start->frame < now &&
        past[nearest + 1].start->frame - asked < asked - past[nearest].start->frame) {
        ++nearest;
    }
    const Checkpoint& checkpoint = *past[nearest].start;
    trip.place = {nearest, 0, checkpoint.frame};
    trip.result.replayed = 0;
    trip.result.codeChanged = !checkpoint.buildSet->hasSameCode(*history_->buildSet());
    trip.result.detour =
        concat("frame ", asked, " cannot be reached, so this is the checkpoint of frame ",
               checkpoint.frame, ": ", trip.result.detour);
    return restore(trip, checkpoint);
}

std::vector<std::string> Rewinder::crashedSince(const HistorySegment& segment) const {
    std::vector<std::string> names;
    for (const BuildSet::Plugin& plugin : history_->buildSet()->plugins) {
        if (plugins_->findBuild(plugin.name)->crashed && plugin.suspended &&
            plugin.hasPrivateCopy && !segment.start->buildSet->isSuspended(plugin.name)) {
            names.push_back(plugin.name);
        }
    }
    return names;
}

Status Rewinder::reloadCrashed(const std::string& plugin) {
    const std::optional<Fault> fault = plugins_->findBuild(plugin)->fault;
    const Report report = plugins_->resume(plugin);
    Build& build = *plugins_->findBuild(plugin);
    build.setSuspended(true);
    build.fault = fault;
    return firstRefusalOf(report);
}

void Rewinder::playSilently(std::span<const HistoryEvent> events) {
    world_->setReplaying(Replaying::silently);
    const ScopeExit end([&] { world_->setReplaying(Replaying::no); });
    playAgain(*world_, events);
}

void Rewinder::playAsThen(const BuildSet& then, std::span<const HistoryEvent> events) {
    std::vector<Build*> swapped;
    for (const BuildSet::Plugin& plugin : plugins_->buildSet().plugins) {
        if (plugin.suspended != then.isSuspended(plugin.name)) {
            swapped.push_back(plugins_->findBuild(plugin.name));
        }
    }
    const auto swap = [&](bool suspended) {
        for (Build* build : swapped) {
            if (then.isSuspended(build->name()) == suspended) {
                build->setSuspended(!build->isSuspended());
            }
        }
    };
    swap(false);
    world_->activatePlugins(nullptr);
    swap(true);
    playSilently(events);
    for (Build* build : swapped) {
        build->setSuspended(!then.isSuspended(build->name()));
        if (!build->isSuspended()) {
            // Its observers have missed those frames.
            world_->activatePlugins(build);
        }
    }
}

}  // namespace graft::host
