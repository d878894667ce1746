#include "runtime/replayer.hpp"

#include "persist/framing.hpp"
#include "runtime/history.hpp"
#include "runtime/world_inputs.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {

Timeline& Replayer::timeline() const {
    return home_->history().timeline();
}

void Replayer::reset() {
    understudy_.reset();
    previous_.reset();
    difference_.reset();
    equalAt_ = home_->world().clock().frame();
    entered_ = true;
    alone_ = false;
    edited_ = false;
}

void Replayer::beforeFrame() {
    if (replaying_ == 0 && timeline().hasFuture()) {
        timeline().setFuture({});
        reset();
    }
}

Status Replayer::checkReach(std::uint64_t frames) const {
    const std::uint64_t now = home_->world().clock().frame();
    const std::uint64_t oldest = timeline().status(now).oldest;
    if (timeline().limits().frames == 0) {
        return failure(
            GRAFT_ERROR_WRONG_PHASE,
            "no history is kept; ask for it with --history FRAMES or World::keepHistory");
    }
    return frames <= now - oldest ? Status()
                                  : failure(GRAFT_ERROR_OVER_LIMIT, "cannot go back ", frames,
                                            " frames: this is frame ", now,
                                            ", and the history begins at frame ", oldest);
}

Result<Rewound> Replayer::rewind(World& world, std::uint64_t frames, Loss loss) {
    History& history = home_->history();
    history.beforeInput();
    if (const Status status = checkReach(frames); !status || frames == 0) {
        return status ? Result<Rewound>(Rewound{world.frame()}) : status.error();
    }
    Rewound rewound{world.frame() - frames};
    // Without a present to compare with, the World can still go back. It may be why it has to.
    Result<std::shared_ptr<Checkpoint>> present =
        timeline().hasFuture() ? Error() : history.present();
    history.detach();
    const auto [episode, done] = timeline().locate(rewound.frame);
    const Status status = goBack(world, *episode, done, loss, rewound);
    if (status) {
        timeline().split(rewound.frame, present ? std::move(*present) : nullptr);
        reset();
    }
    history.attach(static_cast<bool>(status));
    return status ? Result<Rewound>(rewound) : status.error();
}

Status Replayer::goBack(World& world, const Episode& episode, std::size_t done, Loss loss,
                        Rewound& rewound) {
    rewound.replayed = rewound.frame - episode.start->frame;
    rewound.codeChanged = !episode.start->cast->hasSameCode(Cast(*home_->host().installation));
    // A build that has crashed may hold a lock, so it must not play those frames again.
    const std::vector<std::string> crashed =
        done != 0 ? crashedSince(episode) : std::vector<std::string>();
    const std::unique_ptr<Understudy> then = (rewound.codeChanged || !crashed.empty()) && done != 0
                                                 ? Understudy::make(home_->host(), episode, done)
                                                 : nullptr;
    const Result<Checkpoint> exact = then ? then->capture() : Error();
    for (const std::string& plugin : crashed) {
        if (Status status = exact ? Status() : renew(plugin); !status) {
            return status;
        }
    }
    const Report report = home_->restore(exact ? *exact : *episode.start, loss);
    if (!report) {
        return report.refusals.front();
    }
    if (!exact) {
        rewound.approximate = done != 0 && (rewound.codeChanged || episode.start->cast->isInexact);
        playAsThen(world, episode, done);
    }
    return {};
}

std::vector<std::string> Replayer::crashedSince(const Episode& episode) const {
    std::vector<std::string> names;
    for (const std::unique_ptr<Module>& module : home_->host().installation->modules()) {
        if (module->build().crashed && module->build().isSuspended() && module->file() != nullptr &&
            module->file()->copy && !episode.start->cast->isSuspended(module->name())) {
            names.push_back(module->name());
        }
    }
    return names;
}

Status Replayer::renew(const std::string& plugin) {
    Installation& installation = *home_->host().installation;
    const std::optional<Fault> fault = installation.find(plugin)->build().fault;
    const Report report = installation.resume(*installation.find(plugin));
    Build& build = installation.find(plugin)->build();
    build.setSuspended(true);
    build.fault = fault;
    return report ? Status() : Status(report.refusals.front());
}

// A plugin that has faulted since has to run as it did then, and one that was suspended must not.
void Replayer::playAsThen(World& world, const Episode& episode, std::size_t done) {
    Dispatcher& dispatcher = home_->world();

    std::vector<Build*> swapped;
    for (const Context* context :
         done != 0 ? dispatcher.invoker().contexts() : Residents::Contexts()) {
        if (context->build->isSuspended() !=
            episode.start->cast->isSuspended(context->build->name())) {
            swapped.push_back(context->build);
        }
    }
    const auto swap = [&](bool suspended) {
        for (Build* build : swapped) {
            if (episode.start->cast->isSuspended(build->name()) == suspended) {
                build->setSuspended(!build->isSuspended());
            }
        }
    };
    swap(false);
    dispatcher.activatePlugins();
    swap(true);
    for (const Happening& happening : std::span(episode.happenings).first(done)) {
        // A fault has been logged, and what else fails now failed then.
        (void)(happening.isFrame() ? dispatcher.step(happening.dt)
                                   : repeatInput(world, happening.input));
    }
    for (Build* build : swapped) {
        build->setSuspended(!episode.start->cast->isSuspended(build->name()));
        if (!build->isSuspended()) {
            // Its observers have missed those frames.
            dispatcher.residents().restart(*build);
            dispatcher.scheduleCatchUp();
            dispatcher.activatePlugins();
        }
    }
}

Report Replayer::openRecording(World& world, const std::filesystem::path& file, Loss loss) {
    const Result<std::string> bytes = readFile(file, mostBinaryBytes);
    Result<Recording> recording = bytes ? readRecording(*bytes) : bytes.error();
    if (!recording) {
        return refusedFor(within(recording.error(), bytes ? concat(utf8Of(file), ": ") : ""));
    }
    const Conditions conditions = recording->episodes.front().start->jump.value_or(Conditions());
    for (const auto& [name, awake] : conditions.plugins) {
        home_->host().supply({name});
        if (loss == Loss::refuse && home_->host().installation->find(name) == nullptr) {
            return refusedFor(failure(GRAFT_ERROR_UNKNOWN_PLUGIN, utf8Of(file),
                                      " was recorded with the plugin ", name,
                                      ", which is not loaded"));
        }
    }
    History& history = home_->history();
    history.detach();
    Report report =
        home_->restore({recording->episodes.front().start->bytes, utf8Of(file), true}, loss);
    if (report) {
        timeline().clear();
        for (Episode& episode : recording->episodes) {
            for (Happening& happening : episode.happenings) {
                forgetPaths(happening.input);
            }
        }
        timeline().setFuture(std::move(recording->episodes));
        reset();
        loss_ = loss;
    }
    history.attach(static_cast<bool>(report));
    if (report && recording->cutShort) {
        home_->log(LogLevel::warning, concat(utf8Of(file), " was not finished; it ends at frame ",
                                             timeline().status(0).newest));
    }
    if (report) {
        meet(conditions);
        (void)replay(world, 0);  // Its failures are logged.
    }
    return report;
}

Result<Replayed> Replayer::replay(World& world, std::uint64_t frames) {
    if (!timeline().hasFuture()) {
        return failure(GRAFT_ERROR_WRONG_PHASE, "there is nothing to replay; rewind first");
    }
    home_->history().beforeInput();
    const Raised replaying(replaying_);
    Status status;
    // After a fault it stops where a frame is about to begin, as it always does.
    for (Episode* episode = nullptr; (episode = timeline().next()) != nullptr;) {
        if (!std::exchange(entered_, true)) {
            if (const Status entered = enter(*episode); !entered) {
                entered_ = false;
                return entered.error();
            }
        } else if (episode->done == episode->happenings.size()) {
            previous_ = episode->frames != 0 || !previous_ ? episode->start : previous_;
            timeline().finishNext();
            entered_ = false;
        } else if (episode->happenings[episode->done].isFrame() && (frames == 0 || !status)) {
            break;
        } else {
            callUnderstudy(*episode);
            const Happening happening = episode->happenings[episode->done++];
            frames -= happening.isFrame() ? 1U : 0U;
            const Status played = playNext(world, happening);
            status = status ? played : status;
        }
    }
    if (!timeline().hasFuture()) {
        understudy_.reset();
        previous_.reset();
    }
    return status ? Result<Replayed>(Replayed{world.frame(), difference_}) : status.error();
}

Status Replayer::enter(const Episode& episode) {
    alone_ = false;
    if (understudy_ && (episode.done != 0 || !understudy_->suits(episode))) {
        understudy_.reset();
    }
    if (!episode.start->jump) {
        if (episode.done == 0) {
            compare(*episode.start, !previous_->cast || previous_->cast != episode.start->cast
                                        ? previous_.get()
                                        : nullptr);
        }
        return {};
    }
    home_->history().detach();
    const Report report = home_->restore(*episode.start, loss_);
    home_->history().attach(static_cast<bool>(report));
    if (report) {
        timeline().forgetPast();
        meet(*episode.start->jump);
        equalAt_ = home_->world().clock().frame();
    }
    return report ? Status() : Status(report.refusals.front());
}

void Replayer::meet(const Conditions& conditions) const {
    Installation& installation = *home_->host().installation;
    const auto warn = [&](const auto&... parts) {
        home_->log(LogLevel::warning,
                   concat("at frame ", home_->world().clock().frame(), " the recording ", parts...,
                          ", so the replay may differ"));
    };
    for (const std::unique_ptr<Module>& module : installation.modules()) {
        if (!conditions.plugins.contains(module->name())) {
            warn("did not have the plugin ", module->name());
        }
    }
    for (const auto& [name, awake] : conditions.plugins) {
        Module* const module = installation.find(name);
        if (module == nullptr) {
            warn("had the plugin ", name, ", which is not loaded");
        } else if (awake && module->build().isSuspended()) {
            if (const Report report = installation.resume(*module); !report) {
                warn("ran the plugin ", name, ", but ", report.refusals.front().message);
            }
        }
    }
    if (conditions.pausesOnFault !=
        (home_->world().environment().faults.policy() == FaultPolicy::pause)) {
        warn(conditions.pausesOnFault ? "paused" : "did not pause", " on a fault, unlike this run");
    }
}

// With the same plugins and the same input it would only find what the checkpoints find too.
void Replayer::callUnderstudy(const Episode& episode) {
    const Cast* then = episode.start->cast.get();
    if (understudy_ || alone_ || difference_ || then == nullptr) {
        return;
    }
    const Cast now(*home_->host().installation);
    const auto isAsThen = [&](const Cast::Member& member) {
        return member.suspended == then->isSuspended(member.name);
    };
    if (edited_ || !then->hasSameCode(now) || !std::ranges::all_of(now.members, isAsThen)) {
        understudy_ = Understudy::make(home_->host(), episode, episode.done);
        alone_ = !understudy_;
    }
}

Status Replayer::playNext(World& world, const Happening& happening) {
    Status status = happening.isFrame() ? home_->history().step(happening.dt)
                                        : repeatInput(world, happening.input);
    if (!status && !happening.isFrame() && !mayHaveChanged(status.error().code)) {
        home_->log(LogLevel::warning, concat("an input after frame ", world.frame(),
                                             " could not be repeated: ", status.error().message));
    }
    if (understudy_) {
        understudy_->play(happening);
        if (const Result<Checkpoint> first =
                happening.isFrame() ? understudy_->capture() : Error()) {
            compare(*first);
        }
    }
    if (happening.isFrame()) {
        home_->host().afterFrame();
    }
    return happening.isFrame() ? status : Status();
}

void Replayer::compare(const Checkpoint& first, const Checkpoint* basis) {
    if (difference_) {
        return;
    }
    const Result<std::optional<Difference>> found = home_->compareWith(first, basis);
    if (!found) {
        home_->log(LogLevel::warning,
                   concat("cannot compare with the first run: ", found.error().message));
    } else if (difference_ = *found; difference_) {
        difference_->equalAt = std::min(equalAt_, difference_->equalAt);
        understudy_.reset();
        home_->log(LogLevel::warning, concat("the replay differs in ", summarise(*difference_)));
    } else {
        equalAt_ = home_->world().clock().frame();
    }
}

}  // namespace graft::host
