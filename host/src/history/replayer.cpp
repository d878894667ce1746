#include "history/replayer.hpp"

#include "base/reports.hpp"
#include "base/scope_exit.hpp"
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
        timeline_->dropFuture();
        reset();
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
    Report report = world_->restore(
        {recording->segments.front().start->snapshot.bytes, utf8Of(file), true}, loss);
    if (report) {
        history_->startOver(absolutePathOf(file));
        timeline_->setFuture(std::move(recording->segments));
        loss_ = loss;
        source_ = &source;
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
    world_->setReplaying(Replaying::yes);
    const Status status = [&] {
        const ScopeExit end([&] { history_->catchUpTo(0); });
        return playUpTo(frames);
    }();
    if (!timeline_->hasFuture()) {
        firstRun_.reset();
        previous_.reset();
    }
    return status ? Result<Replayed>(Replayed{world_->frame(), difference_}) : status.error();
}

Status Replayer::playUpTo(std::uint64_t frames) {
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
    return status;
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
    // A scene that came later may have brought standard plugins.
    for (const auto& [name, wasRunning] : segment.start->jump->plugins) {
        if (source_ != nullptr && plugins_->findBuild(name) == nullptr) {
            source_->loadStandard({name});
        }
    }
    history_->detach();
    const Report report = world_->restore(*segment.start, loss_, nullptr);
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

// With the same plugins and input, a second World would find no more than the checkpoints do. A
// linked plugin has one set of statics, which two Worlds that take turns could muddle.
void Replayer::startFirstRun(const HistorySegment& segment) {
    const std::shared_ptr<const BuildSet>& then = segment.start->buildSet;
    const BuildSet* const now = history_->buildSet().get();
    if (firstRun_ || hasNoFirstRun_ || difference_ || !then ||
        (!edited_ &&
         (then.get() == now || (then->hasSameCode(*now) && now->isSuspendedLike(*then))))) {
        return;
    }
    if (then->canRunTwice && !then->isInexact && !then->hasLinked()) {
        if (Result<std::shared_ptr<ReplayWorld>> second =
                world_->restoreBeside(*segment.start, then)) {
            firstRun_ = std::move(*second);
            playAgain(*firstRun_, std::span(segment.events).first(segment.done));
        }
    }
    firstRunBuilds_ = then;
    hasNoFirstRun_ = !firstRun_;
}

Status Replayer::playNext(const HistoryEvent& event) {
    Status status = event.isFrame() ? history_->step(event.dt) : world_->play(event);
    if (!status && !event.isFrame() && !mayHaveChanged(status.error().code)) {
        warn("an input after frame ", world_->frame(),
             " could not be repeated: ", status.error().message);
    }
    if (firstRun_) {
        (void)firstRun_->play(event);
        if (const Result<Checkpoint> first = event.isFrame() ? firstRun_->snapshot() : Error()) {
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
