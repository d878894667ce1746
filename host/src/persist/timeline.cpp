#include "persist/timeline.hpp"

#include <numeric>

namespace graft::host {
namespace {

std::size_t weightOf(const Happening& happening) {
    return sizeof(happening) + happening.input.size();
}

std::size_t weightOf(const Episode& episode) {
    return std::accumulate(
        episode.happenings.begin(), episode.happenings.end(), episode.start->bytes.capacity(),
        [](std::size_t sum, const Happening& each) { return sum + weightOf(each); });
}

std::size_t weightOf(const std::deque<Episode>& episodes) {
    return std::accumulate(
        episodes.begin(), episodes.end(), std::size_t{0},
        [](std::size_t sum, const Episode& each) { return sum + weightOf(each); });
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
    // One in which nothing happened is of no use.
    if (!past_.empty() && past_.back().happenings.empty()) {
        pastBytes_ -= weightOf(past_.back());
        past_.pop_back();
    }
    pastBytes_ += weightOf(past_.emplace_back(Episode{std::move(checkpoint)}));
    trim();
}

void Timeline::add(Happening happening) {
    if (past_.empty()) {
        return;
    }
    Episode& episode = past_.back();
    episode.frames += happening.isFrame() ? 1U : 0U;
    pastBytes_ += weightOf(episode.happenings.emplace_back(std::move(happening)));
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
        pastBytes_ -= weightOf(past_.front());
        if (isTooOld && past_.front().start.use_count() == 1) {
            spare_ = std::move(past_.front().start->bytes);
        }
        past_.pop_front();
    }
}

std::pair<const Episode*, std::size_t> Timeline::locate(std::uint64_t frame) const {
    const auto episode = std::find_if(past_.rbegin(), past_.rend(), [&](const Episode& each) {
        return each.start->frame <= frame;
    });
    std::uint64_t left = frame - episode->start->frame;
    const auto next = std::ranges::find_if(episode->happenings, [&](const Happening& happening) {
        return happening.isFrame() && left-- == 0;
    });
    return {&*episode, next - episode->happenings.begin()};
}

void Timeline::split(std::uint64_t frame, std::shared_ptr<Checkpoint> present) {
    const auto [episode, done] = locate(frame);
    if (future_.empty() && present) {
        future_.push_back({std::move(present)});
    }
    for (; &past_.back() != episode; past_.pop_back()) {
        future_.push_front(std::move(past_.back()));
    }
    Episode& kept = past_.back();
    future_.emplace_front(kept).done = done;
    kept.happenings.resize(done);
    kept.frames = frame - kept.start->frame;
    recount();
}

void Timeline::finishNext() {
    futureBytes_ -= std::min(futureBytes_, weightOf(future_.front()));
    future_.pop_front();
}

void Timeline::setFuture(std::deque<Episode> future) {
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
    pastBytes_ = weightOf(past_);
    futureBytes_ = weightOf(future_);
}

}  // namespace graft::host
