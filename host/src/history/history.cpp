#include "history/history.hpp"

#include "save/output_files.hpp"
#include "types/encode.hpp"
#include "value/bytes.hpp"

namespace graft::host {
namespace {

HistoryEvent inputOf(const Value& input) {
    HistoryEvent event;
    putValue(event.input, input);
    return event;
}

}  // namespace

Status History::keep(const HistoryOptions& options) {
    if (options.interval == 0) {
        return failure(GRAFT_ERROR_INVALID_ARGUMENT, "checkpoints are at least one frame apart");
    }
    timeline_.setLimits(options);
    if (options.frames == 0) {
        world_->copier().forget();
    }
    nextAttempt_ = 0;
    warnedOfCheckpoint_ = false;
    attach(false);
    return {};
}

Status History::record(const std::filesystem::path& file, const OutputFiles& outputs) {
    if (recorder_) {
        return failure(GRAFT_ERROR_WRONG_PHASE, "the World is being recorded already");
    }
    if (Status status = outputs.check(file, FileUse::recording); !status) {
        return status;
    }
    noteUnjournaledChanges(false);
    const Result<Checkpoint> first = snapshot(true);
    Result<Recorder> recorder =
        first ? Recorder::create(file, *first, environment_->logger) : first.error();
    if (!recorder) {
        return recorder.error();
    }
    recorder_.emplace(std::move(*recorder));
    recordedFile_ = absolutePathOf(file);
    jumped_ = false;
    attach(false);
    return {};
}

Status History::stopRecording() {
    if (!recorder_) {
        return {};
    }
    noteUnjournaledChanges(false);
    recorder_->add(snapshot(false));
    Status status = recorder_->finish();
    recorder_.reset();
    recordedFile_.clear();
    attach(false);
    return status;
}

void History::startOver(std::filesystem::path replayedFile) {
    replayedFile_ = std::move(replayedFile);
    timeline_.clear();
    replayer_.reset();
    catchUpTo(0);
}

Status History::checkKept() const {
    return timeline_.limits().frames != 0
               ? Status()
               : failure(GRAFT_ERROR_WRONG_PHASE,
                         "no history is kept; ask for it with --history FRAMES or "
                         "World::keepHistory");
}

void History::catchUpTo(std::uint64_t frame) {
    catchesUpTo_ = frame != 0 ? std::max(frame, catchesUpTo_) : 0;
    world_->setReplaying(world_->frame() < catchesUpTo_ ? Replaying::yes : Replaying::no);
}

void History::beforeLink() noexcept {
    try {
        if (isAttached_ && !timeline_.past().empty()) {
            noteUnjournaledChanges(false);
        }
        if (isAttached_ && !timeline_.past().empty() && !timeline_.past().back().end) {
            Result<std::shared_ptr<Checkpoint>> end = present();
            timeline_.close(end ? std::move(*end) : nullptr);
        }
    } catch (const std::bad_alloc&) {
        // Without an end, a second run of those frames is not checked.
    }
}

void History::detach() {
    if (recorder_) {
        noteUnjournaledChanges(false);
        recorder_->add(snapshot(false));
    }
    isAttached_ = false;
    world_->setJournal(nullptr);
}

void History::attach(bool jumped) {
    jumped_ = jumped_ || jumped;
    nextAttempt_ = jumped ? 0 : nextAttempt_;
    isAttached_ = timeline_.limits().frames != 0 || recorder_ || timeline_.hasFuture();
    world_->setJournal(isAttached_ ? this : nullptr);
    rereadLent();
}

Status History::step(double dt) {
    if (isAttached_) {
        replayer_.beforeFrame();
        noteUnjournaledChanges(true);
        prepareForTrip(InputOfFrame::kept);
    }
    Status status = world_->play({dt});
    if (isAttached_) {
        add({dt});
        prepareForTrip(InputOfFrame::undone);
    }
    if (!timeline_.past().empty()) {
        const std::uint64_t interval = timeline_.limits().interval;
        world_->prepareCopy(interval - std::min(interval, timeline_.framesSinceCheckpoint()));
    }
    if (catchesUpTo_ != 0 && world_->frame() >= catchesUpTo_) {
        catchUpTo(0);
    }
    return status;
}

Result<std::shared_ptr<Checkpoint>> History::present() {
    Result<Checkpoint> checkpoint = world_->copy();
    if (!checkpoint) {
        return checkpoint.error();
    }
    checkpoint->buildSet = buildSet_;
    return std::make_shared<Checkpoint>(std::move(*checkpoint));
}

void History::afterInput(const Value& input, GraftStatus status) {
    if (mayHaveChanged(status)) {
        replayer_.noteInput();
        add(inputOf(input));
    }
}

void History::watchResource(TypeIndex resource) {
    // A checkpoint that is due must not have the coming write in it.
    if (needsSegment(false)) {
        beforeInput();
    }
    if (!lent_.contains(resource)) {
        lent_[resource] = readLent(resource);
    }
}

Value History::readLent(TypeIndex resource) const {
    const Storage& storage = world_->storage();
    const Cell cell =
        storage.catalog().type(resource).resource ? storage.resource(resource) : Cell();
    Result<Value> value = cell ? encode(cell.schema(), cell.value()) : Value();
    return value ? std::move(*value) : Value();
}

void History::rereadLent() {
    for (auto& [resource, value] : lent_) {
        value = readLent(resource);
    }
}

Value::List History::takeResourceWrites() {
    Value::List writes;
    for (auto& [resource, known] : lent_) {
        if (Value value = readLent(resource); value != known && !value.isNull()) {
            writes.emplace_back(Value::List{
                "overwriteResource", world_->storage().catalog().type(resource).name, value});
            known = std::move(value);
        }
    }
    return writes;
}

void History::noteResourceWrites() {
    for (const Value& write : takeResourceWrites()) {
        replayer_.noteInput();
        add(inputOf(write));
    }
}

void History::noteUnjournaledChanges(bool beforeFrame) {
    // What is written after a reload is no part of the segment that the reload has ended.
    const bool hasEnded = !timeline_.past().empty() && timeline_.past().back().end;
    if (!hasEnded) {
        noteResourceWrites();
    }
    if (!buildSet_ || !plugins_->isRunning(*buildSet_)) {
        const auto next = std::make_shared<const BuildSet>(plugins_->buildSet());
        // A fault happens again in a replay. Any other change of the plugins does not.
        const bool jumps = recorder_ && !jumped_ && buildSet_ && !next->followsByFaults(*buildSet_);
        buildSet_ = next;
        if (jumps) {
            recorder_->add(snapshot(false));
            jumped_ = true;
        }
    }
    if (needsSegment(beforeFrame)) {
        beginSegment();
    }
    if (recorder_ && (jumped_ || (beforeFrame && recorder_->wantsSnapshot(world_->frame())))) {
        recorder_->add(snapshot(std::exchange(jumped_, false)));
    }
    if (hasEnded) {
        noteResourceWrites();
    }
}

bool History::needsSegment(bool beforeFrame) const {
    if (timeline_.past().empty()) {
        return timeline_.limits().frames != 0 && world_->frame() >= nextAttempt_;
    }
    const HistorySegment& latest = timeline_.past().back();
    const std::uint64_t interval = timeline_.limits().interval;
    // At an interval of 1, the previous frame ended with a checkpoint, which lacks only the input.
    const bool isDue =
        interval == 1 ? !latest.events.empty() : timeline_.framesSinceCheckpoint() >= interval;
    return latest.start->buildSet != buildSet_ ||
           latest.start->copy->links != environment_->links || (beforeFrame && isDue);
}

void History::beginSegment() {
    Result<std::shared_ptr<Checkpoint>> checkpoint = present();
    const std::size_t size =
        checkpoint ? world_->copier().bytes() + (*checkpoint)->copy->ownBytes() : 0;
    if (checkpoint) {
        timeline_.begin(std::move(*checkpoint));
    } else {
        timeline_.forgetPast();
    }
    if (timeline_.past().empty()) {
        world_->copier().forget();
    }
    nextAttempt_ = timeline_.past().empty() ? world_->frame() + timeline_.limits().interval : 0;
    if (timeline_.past().empty() && !timeline_.hasFuture() &&
        !std::exchange(warnedOfCheckpoint_, true)) {
        const std::string why =
            checkpoint ? concat("a checkpoint takes ", size, " bytes, and the budget is ",
                                timeline_.limits().memory)
                       : checkpoint.error().message;
        environment_->logger.write(LogLevel::warning, "no history can be kept: " + why);
    }
}

void History::prepareForTrip(InputOfFrame input) {
    // With a checkpoint in each frame, a rollback has its own: ahead of the input.
    const bool isEachFrame = timeline_.limits().interval == 1;
    if (!isEachFrame && !rewinder_.expects(world_->frame(), input)) {
        return;
    }
    noteUnjournaledChanges(false);
    if (timeline_.past().empty() || timeline_.past().back().events.empty()) {
        return;
    }
    if (isEachFrame) {
        beginSegment();
    } else if (Result<std::shared_ptr<Checkpoint>> checkpoint = present()) {
        timeline_.beginTemporary(std::move(*checkpoint));
    }
}

Result<Checkpoint> History::snapshot(bool jump) const {
    Result<Checkpoint> checkpoint = world_->snapshot();
    if (checkpoint && jump) {
        RunSettings& settings = checkpoint->jump.emplace();
        settings.pausesOnFault = environment_->faults.policy() == FaultPolicy::pause;
        for (const BuildSet::Plugin& plugin : buildSet_->plugins) {
            settings.plugins[plugin.name] = !plugin.suspended;
        }
    }
    return checkpoint;
}

void History::add(HistoryEvent event) {
    if (recorder_) {
        recorder_->add(event);
    }
    timeline_.add(std::move(event));
    rereadLent();
}

}  // namespace graft::host
