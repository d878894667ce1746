#include "history/second_run.hpp"

#include "base/reports.hpp"
#include "base/scope_exit.hpp"

namespace graft::host {

Status SecondRun::goTo(const HistorySegment& segment, const Checkpoint& checkpoint) {
    const Checkpoint* const previous = std::exchange(at_, nullptr);
    if (builds_ != segment.start->buildSet) {
        world_ = nullptr;
        builds_ = nullptr;
        Result<std::shared_ptr<ReplayWorld>> made =
            first_->restoreBeside(checkpoint, segment.start->buildSet);
        if (!made) {
            return made.error();
        }
        world_ = std::move(*made);
        builds_ = segment.start->buildSet;
    } else if (previous != &checkpoint) {
        if (Status status = firstRefusalOf(world_->restore(checkpoint, Loss::refuse, nullptr));
            !status) {
            return status;
        }
    }
    at_ = &checkpoint;
    return {};
}

void SecondRun::play(const HistoryEvent& event, Profiler* profiler) {
    at_ = nullptr;
    Profiler* const previous = world_->exchangeProfiler(profiler);
    const ScopeExit end([&] { world_->exchangeProfiler(previous); });
    const Status status = world_->play(event);
    if (!status && isFault(status.error().code)) {
        builds_ = nullptr;
    }
}

}  // namespace graft::host
