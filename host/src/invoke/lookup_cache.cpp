#include "invoke/lookup_cache.hpp"

#include <array>
#include <bit>
#include <new>

namespace graft::host {
namespace {

/// Nothing writes to it, since it has no values.
constinit Column::Page emptyPage{};
const GraftLookupColumn unknownColumn{reinterpret_cast<char*>(&emptyPage.values), 0, 0};

}  // namespace

void LookupCache::open(const ThreadGate& gate, const Storage& storage) noexcept {
    forgetAll();  // An `onUnload` may have found columns of the World that a restore has replaced.
    lookup_.gameThread = gate.gameThread();
    lookup_.actors = &storage.actors().lookup();
    lookup_.version = &storage.versions().now();
}

void LookupCache::close() noexcept {
    static constexpr std::uintptr_t noThread = 0;
    static constexpr GraftLookupRecords noRecords{};
    lookup_.gameThread = &noThread;
    lookup_.actors = &noRecords;
    forgetAll();
}

void LookupCache::forgetAll() noexcept {
    // A search reads on past its first place before it gives up.
    static constexpr std::array<GraftLookupType, 2> emptyPlaces{};
    lookup_.types = emptyPlaces.data();
    lookup_.typeMask = 0;
    places_.clear();
    columns_.clear();
}

void LookupCache::remember(GraftId id, ArchetypeIndex archetype, const Column& column) noexcept {
    try {
        Columns& known = columns_[id];
        known.resize(std::max(known.size(), std::size_t{archetype} + 1), &unknownColumn);
        known[archetype] = &column.lookup();
        constexpr std::size_t placesForEach = 4;
        if (const std::size_t reached = std::bit_ceil(placesForEach * columns_.size());
            places_.size() < 2 * reached) {
            places_.assign(2 * reached, {});
            lookup_.types = places_.data();
            lookup_.typeMask = (reached - 1) * sizeof(GraftLookupType);
            for (const auto& [each, columns] : columns_) {
                publish(each, columns);
            }
        }
        publish(id, known);
    } catch (const std::bad_alloc&) {
        forgetAll();
    }
}

void LookupCache::publish(GraftId id, const Columns& columns) {
    static_assert(std::has_single_bit(sizeof(GraftLookupType)));
    std::size_t place = (id & lookup_.typeMask) / sizeof(GraftLookupType);
    while (places_[place].id != id && places_[place].id != 0) {
        ++place;
    }
    places_[place] = {id, columns.size(), columns.data(), 0};
}

}  // namespace graft::host
