#include "ui/media/media.hpp"

namespace graft::sandbox {

void Media::beginDrawing(std::uint64_t frame) {
    constexpr std::chrono::milliseconds betweenChecks(250);
    const std::uint64_t before = std::exchange(frame_, frame);
    clock_.now += frame_ > before ? frame_ - before : 1;
    // Off screen, a drawing is rare, and has to show the files as they are.
    const auto now = std::chrono::steady_clock::now();
    if (followsFiles_ && (!screen_->isVisible() || now - checked_ >= betweenChecks)) {
        checked_ = now;
        ++clock_.fileCheck;
    }
    blitter_.beginDrawing(screen_->renderer(), screen_->density());
    textures_.beginDrawing(screen_->renderer());
    sheets_.releaseIdle();
}

host::Value Media::describe() const {
    return host::Value::Object{{"images", sheets_.describe()},
                               {"textures", textures_.size()},
                               {"audio", soundtrack_.describe()}};
}

}  // namespace graft::sandbox
