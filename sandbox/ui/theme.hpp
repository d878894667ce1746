// Fonts, colours and sizes.
#pragma once

#include <graft/panels/ui_context.hpp>
#include <graft/panels/widgets.hpp>

#include <string>

namespace graft::sandbox {

// The window's own parts are made of the same widgets as the panels.
using namespace panels;  // NOLINT(google-build-using-namespace)

enum class Font { text, code, large };

/// Everything is `scale` times as large, and glyphs have `density` pixels to a unit.
void applyTheme(float scale, float density);

ImFont* fontOf(Font font);

/// The bytes of a TrueType file for a game's own text. Call `applyTheme` first.
std::string readBoldFont();

}  // namespace graft::sandbox
