#include "search.hpp"

#include "tracker.hpp"

#include <graft/plugins/core/transform.hpp>

#include <algorithm>
#include <cmath>

namespace graft::spatial {
namespace {

using Point = Grid::Point;

/// In doubles, where the square of no float overflows.
double squaredDistance(const Point& from, Vec3 to) {
    const Point apart{to.x - from[0], to.y - from[1], to.z - from[2]};
    return apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2];
}

/// Counts the entries that pass a filter, and keeps the nearest in the caller's array, as a heap.
class NearestResults {
public:
    NearestResults(World world, const Point& centre, const Filter& filter, Found* found,
                   std::size_t capacity)
        : world_(world.context()),
          centre_(centre),
          filter_(filter),
          found_(found),
          capacity_(found != nullptr ? capacity : 0) {}

    void add(const Grid::Entry& entry) {
        if (!passes(Actor(world_, entry.actor))) {
            return;
        }
        const Found next{Actor(world_, entry.actor), entry.position};
        if (total_ < capacity_) {
            found_[total_] = next;
            std::push_heap(found_, found_ + total_ + 1, Nearer{centre_});
        } else if (capacity_ > 0 && Nearer{centre_}(next, *found_)) {
            std::pop_heap(found_, found_ + capacity_, Nearer{centre_});
            found_[capacity_ - 1] = next;
            std::push_heap(found_, found_ + capacity_, Nearer{centre_});
        }
        ++total_;
    }

    /// Returns the number of entries that passed the filter.
    std::size_t finish() {
        Found* const end = found_ + std::min(total_, capacity_);
        std::sort_heap(found_, end, Nearer{centre_});
        std::for_each(found_, end, [&](Found& each) {
            each.distance = static_cast<float>(std::sqrt(squaredDistance(centre_, each.position)));
        });
        return total_;
    }

private:
    struct Nearer {
        Point centre;
        bool operator()(const Found& one, const Found& other) const {
            return std::pair(squaredDistance(centre, one.position), one.actor.handle()) <
                   std::pair(squaredDistance(centre, other.position), other.actor.handle());
        }
    };

    // An actor that a callback has destroyed stays in the grid until its teardown.
    bool passes(Actor actor) const {
        std::uint32_t state = GRAFT_COMPONENT_PRESENT;
        if (filter_.with != 0) {
            world_->api->componentState(world_, actor.handle(), filter_.with, &state);
        }
        return state != 0 && filter_.except != actor &&
               (filter_.includeInactive ? actor.alive() : actor.live());
    }

    GraftWorld* world_;
    Point centre_;
    Filter filter_;
    Found* found_;
    std::size_t capacity_;
    std::size_t total_ = 0;
};

Point shifted(Vec3 centre, double by) {
    return {centre.x + by, centre.y + by, centre.z + by};
}

bool isValidSphere(Vec3 centre, float radius) {
    return core::isFinite(centre) && radius >= 0;
}

}  // namespace

std::size_t findInRadius(World world, Vec3 centre, float radius, Filter filter, Found* found,
                         std::size_t capacity) {
    if (!isValidSphere(centre, radius)) {
        return 0;
    }
    const Point middle = pointOf(centre);
    const double most = static_cast<double>(radius) * radius;
    NearestResults results(world, middle, filter, found, capacity);
    // A little wider, since the distance is rounded.
    const double wide = radius * (1 + 1e-9);
    trackerOf(world).grid().visit(shifted(centre, -wide), shifted(centre, wide),
                                  [&](const Grid::Entry& entry) {
                                      if (squaredDistance(middle, entry.position) <= most) {
                                          results.add(entry);
                                      }
                                  });
    return results.finish();
}

std::size_t findInBox(World world, Vec3 low, Vec3 high, Filter filter, Found* found,
                      std::size_t capacity) {
    const auto isUpTo = [](Vec3 a, Vec3 b) { return a.x <= b.x && a.y <= b.y && a.z <= b.z; };
    if (!isUpTo(low, high)) {
        return 0;
    }
    const auto between = [](double a, double b) {
        constexpr double edge = common::largest;
        return (std::clamp(a, -edge, edge) + std::clamp(b, -edge, edge)) / 2;
    };
    NearestResults results(world,
                           {between(low.x, high.x), between(low.y, high.y), between(low.z, high.z)},
                           filter, found, capacity);
    trackerOf(world).grid().visit(pointOf(low), pointOf(high), [&](const Grid::Entry& entry) {
        if (isUpTo(low, entry.position) && isUpTo(entry.position, high)) {
            results.add(entry);
        }
    });
    return results.finish();
}

std::size_t findNearest(World world, Vec3 centre, float reach, Filter filter, Found* found,
                        std::size_t capacity) {
    if (!isValidSphere(centre, reach) || found == nullptr) {
        return 0;
    }
    // Once a sphere holds enough actors, no actor outside it can be nearer.
    const Grid& grid = trackerOf(world).grid();
    constexpr int mostTries = 12;
    float radius = grid.cellSize();
    for (int tries = 0; tries < mostTries && radius < reach &&
                        !grid.visitsAll(shifted(centre, -radius), shifted(centre, radius));
         ++tries, radius *= 2) {
        if (findInRadius(world, centre, radius, filter, found, capacity) >= capacity) {
            return capacity;
        }
    }
    return std::min(findInRadius(world, centre, reach, filter, found, capacity), capacity);
}

}  // namespace graft::spatial
