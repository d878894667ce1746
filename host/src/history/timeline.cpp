#include "history/timeline.hpp"

#include "catalog/catalog.hpp"

namespace graft::host {
namespace {

/// An estimate of what history keeps alive of the builds that a reload has replaced.
std::size_t bytesOfTypes(const Catalog& catalog) {
    constexpr std::size_t ofBuilds = 24 << 10;
    constexpr std::size_t ofType = 2 << 10;
    return ofBuilds + catalog.types().size() * ofType;
}

std::size_t bytesOf(const HistoryEvent& event) {
    return sizeof(event) + event.input.size();
}

/// How many of the segment's events come before its frame number `index`, counted from zero.
std::size_t eventsBefore(const HistorySegment& segment, std::uint64_t index) {
    const auto found = std::ranges::find_if(
        segment.events, [&](const HistoryEvent& event) { return event.isFrame() && index-- == 0; });
    return static_cast<std::size_t>(found - segment.events.begin());
}

}  // namespace

void Timeline::setLimits(const HistoryOptions& options) {
    limits_ = options;
    options.frames == 0 ? clear() : trim();
}

HistoryStatus Timeline::status(std::uint64_t now) const {
    return {.oldest = past_.empty() ? now : past_.front().start->frame,
            .newest = future_.empty() ? now : future_.back().lastFrame(),
            .canReplay = hasFuture(),
            .checkpoints = past_.size() + future_.size(),
            .bytes = bytes(),
            .isKept = limits().frames != 0};
}

std::uint64_t Timeline::framesSinceCheckpoint() const {
    std::uint64_t frames = 0;
    for (auto segment = past_.rbegin(); segment != past_.rend(); ++segment) {
        frames += segment->frames;
        if (!segment->isTemporary) {
            break;
        }
    }
    return frames;
}

void Timeline::begin(std::shared_ptr<Checkpoint> checkpoint) {
    // A segment in which nothing happened is of no use.
    if (!past_.empty() && past_.back().events.empty()) {
        pastBytes_ -= past_.back().bytes;
        past_.pop_back();
    }
    if (!past_.empty() && !past_.back().end &&
        past_.back().start->copy->links == checkpoint->copy->links) {
        past_.back().end = checkpoint;
    }
    const WorldCopy& copy = *checkpoint->copy;
    const bool hasOwnTypes = !past_.empty() && past_.back().start->copy->links != copy.links;
    const std::size_t size = copy.ownBytes() + (hasOwnTypes ? bytesOfTypes(*copy.catalog) : 0);
    past_.push_back({.start = std::move(checkpoint), .followsInput = hasInput_, .bytes = size});
    pastBytes_ += size;
    trim();
}

// A game that goes back in each frame then finds a checkpoint close to where it goes, and keeps
// few.
void Timeline::beginTemporary(std::shared_ptr<Checkpoint> checkpoint) {
    constexpr std::uint64_t spacing = 8;
    const std::uint64_t frame = checkpoint->frame;
    begin(std::move(checkpoint));
    if (past_.size() < 2) {
        return;
    }
    past_.back().isTemporary = true;
    for (std::size_t i = past_.size() - 2; i > 0; --i) {
        if (past_[i].isTemporary &&
            (past_[i].start->frame + temporaryReach < frame ||
             past_[i + 1].start->frame - past_[i - 1].start->frame <= spacing)) {
            joinToPrevious(i);
        }
    }
}

void Timeline::joinToPrevious(std::size_t segment) {
    HistorySegment& previous = past_[segment - 1];
    HistorySegment& joined = past_[segment];
    previous.events.insert(previous.events.end(), joined.events.begin(), joined.events.end());
    const std::size_t freed = joined.start->copy->ownBytes();
    previous.frames += joined.frames;
    previous.end = std::move(joined.end);
    previous.bytes += joined.bytes - freed;
    pastBytes_ -= freed;
    past_.erase(past_.begin() + static_cast<std::ptrdiff_t>(segment));
}

void Timeline::add(HistoryEvent event) {
    hasInput_ = !event.isFrame();
    if (past_.empty()) {
        return;
    }
    HistorySegment& segment = past_.back();
    const HistoryEvent& added = segment.events.emplace_back(std::move(event));
    segment.frames += added.isFrame() ? 1U : 0U;
    segment.bytes += bytesOf(added);
    pastBytes_ += bytesOf(added);
    trim();
}

void Timeline::trim() {
    while (!past_.empty()) {
        const std::uint64_t now = past_.back().lastFrame();
        // A rollback over all the frames that were asked for has to undo the input of the first.
        const bool isTooOld =
            past_.size() > 1 && now - past_[1].start->frame >= limits_.frames &&
            (!past_[1].followsInput || now - past_[1].start->frame > limits_.frames);
        if (!isTooOld && bytes() <= limits_.memory) {
            return;
        }
        pastBytes_ -= past_.front().bytes;
        past_.pop_front();
    }
}

std::optional<HistoryPlace> Timeline::locate(std::uint64_t frame, InputOfFrame input) const {
    std::size_t index = past_.size() - 1;
    while (past_[index].start->frame > frame) {
        --index;
    }
    if (input == InputOfFrame::kept) {
        return HistoryPlace{index, eventsBefore(past_[index], frame - past_[index].start->frame),
                            frame};
    }
    for (; past_[index].start->frame == frame && past_[index].followsInput; --index) {
        if (index == 0) {
            return std::nullopt;
        }
    }
    const std::uint64_t frames = frame - past_[index].start->frame;
    return HistoryPlace{index, frames != 0 ? eventsBefore(past_[index], frames - 1) + 1 : 0, frame};
}

void Timeline::split(const HistoryPlace& place, std::shared_ptr<Checkpoint> present) {
    if (future_.empty() && present) {
        if (!past_.back().end) {
            past_.back().end = present;
        }
        const std::size_t size = present->copy->ownBytes();
        future_.push_back({.start = std::move(present), .bytes = size});
        futureBytes_ += size;
    }
    for (std::size_t i = past_.size() - 1; i > place.segment; --i) {
        if (!past_[i].events.empty()) {
            undo(past_[i], 0);
        }
    }
    undo(past_[place.segment], place.done);
    cut(place);
}

void Timeline::cut(const HistoryPlace& place) {
    for (; past_.size() > place.segment + 1; past_.pop_back()) {
        pastBytes_ -= past_.back().bytes;
    }
    HistorySegment& kept = past_.back();
    for (; kept.events.size() > place.done; kept.events.pop_back()) {
        kept.bytes -= bytesOf(kept.events.back());
        pastBytes_ -= bytesOf(kept.events.back());
    }
    kept.frames = place.frame - kept.start->frame;
    kept.end = nullptr;
    hasInput_ = kept.events.empty() ? kept.followsInput : !kept.events.back().isFrame();
}

// Going back step by step must not pile up copies of one segment.
void Timeline::undo(const HistorySegment& segment, std::size_t done) {
    const bool isNext = hasFuture() && future_.front().start == segment.start &&
                        future_.front().done == segment.events.size();
    (isNext ? future_.front() : future_.emplace_front(segment)).done = done;
    futureBytes_ += isNext ? 0 : segment.bytes;
}

void Timeline::finishNext() {
    futureBytes_ -= future_.front().bytes;
    future_.pop_front();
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
    forgetPast();
    dropFuture();
    hasInput_ = false;
}

}  // namespace graft::host
