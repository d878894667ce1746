#pragma once

#include "support/scratch.hpp"

#include <stb_image.h>

#include <array>
#include <memory>
#include <stdexcept>

namespace graft::test {

class Picture {
public:
    explicit Picture(const fs::path& file)
        : pixels_(stbi_load(file.c_str(), &width, &height, nullptr, 3), stbi_image_free) {
        if (!pixels_) {
            throw std::runtime_error(file.string() + " is no picture");
        }
    }

    std::array<int, 3> at(int x, int y) const {
        const stbi_uc* pixel = pixels_.get() + 3 * (std::ptrdiff_t{y} * width + x);
        return {pixel[0], pixel[1], pixel[2]};
    }

    int width = 0;
    int height = 0;

private:
    std::unique_ptr<stbi_uc, void (*)(void*)> pixels_;
};

}  // namespace graft::test
