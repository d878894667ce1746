// Lets core slow down the actors that are far from where the game is.
#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>

#include <cstdint>

namespace graft::core {

/// Core sets the actor's level of detail as each frame starts: 0 within `distance` of a Focus, and
/// one more each time that the distance doubles.
struct DetailByDistance {
    float distance = 20;
    std::uint32_t highestLevel = 3;

    bool validate(Actor self) const;
    void onDisable(Actor self) const;
};
GRAFT_TYPE(DetailByDistance, "core.DetailByDistance");

/// Marks an actor that distances count from, such as each player. Where none runs, they count from
/// the Cameras.
struct Focus {};
GRAFT_TYPE(Focus, "core.Focus");

}  // namespace graft::core

#include <graft/restore_macros.h>
