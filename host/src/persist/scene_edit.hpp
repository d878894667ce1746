#pragma once

#include "dispatch/dispatcher.hpp"
#include "persist/absent_names.hpp"

#include <memory>
#include <string>

namespace graft::host {

/// Applies to the World what differs between a loaded scene's text and a new one, and leaves all
/// else as the game has made it. A mistake in the text changes nothing. What the game then refuses,
/// such as a vetoed removal, is a warning. An edit of a prefab also reaches what other scenes have
/// made of it. Outside callbacks.
Status editScene(Dispatcher& world, Scenes::SceneId id, std::shared_ptr<const std::string> text,
                 AbsentNames absent);

/// Whether `text` could be loaded in place of the scene's, if `actors` were those of its entries.
Status checkScene(Dispatcher& world, const Scenes::Scene& loaded, const std::string& text,
                  const std::vector<GraftActor>& actors, AbsentNames absent);

}  // namespace graft::host
