#include "history/timeline.hpp"

#include <numeric>
#include <set>

namespace graft::host {
namespace {

std::size_t bytesOf(const HistoryEvent& event) {
    return sizeof(event) + event.input.size();
}

std::size_t bytesOf(const HistorySegment& segment) {
    return std::accumulate(
        segment.events.begin(), segment.events.end(), segment.start->bytes.capacity(),
        [](std::size_t sum, const HistoryEvent& each) { return sum + bytesOf(each); });
}

}  // namespace

void Timeline::setLimits(const HistoryOptions& options) {
    limits_ = options;
    options.frames == 0 ? clear() : trim();
}

HistoryStatus Timeline::status(std::uint64_t now) const {
    return {.oldest = past_.empty() ? now : past_.front().start->frame,
            .newest = future_.empty() ? now : future_.back().start->frame + future_.back().frames,
            .canReplay = hasFuture(),
            .checkpoints = past_.size() + future_.size(),
            .bytes = pastBytes_ + futureBytes_ + spare_.capacity()};
}

void Timeline::begin(std::shared_ptr<Checkpoint> checkpoint) {
    // A segment in which nothing happened is of no use.
    if (!past_.empty() && past_.back().events.empty()) {
        pastBytes_ -= bytesOf(past_.back());
        past_.pop_back();
    }
    // A buffer that had to grow has doubled, and would take twice its share of the budget.
    if (std::string& bytes = checkpoint->bytes; bytes.capacity() > bytes.size() / 2 * 3) {
        std::string fitted;
        fitted.reserve(bytes.size() / 4 * 5);
        bytes.swap(fitted.append(bytes));
    }
    pastBytes_ += bytesOf(past_.emplace_back(HistorySegment{std::move(checkpoint)}));
    trim();
}

void Timeline::add(HistoryEvent event) {
    if (past_.empty()) {
        return;
    }
    HistorySegment& segment = past_.back();
    segment.frames += event.isFrame() ? 1U : 0U;
    pastBytes_ += bytesOf(segment.events.emplace_back(std::move(event)));
    trim();
}

void Timeline::trim() {
    const auto isOverBudget = [&] {
        return pastBytes_ + futureBytes_ + spare_.capacity() > limits_.memory;
    };
    while (!past_.empty()) {
        const std::uint64_t now = past_.back().start->frame + past_.back().frames;
        const bool isTooOld = past_.size() > 1 && now - past_[1].start->frame >= limits_.frames;
        if (isOverBudget()) {
            std::string().swap(spare_);
        }
        if (!isTooOld && !isOverBudget()) {
            return;
        }
        pastBytes_ -= bytesOf(past_.front());
        if (isTooOld && past_.front().start.use_count() == 1) {
            spare_ = std::move(past_.front().start->bytes);
        }
        past_.pop_front();
    }
}

std::pair<const HistorySegment*, std::size_t> Timeline::locate(std::uint64_t frame) const {
    const auto segment =
        std::find_if(past_.rbegin(), past_.rend(),
                     [&](const HistorySegment& each) { return each.start->frame <= frame; });
    std::uint64_t left = frame - segment->start->frame;
    const auto next = std::ranges::find_if(
        segment->events, [&](const HistoryEvent& event) { return event.isFrame() && left-- == 0; });
    return {&*segment, next - segment->events.begin()};
}

void Timeline::split(std::uint64_t frame, std::shared_ptr<Checkpoint> present) {
    const auto [segment, done] = locate(frame);
    if (future_.empty() && present) {
        future_.push_back({std::move(present)});
    }
    for (; &past_.back() != segment; past_.pop_back()) {
        if (!past_.back().events.empty()) {
            undo(past_.back(), 0);
        }
    }
    HistorySegment& kept = past_.back();
    undo(kept, done);
    kept.events.resize(done);
    kept.frames = frame - kept.start->frame;
    recount();
}

// Going back step by step must not pile up copies of one segment.
void Timeline::undo(const HistorySegment& segment, std::size_t done) {
    const bool isNext = hasFuture() && future_.front().start == segment.start &&
                        future_.front().done == segment.events.size();
    (isNext ? future_.front() : future_.emplace_front(segment)).done = done;
}

void Timeline::finishNext() {
    future_.pop_front();
    if (futureBytes_ != 0) {
        recount();
    }
}

void Timeline::setFuture(std::deque<HistorySegment> future) {
    future_ = std::move(future);
    futureBytes_ = 0;
}

void Timeline::forgetPast() {
    past_.clear();
    pastBytes_ = 0;
}

void Timeline::clear() {
    past_.clear();
    future_.clear();
    std::string().swap(spare_);
    recount();
}

void Timeline::recount() {
    std::set<const Checkpoint*> counted;
    for (auto [segments, bytes] : {std::pair(&past_, &pastBytes_), {&future_, &futureBytes_}}) {
        *bytes = 0;
        for (const HistorySegment& segment : *segments) {
            const bool isShared = !counted.insert(segment.start.get()).second;
            *bytes += segment.start->buildSet
                          ? bytesOf(segment) - (isShared ? segment.start->bytes.capacity() : 0)
                          : 0;
        }
    }
}

}  // namespace graft::host
