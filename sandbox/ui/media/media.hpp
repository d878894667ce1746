#pragma once

#include "ui/backend/screen.hpp"
#include "ui/media/lettering.hpp"
#include "ui/media/sheets.hpp"
#include "ui/media/soundtrack.hpp"

#include <chrono>

namespace graft::sandbox {

/// Owns the window's images, letters and sounds, and ages them. It must not outlive the Screen.
class Media {
public:
    Media(const Game& game, const Screen& screen) : game_(&game), screen_(&screen) {}

    /// Call it before each drawing.
    void beginDrawing();

    /// Keeps screenshots from the image of every Sprite, also of one that has not been drawn.
    void reserveImages() const;

    Sheets& sheets() { return sheets_; }
    Lettering& lettering() { return lettering_; }
    Blitter& blitter() { return blitter_; }
    Soundtrack& soundtrack() { return soundtrack_; }

    host::Value describe() const;

private:
    const Game* game_;
    const Screen* screen_;
    CacheClock clock_;
    std::uint64_t frame_ = 0;
    std::chrono::steady_clock::time_point checked_;
    Textures textures_{*game_, clock_};
    Blitter blitter_;
    Sheets sheets_{*game_, clock_, textures_};
    Lettering lettering_{textures_, blitter_};
    Soundtrack soundtrack_{*game_, clock_};
};

}  // namespace graft::sandbox
