#pragma once

#include "ui/media/media.hpp"
#include "ui/viewport/canvas.hpp"

namespace graft::sandbox {

/// Draws each core.ScreenBar, and then each core.ScreenText.
void paintHud(const tools::Picture& picture, const Canvas& canvas, Media& media);

}  // namespace graft::sandbox
