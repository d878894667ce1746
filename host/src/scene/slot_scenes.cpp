#include "scene/slot_scenes.hpp"

#include "base/checksum.hpp"
#include "invoke/assets.hpp"

namespace graft::host {

void SlotScenes::noteSaved(std::string_view slot, const Scenes& scenes) {
    std::erase_if(kept_, [&](const auto& each) { return each.first.first == slot; });
    for (const auto& [id, scene] : scenes.all()) {
        if (scene.text) {
            kept_[{std::string(slot), id}] = {scene.text, scene.file, scene.unknown};
        }
    }
}

void SlotScenes::noteOpened(std::string_view slot, Scenes& scenes, Assets& assets) const {
    for (const auto& [id, opened] : scenes.all()) {
        const std::optional<std::uint32_t> checksum = opened.savedChecksum;
        Scenes::Scene& scene = *scenes.findScene(id);
        // With no stamp, the next look at the file applies what was edited after the save.
        if (const auto found = kept_.find({std::string(slot), id});
            found != kept_.end() && checksumOf(*found->second.text) == checksum) {
            scene.text = found->second.text;
            scene.file = found->second.file;
            scene.unknown = found->second.unknown;
        } else if (const Result<std::string_view> text =
                       assets.read(scene.name, Assets::Form::bytes);
                   text && checksumOf(*text) == checksum) {
            scene.text = std::make_shared<const std::string>(*text);
            scene.file = assets.originOf(scene.name).file;
        }
    }
}

void SlotScenes::forget(Scenes::SceneId id) {
    std::erase_if(kept_, [&](const auto& each) { return each.first.second == id; });
}

}  // namespace graft::host
