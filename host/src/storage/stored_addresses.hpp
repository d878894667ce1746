// Finds integers that are really pointers.
#pragma once

#include "base/address_range.hpp"
#include "storage/storage.hpp"

#include <span>

namespace graft::host {

struct StoredAddress {
    /// Such as "game.Label.address".
    std::string field;
    /// Both are of the first match. The actor is zero if that value belongs to no actor.
    GraftActor actor = 0;
    std::uintptr_t address = 0;
    std::size_t count = 0;
};

/// One for each field in which a 64-bit integer lies in some of the ranges. A type with no such
/// integers costs nothing. Of the elements of containers it reads the first 100,000.
std::vector<StoredAddress> findStoredAddresses(const Storage& storage, const IndexSet& types,
                                               std::span<const AddressRange> ranges);

}  // namespace graft::host
