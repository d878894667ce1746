#pragma once

#include "ui/media/blitter.hpp"

#include <stb_truetype.h>

#include <string>
#include <string_view>

namespace graft::sandbox {

/// Draws lines of text with an outline, in real pixels. Each letter is made for its size, where
/// Dear ImGui would stretch one.
class Lettering {
public:
    enum class Layer { outline, fill };

    Lettering(Textures& textures, Blitter& blitter) : textures_(&textures), blitter_(&blitter) {}
    Lettering(const Lettering&) = delete;
    Lettering& operator=(const Lettering&) = delete;

    /// `height` is that of a line.
    float widthOf(std::u16string_view line, int height);
    /// Leaves out the letters that are beyond `clip`.
    void draw(std::u16string_view line, int height, SDL_Point corner, const SDL_Rect& clip,
              Layer layer, ImU32 colour);

private:
    /// Calls `visit(glyph, x)` for each letter, and returns the width.
    template <class Visitor>
    float layOut(std::u16string_view line, int height, Visitor visit);
    const stbtt_fontinfo& font();
    float scaleFor(int height);

    Textures* textures_;
    Blitter* blitter_;
    /// `font_` points into it.
    std::string file_;
    stbtt_fontinfo font_{};
};

}  // namespace graft::sandbox
