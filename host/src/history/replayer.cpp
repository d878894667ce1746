#include "history/replayer.hpp"

#include "base/reports.hpp"
#include "history/history.hpp"
#include "os/overwrite.hpp"
#include "save/framing.hpp"
#include "scene/absent_names.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {

void Replayer::reset() {
    firstRun_.reset();
    previous_.reset();
    difference_.reset();
    equalAt_ = world_->frame();
    entered_ = true;
    hasNoFirstRun_ = false;
    edited_ = false;
}

void Replayer::beforeFrame() {
    if (replaying_ == 0 && timeline_->hasFuture()) {
        timeline_->setFuture({});
        reset();
    }
}

Status Replayer::checkRewindRange(std::uint64_t frames) const {
    const std::uint64_t now = world_->frame();
    const std::uint64_t oldest = timeline_->status(now).oldest;
    if (timeline_->limits().frames == 0) {
        return failure(
            GRAFT_ERROR_WRONG_PHASE,
            "no history is kept; ask for it with --history FRAMES or World::keepHistory");
    }
    return frames <= now - oldest ? Status()
                                  : failure(GRAFT_ERROR_OVER_LIMIT, "cannot go back ", frames,
                                            " frames: this is frame ", now,
                                            ", and the history begins at frame ", oldest);
}

Result<Rewound> Replayer::rewind(std::uint64_t frames, Loss loss) {
    history_->beforeInput();
    if (const Status status = checkRewindRange(frames); !status || frames == 0) {
        return status ? Result<Rewound>(Rewound{world_->frame()}) : status.error();
    }
    Rewound rewound{world_->frame() - frames};
    // The World can go back even if its present cannot be captured. That may be the reason to
    // rewind.
    Result<std::shared_ptr<Checkpoint>> present =
        timeline_->hasFuture() ? Error() : history_->present();
    history_->detach();
    const auto [segment, done] = timeline_->locate(rewound.frame);
    const Status status = goBack(*segment, done, loss, rewound);
    if (status) {
        timeline_->split(rewound.frame, present ? std::move(*present) : nullptr);
        reset();
    }
    history_->attach(static_cast<bool>(status));
    return status ? Result<Rewound>(rewound) : status.error();
}

Status Replayer::goBack(const HistorySegment& segment, std::size_t done, Loss loss,
                        Rewound& rewound) {
    rewound.replayed = rewound.frame - segment.start->frame;
    rewound.codeChanged = !segment.start->buildSet->hasSameCode(plugins_->buildSet());
    // A build that has crashed may hold a lock, so it must not play those frames again.
    const std::vector<std::string> crashed =
        done != 0 ? crashedSince(segment) : std::vector<std::string>();
    const std::shared_ptr<ReplayWorld> then = (rewound.codeChanged || !crashed.empty()) && done != 0
                                                  ? repeatFirstRun(segment, done)
                                                  : nullptr;
    const Result<Checkpoint> exact = then ? then->capture(Padding::kept, {}) : Error();
    for (const std::string& plugin : crashed) {
        if (Status status = exact ? Status() : reloadCrashed(plugin); !status) {
            return status;
        }
    }
    const Report report = world_->restore(exact ? *exact : *segment.start, loss);
    if (!report) {
        return report.refusals.front();
    }
    if (!exact) {
        rewound.approximate =
            done != 0 && (rewound.codeChanged || segment.start->buildSet->isInexact);
        replaySegmentStart(segment, done);
    }
    return {};
}

std::vector<std::string> Replayer::crashedSince(const HistorySegment& segment) const {
    std::vector<std::string> names;
    for (const BuildSet::Plugin& plugin : plugins_->buildSet().plugins) {
        if (plugins_->findBuild(plugin.name)->crashed && plugin.suspended &&
            plugin.hasPrivateCopy && !segment.start->buildSet->isSuspended(plugin.name)) {
            names.push_back(plugin.name);
        }
    }
    return names;
}

Status Replayer::reloadCrashed(const std::string& plugin) {
    const std::optional<Fault> fault = plugins_->findBuild(plugin)->fault;
    const Report report = plugins_->resume(plugin);
    Build& build = *plugins_->findBuild(plugin);
    build.setSuspended(true);
    build.fault = fault;
    return firstRefusalOf(report);
}

// For these events, each plugin is running or suspended as it was at the segment's start.
void Replayer::replaySegmentStart(const HistorySegment& segment, std::size_t done) {
    std::vector<Build*> swapped;
    for (const BuildSet::Plugin& plugin : plugins_->buildSet().plugins) {
        if (done != 0 && plugin.suspended != segment.start->buildSet->isSuspended(plugin.name)) {
            swapped.push_back(plugins_->findBuild(plugin.name));
        }
    }
    const auto swap = [&](bool suspended) {
        for (Build* build : swapped) {
            if (segment.start->buildSet->isSuspended(build->name()) == suspended) {
                build->setSuspended(!build->isSuspended());
            }
        }
    };
    swap(false);
    world_->activatePlugins(nullptr);
    swap(true);
    for (const HistoryEvent& event : std::span(segment.events).first(done)) {
        // A fault has been logged. Anything else that fails now also failed in the first run.
        (void)world_->play(event);
    }
    for (Build* build : swapped) {
        build->setSuspended(!segment.start->buildSet->isSuspended(build->name()));
        if (!build->isSuspended()) {
            // Its observers have missed those frames.
            world_->activatePlugins(build);
        }
    }
}

Report Replayer::openRecording(const std::filesystem::path& file, Loss loss,
                               const PluginSource& source) {
    const Result<std::string> bytes = readLastWhole(file, mostBinaryBytes);
    Result<Recording> recording = bytes ? readRecording(*bytes) : bytes.error();
    if (!recording) {
        return refusedFor(within(recording.error(), bytes ? concat(utf8Of(file), ": ") : ""));
    }
    const RunSettings settings = recording->segments.front().start->jump.value_or(RunSettings());
    for (const auto& [name, wasRunning] : settings.plugins) {
        source.loadStandard({name});
        if (loss == Loss::refuse && plugins_->findBuild(name) == nullptr) {
            return refusedFor(failure(GRAFT_ERROR_UNKNOWN_PLUGIN, utf8Of(file),
                                      " was recorded with the plugin ", name,
                                      ", which is not loaded"));
        }
    }
    history_->detach();
    Report report =
        world_->restore({recording->segments.front().start->bytes, utf8Of(file), true}, loss);
    if (report) {
        history_->startOver(absolutePathOf(file));
        timeline_->setFuture(std::move(recording->segments));
        loss_ = loss;
    }
    history_->attach(static_cast<bool>(report));
    if (report && recording->cutShort) {
        warn(utf8Of(file), " was not finished; it ends at frame ", timeline_->status(0).newest);
    }
    if (report) {
        applySettings(settings);
        (void)replay(0);  // Its failures are logged.
    }
    return report;
}

Result<Replayed> Replayer::replay(std::uint64_t frames) {
    if (!timeline_->hasFuture()) {
        return failure(GRAFT_ERROR_WRONG_PHASE, "there is nothing to replay; rewind first");
    }
    history_->beforeInput();
    const ScopedCount replaying(replaying_);
    Status status;
    // A replay always stops just before a frame, also after a fault.
    for (HistorySegment* segment = nullptr; (segment = timeline_->next()) != nullptr;) {
        if (!std::exchange(entered_, true)) {
            if (const Status entered = enter(*segment); !entered) {
                entered_ = false;
                return entered.error();
            }
        } else if (segment->done == segment->events.size()) {
            previous_ = segment->frames != 0 || !previous_ ? segment->start : previous_;
            timeline_->finishNext();
            entered_ = false;
        } else if (segment->events[segment->done].isFrame() && (frames == 0 || !status)) {
            break;
        } else {
            startFirstRun(*segment);
            const HistoryEvent event = segment->events[segment->done++];
            frames -= event.isFrame() ? 1U : 0U;
            const Status played = playNext(event);
            status = status ? played : status;
        }
    }
    if (!timeline_->hasFuture()) {
        firstRun_.reset();
        previous_.reset();
    }
    return status ? Result<Replayed>(Replayed{world_->frame(), difference_}) : status.error();
}

Status Replayer::enter(const HistorySegment& segment) {
    hasNoFirstRun_ = false;
    if (firstRun_ && (segment.done != 0 || firstRunBuilds_.lock() != segment.start->buildSet)) {
        firstRun_.reset();
    }
    if (!segment.start->jump) {
        if (segment.done == 0) {
            compare(*segment.start,
                    !previous_->buildSet || previous_->buildSet != segment.start->buildSet
                        ? previous_.get()
                        : nullptr);
        }
        return {};
    }
    history_->detach();
    const Report report = world_->restore(*segment.start, loss_);
    history_->attach(static_cast<bool>(report));
    if (report) {
        timeline_->forgetPast();
        applySettings(*segment.start->jump);
        equalAt_ = world_->frame();
    }
    return firstRefusalOf(report);
}

void Replayer::applySettings(const RunSettings& settings) const {
    const auto warnThatIt = [&](const auto&... parts) {
        warn("at frame ", world_->frame(), " the recording ", parts...,
             ", so the replay may differ");
    };
    for (const BuildSet::Plugin& plugin : plugins_->buildSet().plugins) {
        if (!settings.plugins.contains(plugin.name)) {
            warnThatIt("did not have the plugin ", plugin.name);
        }
    }
    for (const auto& [name, wasRunning] : settings.plugins) {
        const Build* const build = plugins_->findBuild(name);
        if (build == nullptr) {
            warnThatIt("had the plugin ", name, ", which is not loaded");
        } else if (wasRunning && build->isSuspended()) {
            if (const Report report = plugins_->resume(name); !report) {
                warnThatIt("ran the plugin ", name, ", but ", report.refusals.front().message);
            }
        }
    }
    if (settings.pausesOnFault != (environment_->faults.policy() == FaultPolicy::pause)) {
        warnThatIt(settings.pausesOnFault ? "paused" : "did not pause",
                   " on a fault, unlike this run");
    }
}

std::shared_ptr<ReplayWorld> Replayer::repeatFirstRun(const HistorySegment& segment,
                                                      std::size_t done) const {
    const std::shared_ptr<const BuildSet>& builds = segment.start->buildSet;
    std::shared_ptr<ReplayWorld> world =
        builds && builds->canRunTwice ? world_->restoreBeside(*segment.start) : nullptr;
    for (std::size_t i = 0; world && i < done; ++i) {
        (void)world->play(segment.events[i]);  // What fails now failed in the first run too.
    }
    return world;
}

// With the same plugins and input, a second World would find no more than the checkpoints do.
void Replayer::startFirstRun(const HistorySegment& segment) {
    const BuildSet* then = segment.start->buildSet.get();
    if (firstRun_ || hasNoFirstRun_ || difference_ || then == nullptr) {
        return;
    }
    const BuildSet now = plugins_->buildSet();
    const auto isAsThen = [&](const BuildSet::Plugin& plugin) {
        return plugin.suspended == then->isSuspended(plugin.name);
    };
    if (edited_ || !then->hasSameCode(now) || !std::ranges::all_of(now.plugins, isAsThen)) {
        firstRun_ = repeatFirstRun(segment, segment.done);
        firstRunBuilds_ = segment.start->buildSet;
        hasNoFirstRun_ = !firstRun_;
    }
}

Status Replayer::playNext(const HistoryEvent& event) {
    Status status = event.isFrame() ? history_->step(event.dt) : world_->play(event);
    if (!status && !event.isFrame() && !mayHaveChanged(status.error().code)) {
        warn("an input after frame ", world_->frame(),
             " could not be repeated: ", status.error().message);
    }
    if (firstRun_) {
        (void)firstRun_->play(event);
        if (const Result<Checkpoint> first =
                event.isFrame() ? firstRun_->capture(Padding::kept, {}) : Error()) {
            compare(*first);
        }
    }
    if (event.isFrame()) {
        world_->afterFrame();
    }
    return event.isFrame() ? status : Status();
}

void Replayer::compare(const Checkpoint& first, const Checkpoint* basis) {
    if (difference_) {
        return;
    }
    const Result<std::optional<Difference>> found = world_->compareWith(first, basis);
    if (!found) {
        warn("cannot compare with the first run: ", found.error().message);
    } else if (difference_ = *found; difference_) {
        difference_->equalAt = std::min(equalAt_, difference_->equalAt);
        firstRun_.reset();
        warn("the replay differs in ", summarise(*difference_));
    } else {
        equalAt_ = world_->frame();
    }
}

}  // namespace graft::host
