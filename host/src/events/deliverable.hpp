#pragma once

#include "storage/storage.hpp"

namespace graft::host {

/// False for a stored message whose type is parked, or the class of an object in it.
inline bool isDeliverable(const Storage& storage, ValueKey payload) {
    if (!storage.catalog().type(payload.type).message) {
        return false;
    }
    const Cell cell = storage.valueStore()[payload];
    const ParkedFields& parked = cell.column().parkedFields();
    return parked.empty() || !parked.holdObjectOf(cell.row(), cell.schema());
}

}  // namespace graft::host
