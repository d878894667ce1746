#include "ui/media/image.hpp"

#include <stb_image.h>

#include <cstring>

namespace graft::sandbox {
namespace {

host::Error badImage(std::string why) {
    return {GRAFT_ERROR_INVALID_ARGUMENT, std::move(why)};
}

}  // namespace

host::Result<AssetCache::Asset> decodeImage(std::string&& file) {
    constexpr std::uint64_t longestSide = 8192;
    constexpr std::uint64_t mostPixels = std::uint64_t{4096} * 4096;
    constexpr std::size_t headerSize = 24;
    // stb_image would also try its other formats.
    if (!file.starts_with("\x89PNG\r\n\x1a\n")) {
        return badImage(file.empty() ? "the file is empty" : "it is no PNG file");
    }
    if (file.size() < headerSize || file.rfind("IEND") == std::string::npos) {
        return badImage("the file is cut short");
    }
    const auto* const bytes = reinterpret_cast<const stbi_uc*>(file.data());
    const auto sideAt = [&](std::size_t first) {
        std::uint64_t side = 0;
        for (std::size_t i = first; i < first + 4; ++i) {
            side = side << 8U | bytes[i];
        }
        return side;
    };
    const std::uint64_t width = sideAt(16);
    const std::uint64_t height = sideAt(20);
    if (file.compare(12, 4, "IHDR") != 0) {
        return badImage("the file is damaged: it does not begin with its size");
    }
    if (width > longestSide || height > longestSide || width * height > mostPixels) {
        return badImage("it has " + std::to_string(width) + " by " + std::to_string(height) +
                        " pixels, but may have at most 8192 on a side and 4096 by 4096 in all");
    }
    auto image = std::make_shared<Image>();
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(bytes, static_cast<int>(file.size()), &image->width, &image->height,
                              nullptr, 4),
        stbi_image_free);
    if (!pixels) {
        const char* const reason = stbi_failure_reason();
        return badImage(std::string("the file is damaged: ") +
                        (reason != nullptr ? reason : "it cannot be decoded"));
    }
    static std::uint32_t decoded = 0;
    image->serial = ++decoded;
    image->pixels.resize(static_cast<std::size_t>(image->width) *
                         static_cast<std::size_t>(image->height));
    image->bytes = image->pixels.size() * sizeof(ImU32);
    std::memcpy(image->pixels.data(), pixels.get(), image->bytes);
    return AssetCache::Asset(std::move(image));
}

std::shared_ptr<Image> makePlaceholder() {
    constexpr int side = 4;
    auto image = std::make_shared<Image>();
    image->width = image->height = side;
    for (int i = 0; i < side * side; ++i) {
        image->pixels.push_back((i / side + i) % 2 == 0 ? IM_COL32(255, 0, 255, 255)
                                                        : IM_COL32(48, 0, 48, 255));
    }
    return image;
}

}  // namespace graft::sandbox
