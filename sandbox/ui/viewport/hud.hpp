#pragma once

#include "ui/media/media.hpp"
#include "ui/viewport/canvas.hpp"

namespace graft::sandbox {

/// Draws each core.ScreenBar that runs, and then each core.ScreenText.
void paintHud(const host::World& world, const Canvas& canvas, Media& media);

}  // namespace graft::sandbox
