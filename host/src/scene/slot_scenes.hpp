#pragma once

#include "lifecycle/scenes.hpp"

namespace graft::host {

class Assets;

/// Lets the scenes of an opened slot follow their files again. A save has only the checksum of each
/// scene's text, and an edit is applied as the difference from that text.
class SlotScenes {
public:
    /// Keeps the texts that a slot has just been saved with, since the files may change.
    void noteSaved(std::string_view slot, const Scenes& scenes);
    /// Gives each scene its text, if that was kept or is still its asset's.
    void noteOpened(std::string_view slot, Scenes& scenes, Assets& assets) const;
    /// For a scene that an editor has saved. A slot may already have some of the edits in its new
    /// text, so the difference must not be applied to it.
    void forget(Scenes::SceneId id);

private:
    struct Kept {
        std::shared_ptr<const std::string> text;
        std::filesystem::path file;
        std::set<std::string> unknown;
    };

    std::map<std::pair<std::string, Scenes::SceneId>, Kept> kept_;
};

}  // namespace graft::host
