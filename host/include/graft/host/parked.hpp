#pragma once
#include <graft/hide_macros.h>

#include <cstdint>
#include <string>

namespace graft::host {

/// Values that a World keeps for a type or a field that no loaded plugin declares.
struct Parked {
    std::string type;
    /// Empty for whole values: components, scripts, resources, rows of swarms and messages.
    std::string field;
    std::uint64_t values = 0;

    bool operator==(const Parked&) const = default;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
