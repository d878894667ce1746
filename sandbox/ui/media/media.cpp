#include "ui/media/media.hpp"

namespace graft::sandbox {

void Media::beginDrawing() {
    constexpr std::chrono::milliseconds betweenChecks(250);
    const std::uint64_t before = std::exchange(frame_, game_->world().frame());
    clock_.now += frame_ > before ? frame_ - before : 1;
    // Off screen, a drawing is rare, and has to show the files as they are.
    const auto now = std::chrono::steady_clock::now();
    if (game_->options().watch && (!screen_->isVisible() || now - checked_ >= betweenChecks)) {
        checked_ = now;
        ++clock_.fileCheck;
    }
    blitter_.beginDrawing(screen_->renderer(), screen_->density());
    textures_.beginDrawing(screen_->renderer());
    sheets_.releaseIdle();
}

void Media::reserveImages() const {
    host::World& world = game_->world();
    std::set<std::string> names;
    for (const GraftActor actor : host::Survey(world).changedSince(typeName<core::Sprite>(), {})) {
        const host::Result<host::Value> image = world.get(actor, typeName<core::Sprite>(), "image");
        if (const std::string* name = image ? image->as<std::string>() : nullptr) {
            names.insert(*name);
        }
    }
    for (const std::string& name : names) {
        if (const host::Result<std::filesystem::path> file = game_->runtime().findAsset(name)) {
            (void)world.reserveFile(*file, host::FileUse::input);
        }
    }
}

host::Value Media::describe() const {
    return host::Value::Object{{"images", sheets_.describe()},
                               {"textures", textures_.size()},
                               {"audio", soundtrack_.describe()}};
}

}  // namespace graft::sandbox
