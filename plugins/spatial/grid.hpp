#pragma once

#include <graft/graft.hpp>

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace graft::spatial {

/// Points in an endless grid. Cells share buckets by a hash, and a bucket is a list that runs
/// through the entries, so a move allocates nothing.
class Grid {
public:
    using Point = std::array<double, 3>;
    using Cell = std::array<std::int32_t, 3>;
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Entry {
        GraftActor actor = 0;
        Vec3 position{};
        Cell cell{};
        std::uint32_t previous = none;
        std::uint32_t next = none;
    };

    const std::vector<Entry>& entries() const { return entries_; }
    float cellSize() const { return cellSize_; }
    void setCellSize(float size);

    /// The index of the actor's entry, or `none`. A right `guess` spares the search.
    std::uint32_t find(GraftActor actor, std::uint32_t guess = none) const;

    /// The position is finite. An erasure moves the last entry into the gap.
    std::uint32_t insert(GraftActor actor, Vec3 position);
    void move(std::uint32_t index, Vec3 position);
    void erase(std::uint32_t index);

    /// Whether `visit` would scan all entries for this box, as it does where that is quicker.
    bool visitsAll(const Point& low, const Point& high) const {
        return spanOf(low, high).cells >= static_cast<double>(entries_.size());
    }

    /// Calls `visitor(Entry)` once for each entry in the box, and for some others.
    template <class Visitor>
    void visit(const Point& low, const Point& high, Visitor visitor) const {
        const Span span = spanOf(low, high);
        if (span.cells >= static_cast<double>(entries_.size())) {
            for (const Entry& entry : entries_) {
                visitor(entry);
            }
            return;
        }
        for (Cell cell = span.low; span.cells > 0 && cell[2] <= span.high[2]; step(cell, span)) {
            for (std::uint32_t i = buckets_[bucketOf(cell)]; i != none; i = entries_[i].next) {
                if (entries_[i].cell == cell) {
                    visitor(entries_[i]);
                }
            }
        }
    }

private:
    struct Span {
        Cell low{};
        Cell high{};
        double cells = 0;
    };

    static void step(Cell& cell, const Span& span);
    Cell cellOf(const Point& point) const;
    Span spanOf(const Point& low, const Point& high) const;
    std::size_t bucketOf(const Cell& cell) const;
    void link(std::uint32_t index);
    void unlink(std::uint32_t index);
    void relinkAll();

    float cellSize_ = 1;
    std::vector<Entry> entries_;
    std::unordered_map<GraftActor, std::uint32_t> indices_;
    /// The number of buckets is a power of two.
    std::vector<std::uint32_t> buckets_{none};
    /// The bounds of all cells that have been in use, so that a flat game searches one layer.
    Cell lowest_{INT32_MAX, INT32_MAX, INT32_MAX};
    Cell highest_{INT32_MIN, INT32_MIN, INT32_MIN};
};

inline Grid::Point pointOf(Vec3 vector) {
    return {vector.x, vector.y, vector.z};
}

}  // namespace graft::spatial
