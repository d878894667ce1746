// The "spatial" plugin, version 1.0: finding actors by where they are.
#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>

namespace graft::spatial {

/// An actor that has this and a core::Transform is in the index, at its position in the World.
struct SpatialIndexed {};
GRAFT_TYPE(SpatialIndexed, "spatial.SpatialIndexed");

/// A resource. It changes no result. Queries are fastest if a cell is about as wide as they are.
struct Settings {
    float cellSize = 4;
};
GRAFT_TYPE(Settings, "spatial.Settings");

/// Which actors a query can find.
struct Filter {
    /// If given, the `typeId` of a component that the actor must have. It need not be declared.
    GraftId with = 0;
    ActorRef except{};
    /// Otherwise only live actors are found.
    bool includeInactive = false;
};

/// One result.
struct Found {
    /// Null if nothing was found.
    ActorRef actor{};
    Vec3 position{};
    /// From the centre of the query.
    float distance = 0;
};

/// The service. Parallel hooks may call it, and any thread between frames.
///
/// Borders count as inside. Each query writes the `capacity` nearest to `found`, the nearest first
/// and equal ones by handle. The first two give how many there are in all, and `nearest` how many
/// it wrote. A query with a NaN finds nothing.
struct Queries {
    std::size_t (*inRadius)(GraftWorld*, Vec3 centre, float radius, Filter filter, Found* found,
                            std::size_t capacity);
    std::size_t (*inBox)(GraftWorld*, Vec3 low, Vec3 high, Filter filter, Found* found,
                         std::size_t capacity);
    std::size_t (*nearest)(GraftWorld*, Vec3 centre, float reach, Filter filter, Found* found,
                           std::size_t capacity);
};
GRAFT_SERVICE(Queries, "spatial.Queries", 1);

/// A second service, for the game thread alone.
struct Upkeep {
    /// Takes in plain writes now. The index does so itself four times a frame.
    void (*refresh)(GraftWorld*);
};
GRAFT_SERVICE(Upkeep, "spatial.Upkeep", 1);

inline constexpr float anyDistance = std::numeric_limits<float>::infinity();

/// Up to `capacity` results, to loop over.
template <std::size_t capacity>
struct Results {
    Found found[capacity];
    /// How many there are in all.
    std::size_t total = 0;

    std::size_t size() const { return total < capacity ? total : capacity; }
    const Found* begin() const { return found; }
    const Found* end() const { return found + size(); }
};

/// The service, with room for the results: `Index(world).inRadius<8>(position, 2)`. Without the
/// plugin it finds nothing. Its calls are templates, so that a plugin pays only for those it makes.
class Index {
public:
    explicit Index(World world)
        : service_(world.service<Queries>()), upkeep_(world.service<Upkeep>()) {}

    template <std::size_t capacity>
    Results<capacity> inRadius(Vec3 centre, float radius, const Filter& filter = {}) const {
        Results<capacity> results;
        results.total =
            service_.call(&Queries::inRadius, centre, radius, filter, results.found, capacity);
        return results;
    }

    template <std::size_t capacity>
    Results<capacity> inBox(Vec3 low, Vec3 high, const Filter& filter = {}) const {
        Results<capacity> results;
        results.total = service_.call(&Queries::inBox, low, high, filter, results.found, capacity);
        return results;
    }

    /// The one nearest within `reach`.
    template <class Table = Queries>
    Found nearest(Vec3 centre, const Filter& filter = {}, float reach = anyDistance) const {
        Found found;
        Service<Table>(service_).call(&Table::nearest, centre, reach, filter, &found, 1);
        return found;
    }

    template <class Table = Upkeep>
    void refresh() const {
        Service<Table>(upkeep_).call(&Table::refresh);
    }

private:
    Service<Queries> service_;
    Service<Upkeep> upkeep_;
};

}  // namespace graft::spatial

#include <graft/restore_macros.h>
