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
    /// Without `followsFiles`, each file is read once.
    Media(AssetFiles files, const Screen& screen, bool followsFiles)
        : files_(std::move(files)), screen_(&screen), followsFiles_(followsFiles) {}

    /// Call it before each drawing, with the number of the game's frame.
    void beginDrawing(std::uint64_t frame);

    Sheets& sheets() { return sheets_; }
    Lettering& lettering() { return lettering_; }
    Blitter& blitter() { return blitter_; }
    Soundtrack& soundtrack() { return soundtrack_; }

    host::Value describe() const;

private:
    AssetFiles files_;
    const Screen* screen_;
    bool followsFiles_;
    CacheClock clock_;
    std::uint64_t frame_ = 0;
    std::chrono::steady_clock::time_point checked_;
    Textures textures_{files_, clock_};
    Blitter blitter_;
    Sheets sheets_{files_, clock_, textures_};
    Lettering lettering_{textures_, blitter_};
    Soundtrack soundtrack_{files_, clock_};
};

}  // namespace graft::sandbox
