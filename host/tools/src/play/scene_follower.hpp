#pragma once

#include "scene/edits.hpp"

namespace graft::tools {

/// Brings Edit's scenes, with the unsaved edits, to the scenes of Play that a Restart does not
/// know: those that gameplay has loaded from the same files, and those of an opened slot.
class SceneFollower {
public:
    /// Play begins with Edit's scenes as texts that have no file.
    enum class Texts { leftToRestart, followed };

    explicit SceneFollower(Texts texts) : texts_(texts) {}

    /// Whether Play has that scene as such a text.
    static bool serves(const host::World& play, std::string_view source);

    host::Status follow(const host::World& edit, const Edits& edits, host::World& play);

private:
    Texts texts_;
    /// The texts of the two Worlds after the latest call.
    std::vector<std::shared_ptr<const std::string>> ofEdit_;
    std::vector<std::shared_ptr<const std::string>> ofPlay_;
};

}  // namespace graft::tools
