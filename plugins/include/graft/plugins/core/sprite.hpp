#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>
#include <graft/plugins/core/looks.hpp>

#include <cstdint>
#include <string>

namespace graft::core {

/// An image that stands in the World.
struct Sprite {
    /// The name of an asset, a PNG file.
    std::string image{};
    /// The image is a sheet of this many equal frames.
    std::uint32_t columns = 1;
    std::uint32_t rows = 1;
    /// Counts row by row from the top left, and begins again after the last.
    std::uint32_t frame = 0;
    /// In the World's units, around the actor. Z is not used.
    Vec3 size{1, 1, 1};
    bool flipX = false;
    bool flipY = false;
    /// Multiplies the image's colours.
    Color color{};
    /// Among the sprites and shapes at one depth, a higher one is drawn later.
    std::int32_t order = 0;
    /// Repeats the frame once for each unit of the World, from the top left, in place of stretching
    /// it.
    bool tiled = false;
    /// Blends neighbouring pixels when it is scaled. Leave it off for pixel art.
    bool smooth = false;

    bool validate(Actor self) const;
};
GRAFT_TYPE(Sprite, "core.Sprite");

}  // namespace graft::core

#include <graft/restore_macros.h>
