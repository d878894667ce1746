#pragma once

#include "ui/media/image.hpp"
#include "ui/media/textures.hpp"

#include <graft/plugins/core/sprite.hpp>

#include <set>

namespace graft::sandbox {

/// Cuts the frames that sprites show out of their images.
class Sheets {
public:
    struct Frame {
        /// Null if not even the placeholder can be drawn.
        const Texture* texture = nullptr;
        bool isPlaceholder = false;
    };

    Sheets(AssetFiles& files, const CacheClock& clock, Textures& textures)
        : files_(&files), images_(files, clock, "image", decodeImage), textures_(&textures) {}

    /// Already flipped. The arguments count in place of the sprite's own flips.
    Frame frameOf(const core::Sprite& sprite, bool flipX, bool flipY);

    void releaseIdle() { images_.releaseIdle(); }
    host::Value describe() const { return images_.describe(); }

private:
    const Texture* cut(const Image& image, const core::Sprite& sprite, bool flipX, bool flipY);
    bool hasFrames(const Image& image, const core::Sprite& sprite);

    AssetFiles* files_;
    AssetCache images_;
    Textures* textures_;
    std::shared_ptr<Image> placeholder_ = makePlaceholder();
    /// The serials of the images that were logged as too small for their frames.
    std::set<std::uint32_t> tooSmall_;
};

}  // namespace graft::sandbox
