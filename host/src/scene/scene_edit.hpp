#pragma once

#include "lifecycle/scenes.hpp"
#include "scene/absent_names.hpp"
#include "scene/scene_subsystems.hpp"

#include <memory>
#include <string>

namespace graft::host {

/// Applies to the World what differs between a loaded scene's text and a new one, and leaves all
/// else as the game has made it. A mistake in the text changes nothing. What the game then refuses,
/// such as a vetoed removal, is a warning. An edit of a prefab also reaches the actors that other
/// scenes have made from it. Call it outside callbacks.
Status editScene(const SceneSubsystems& world, Scenes::SceneId id,
                 std::shared_ptr<const std::string> text, AbsentNames absent);

}  // namespace graft::host
