#pragma once

#include "ui/media/asset_cache.hpp"

#include <imgui.h>

#include <vector>

namespace graft::sandbox {

/// The pixels of a PNG file.
struct Image : DecodedAsset {
    /// No two images have the same, so a reloaded one never finds the textures of the old one.
    std::uint32_t serial = 0;
    int width = 0;
    int height = 0;
    /// Row by row from the top. Alpha is not multiplied in.
    std::vector<ImU32> pixels;
};

host::Result<AssetCache::Asset> decodeImage(std::string&& file);

/// What stands for an image that is missing or broken. Its serial is zero.
std::shared_ptr<Image> makePlaceholder();

}  // namespace graft::sandbox
