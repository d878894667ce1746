#include "grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace graft::spatial {

void Grid::setCellSize(float size) {
    if (size != cellSize_) {
        cellSize_ = size;
        relinkAll();
    }
}

std::uint32_t Grid::find(GraftActor actor, std::uint32_t guess) const {
    if (guess < entries_.size() && entries_[guess].actor == actor) {
        return guess;
    }
    const auto found = indices_.find(actor);
    return found != indices_.end() ? found->second : none;
}

std::uint32_t Grid::insert(GraftActor actor, Vec3 position) {
    const auto index = static_cast<std::uint32_t>(entries_.size());
    entries_.push_back({actor, position, cellOf(pointOf(position))});
    indices_[actor] = index;
    entries_.size() > buckets_.size() ? relinkAll() : link(index);
    return index;
}

void Grid::move(std::uint32_t index, Vec3 position) {
    Entry& entry = entries_[index];
    entry.position = position;
    if (const Cell cell = cellOf(pointOf(position)); cell != entry.cell) {
        unlink(index);
        entry.cell = cell;
        link(index);
    }
}

void Grid::erase(std::uint32_t index) {
    const auto last = static_cast<std::uint32_t>(entries_.size() - 1);
    unlink(index);
    indices_.erase(entries_[index].actor);
    if (index != last) {
        unlink(last);
        entries_[index] = entries_[last];
        indices_[entries_[index].actor] = index;
        link(index);
    }
    entries_.pop_back();
}

void Grid::step(Cell& cell, const Span& span) {
    for (std::size_t axis = 0; ++cell[axis] > span.high[axis] && axis < 2; ++axis) {
        cell[axis] = span.low[axis];
    }
}

Grid::Cell Grid::cellOf(const Point& point) const {
    // The outermost cells hold all that lies beyond.
    constexpr double edge = 1U << 30U;
    Cell cell{};
    for (std::size_t axis = 0; axis < cell.size(); ++axis) {
        cell[axis] =
            static_cast<std::int32_t>(std::floor(std::clamp(point[axis] / cellSize_, -edge, edge)));
    }
    return cell;
}

Grid::Span Grid::spanOf(const Point& low, const Point& high) const {
    Span span{cellOf(low), cellOf(high), 1};
    for (std::size_t axis = 0; axis < low.size(); ++axis) {
        span.low[axis] = std::max(span.low[axis], lowest_[axis]);
        span.high[axis] = std::min(span.high[axis], highest_[axis]);
        span.cells *= std::max(0.0, static_cast<double>(span.high[axis]) - span.low[axis] + 1);
    }
    return span;
}

std::size_t Grid::bucketOf(const Cell& cell) const {
    std::uint64_t hash = 0;
    for (const std::int32_t part : cell) {
        hash = (hash + static_cast<std::uint32_t>(part)) * 0x9e3779b97f4a7c15U;
    }
    return (hash >> 32U) & (buckets_.size() - 1);
}

void Grid::link(std::uint32_t index) {
    Entry& entry = entries_[index];
    std::uint32_t& first = buckets_[bucketOf(entry.cell)];
    entry.previous = none;
    entry.next = std::exchange(first, index);
    if (entry.next != none) {
        entries_[entry.next].previous = index;
    }
    for (std::size_t axis = 0; axis < entry.cell.size(); ++axis) {
        lowest_[axis] = std::min(lowest_[axis], entry.cell[axis]);
        highest_[axis] = std::max(highest_[axis], entry.cell[axis]);
    }
}

void Grid::unlink(std::uint32_t index) {
    const Entry& entry = entries_[index];
    (entry.previous != none ? entries_[entry.previous].next : buckets_[bucketOf(entry.cell)]) =
        entry.next;
    if (entry.next != none) {
        entries_[entry.next].previous = entry.previous;
    }
}

void Grid::relinkAll() {
    buckets_.assign(std::bit_ceil(2 * entries_.size()), none);
    lowest_.fill(INT32_MAX);
    highest_.fill(INT32_MIN);
    for (std::uint32_t index = 0; index < entries_.size(); ++index) {
        entries_[index].cell = cellOf(pointOf(entries_[index].position));
        link(index);
    }
}

}  // namespace graft::spatial
