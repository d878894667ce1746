// Fonts, colours and sizes.
#pragma once

#include <imgui.h>

#include <string>

namespace graft::sandbox {

namespace palette {
inline constexpr ImU32 plain = IM_COL32(222, 226, 234, 255);
inline constexpr ImU32 dim = IM_COL32(140, 148, 165, 255);
inline constexpr ImU32 accent = IM_COL32(105, 175, 255, 255);
inline constexpr ImU32 good = IM_COL32(115, 215, 140, 255);
inline constexpr ImU32 warning = IM_COL32(245, 195, 90, 255);
inline constexpr ImU32 error = IM_COL32(255, 125, 115, 255);
}  // namespace palette

enum class Font { text, code, large };

/// Everything is `scale` times as large, and glyphs have `density` pixels to a unit.
void applyTheme(float scale, float density);

ImFont* fontOf(Font font);

/// The bytes of a TrueType file for a game's own text. Call `applyTheme` first.
std::string readBoldFont();

}  // namespace graft::sandbox
