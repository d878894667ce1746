#include "runtime/history.hpp"

#include "persist/bytes.hpp"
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
    needsEpisode_ = true;
    warnedOfCheckpoint_ = false;
    attach(false);
    return {};
}

Status History::record(const std::filesystem::path& file) {
    if (recorder_) {
        return failure(GRAFT_ERROR_WRONG_PHASE, "the World is being recorded already");
    }
    catchUp(false);
    const Result<Checkpoint> first = home_->capture(Padding::zeroed);
    Result<Recorder> recorder = first ? Recorder::create(file, *first) : first.error();
    if (!recorder) {
        return recorder.error();
    }
    recorder_.emplace(std::move(*recorder));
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
    addSnapshot();
    Status status = recorder_->finish();
    recorder_.reset();
    attach(false);
    return status;
}

void History::detach() {
    home_->world().setJournal(nullptr);
}

void History::attach(bool jumped) {
    jumped_ = jumped_ || jumped;
    needsEpisode_ = needsEpisode_ || jumped;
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
    catchUp(false);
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

void History::catchUp(bool beforeFrame) {
    std::vector<Happening> writes;
    for (const auto& [resource, known] : lent_) {
        if (Value value = readLent(resource); value != known && !value.isNull()) {
            writes.push_back(inputOf(
                Value::List{"overwrite", home_->world().storage().catalog().type(resource).name,
                            std::move(value)}));
        }
    }
    for (Happening& write : writes) {
        replayer_->noteInput();
        add(std::move(write));
    }
    const Installation& installation = *home_->host().installation;
    if (!cast_ || !cast_->isOnStage(installation)) {
        const auto next = std::make_shared<const Cast>(installation);
        // A fault happens again in a replay. All else that befalls the plugins does not.
        jumped_ = jumped_ || !cast_ || !next->followsByFaults(*cast_);
        needsEpisode_ = true;
        cast_ = next;
    }
    const std::uint64_t frame = home_->world().clock().frame();
    if (timeline_.limits().frames != 0 && (needsEpisode_ || (beforeFrame && frame >= due_))) {
        beginEpisode();
    }
    if (recorder_ && (jumped_ || (beforeFrame && recorder_->wantsSnapshot(frame)))) {
        addSnapshot();
    }
}

void History::beginEpisode() {
    needsEpisode_ = false;
    due_ = home_->world().clock().frame() + timeline_.limits().interval;
    Result<Checkpoint> checkpoint = home_->capture(Padding::kept, timeline_.takeSpare());
    const std::size_t size = checkpoint ? checkpoint->bytes.capacity() : 0;
    if (checkpoint) {
        checkpoint->cast = cast_;
        timeline_.begin(std::make_shared<Checkpoint>(std::move(*checkpoint)));
    } else {
        timeline_.forgetPast();
    }
    if (timeline_.past().empty() && !timeline_.hasFuture() &&
        !std::exchange(warnedOfCheckpoint_, true)) {
        home_->log(LogLevel::warning, concat("no history can be kept: ",
                                             checkpoint ? concat("a checkpoint takes ", size,
                                                                 " bytes, and the budget is ",
                                                                 timeline_.limits().memory)
                                                        : checkpoint.error().message));
    }
}

void History::addSnapshot() {
    Result<Checkpoint> checkpoint = home_->capture(Padding::zeroed);
    if (checkpoint) {
        checkpoint->jump = std::exchange(jumped_, false);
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
