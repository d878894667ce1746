#pragma once

#include "base/usually.hpp"

#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace graft::host {

/// A lookup that nearly every call from a plugin makes, so it has to take a few instructions: the
/// keys are hashes already, and most places stay empty. It never changes.
template <class Item>
class QuickIndex {
public:
    using Entry = std::pair<std::uint64_t, Item>;

    QuickIndex() : places_(1) {}

    /// A key of zero, or one that has come before, is left out.
    explicit QuickIndex(std::span<const Entry> entries)
        : places_(std::bit_ceil(4 * entries.size() + 1)), mask_(places_.size() - 1) {
        for (const Entry& entry : entries) {
            Entry& place = places_[placeOf(entry.first)];
            place = place.first == 0 && entry.first != 0 ? entry : place;
        }
    }

    /// A default Item if there is none.
    [[gnu::always_inline]] const Item& operator[](std::uint64_t key) const {
        const Entry& first = places_[key & mask_];
        return (GRAFT_USUALLY(first.first == key) ? first : places_[placeOf(key)]).second;
    }

private:
    [[gnu::noinline, gnu::pure]] std::size_t placeOf(std::uint64_t key) const noexcept {
        std::size_t place = key & mask_;
        while (places_[place].first != key && places_[place].first != 0) {
            place = (place + 1) & mask_;
        }
        return place;
    }

    std::vector<Entry> places_;
    std::size_t mask_ = 0;
};

}  // namespace graft::host
