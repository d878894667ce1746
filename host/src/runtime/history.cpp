#include "runtime/history.hpp"

#include "persist/bytes.hpp"
#include "runtime/outputs.hpp"
#include "runtime/replayer.hpp"
#include "runtime/world_home.hpp"
#include "schema/encode.hpp"

namespace graft::host {
namespace {

Happening inputOf(const Value& input) {
    Happening happening;
    putValue(happening.input, input);
    return happening;
}

}  // namespace

History::History(WorldHome& home) : home_(&home), replayer_(std::make_unique<Replayer>(home)) {}

History::~History() = default;

Status History::keep(const HistoryOptions& options) {
    if (options.interval == 0) {
        return failure(GRAFT_ERROR_INVALID_ARGUMENT, "checkpoints are at least one frame apart");
    }
    timeline_.setLimits(options);
    retry_ = 0;
    warnedOfCheckpoint_ = false;
    attach(false);
    return {};
}

Status History::record(const std::filesystem::path& file) {
    if (recorder_) {
        return failure(GRAFT_ERROR_WRONG_PHASE, "the World is being recorded already");
    }
    if (Status status = home_->host().outputs->check(file, FileUse::recording); !status) {
        return status;
    }
    catchUp(false);
    const Result<Checkpoint> first = snapshot(true);
    Result<Recorder> recorder = first ? Recorder::create(file, *first) : first.error();
    if (!recorder) {
        return recorder.error();
    }
    recorder_.emplace(std::move(*recorder));
    recordedFile_ = absolutePathOf(file);
    jumped_ = false;
    warnedOfRecorder_ = false;
    attach(false);
    return {};
}

Status History::stopRecording() {
    if (!recorder_) {
        return {};
    }
    catchUp(false);
    addSnapshot(false);
    Status status = recorder_->finish();
    recorder_.reset();
    recordedFile_.clear();
    attach(false);
    return status;
}

void History::detach() {
    if (recorder_) {
        catchUp(false);
        addSnapshot(false);
    }
    home_->world().setJournal(nullptr);
}

void History::attach(bool jumped) {
    jumped_ = jumped_ || jumped;
    retry_ = jumped ? 0 : retry_;
    home_->world().setJournal(isOn() ? this : nullptr);
    rereadLent();
}

Status History::step(double dt) {
    if (home_->world().journal() == nullptr) {
        return home_->world().step(dt);
    }
    replayer_->beforeFrame();
    catchUp(true);
    Status status = home_->world().step(dt);
    add({dt});
    return status;
}

Result<std::shared_ptr<Checkpoint>> History::present() {
    Result<Checkpoint> checkpoint = home_->capture();
    if (!checkpoint) {
        return checkpoint.error();
    }
    checkpoint->cast = cast_;
    return std::make_shared<Checkpoint>(std::move(*checkpoint));
}

void History::afterInput(const Value& input, GraftStatus status) {
    if (mayHaveChanged(status)) {
        replayer_->noteInput();
        add(inputOf(input));
    }
}

void History::lend(TypeIndex resource) {
    if (!lent_.contains(resource)) {
        lent_[resource] = readLent(resource);
    }
}

Value History::readLent(TypeIndex resource) const {
    const Storage& storage = home_->world().storage();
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

Value::List History::takeLentWrites() {
    Value::List writes;
    for (auto& [resource, known] : lent_) {
        if (Value value = readLent(resource); value != known && !value.isNull()) {
            writes.emplace_back(Value::List{"overwriteResource",
                                            home_->world().storage().catalog().type(resource).name,
                                            value});
            known = std::move(value);
        }
    }
    return writes;
}

void History::catchUp(bool beforeFrame) {
    for (const Value& write : takeLentWrites()) {
        replayer_->noteInput();
        add(inputOf(write));
    }
    const Installation& installation = *home_->host().installation;
    if (!cast_ || !cast_->isOnStage(installation)) {
        const auto next = std::make_shared<const Cast>(installation);
        // A fault happens again in a replay. All else that befalls the plugins does not.
        const bool jumps = recorder_ && !jumped_ && cast_ && !next->followsByFaults(*cast_);
        cast_ = next;
        if (jumps) {
            addSnapshot(false);
            jumped_ = true;
        }
    }
    if (needsEpisode(beforeFrame)) {
        beginEpisode();
    }
    if (recorder_ &&
        (jumped_ || (beforeFrame && recorder_->wantsSnapshot(home_->world().clock().frame())))) {
        addSnapshot(std::exchange(jumped_, false));
    }
}

bool History::needsEpisode(bool beforeFrame) const {
    if (timeline_.past().empty()) {
        return timeline_.limits().frames != 0 && home_->world().clock().frame() >= retry_;
    }
    const Episode& latest = timeline_.past().back();
    return latest.start->cast != cast_ ||
           (beforeFrame && latest.frames >= timeline_.limits().interval);
}

void History::beginEpisode() {
    Result<Checkpoint> checkpoint = home_->capture(Padding::kept, timeline_.takeSpare());
    const std::size_t size = checkpoint ? checkpoint->bytes.capacity() : 0;
    if (checkpoint) {
        checkpoint->cast = cast_;
        timeline_.begin(std::make_shared<Checkpoint>(std::move(*checkpoint)));
    } else {
        timeline_.forgetPast();
    }
    retry_ =
        timeline_.past().empty() ? home_->world().clock().frame() + timeline_.limits().interval : 0;
    if (timeline_.past().empty() && !timeline_.hasFuture() &&
        !std::exchange(warnedOfCheckpoint_, true)) {
        home_->log(LogLevel::warning, concat("no history can be kept: ",
                                             checkpoint ? concat("a checkpoint takes ", size,
                                                                 " bytes, and the budget is ",
                                                                 timeline_.limits().memory)
                                                        : checkpoint.error().message));
    }
}

Result<Checkpoint> History::snapshot(bool jump) const {
    Result<Checkpoint> checkpoint = home_->capture(Padding::zeroed);
    if (checkpoint && jump) {
        Conditions& conditions = checkpoint->jump.emplace();
        conditions.pausesOnFault =
            home_->world().environment().faults.policy() == FaultPolicy::pause;
        for (const Cast::Member& member : cast_->members) {
            conditions.plugins[member.name] = !member.suspended;
        }
    }
    return checkpoint;
}

void History::addSnapshot(bool jump) {
    if (const Result<Checkpoint> checkpoint = snapshot(jump)) {
        recorder_->add(*checkpoint);
    } else {
        recorder_->fail(checkpoint.error());
    }
    checkRecorder();
}

void History::add(Happening happening) {
    if (recorder_) {
        recorder_->add(happening);
        checkRecorder();
    }
    timeline_.add(std::move(happening));
    rereadLent();
}

void History::checkRecorder() {
    if (!recorder_->status() && !std::exchange(warnedOfRecorder_, true)) {
        home_->log(LogLevel::error,
                   concat("the recording has stopped: ", recorder_->status().error().message));
    }
}

}  // namespace graft::host
