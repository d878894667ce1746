#include "persist/timeline.hpp"

#include <numeric>
#include <set>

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
    // A buffer that had to grow has doubled, and would take twice its share of the budget.
    if (std::string& bytes = checkpoint->bytes; bytes.capacity() > bytes.size() / 2 * 3) {
        std::string fitted;
        fitted.reserve(bytes.size() / 4 * 5);
        bytes.swap(fitted.append(bytes));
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
        if (!past_.back().happenings.empty()) {
            undo(past_.back(), 0);
        }
    }
    Episode& kept = past_.back();
    undo(kept, done);
    kept.happenings.resize(done);
    kept.frames = frame - kept.start->frame;
    recount();
}

// Going back step by step must not pile up copies of one episode.
void Timeline::undo(const Episode& episode, std::size_t done) {
    const bool isNext = hasFuture() && future_.front().start == episode.start &&
                        future_.front().done == episode.happenings.size();
    (isNext ? future_.front() : future_.emplace_front(episode)).done = done;
}

void Timeline::finishNext() {
    future_.pop_front();
    if (futureBytes_ != 0) {
        recount();
    }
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
    std::set<const Checkpoint*> counted;
    for (auto [episodes, bytes] : {std::pair(&past_, &pastBytes_), {&future_, &futureBytes_}}) {
        *bytes = 0;
        for (const Episode& episode : *episodes) {
            const bool isShared = !counted.insert(episode.start.get()).second;
            *bytes += episode.start->cast
                          ? weightOf(episode) - (isShared ? episode.start->bytes.capacity() : 0)
                          : 0;
        }
    }
}

}  // namespace graft::host
