#pragma once

#include "invoke/subsystem.hpp"

namespace graft::host {

class Activity;
class Creation;
class Drafts;
class Edits;
class LayerRequests;
class Prefabs;
class Requirements;
class Scenes;
class Teardown;
class WritesByName;

/// The subsystems that loading and editing a scene use.
struct SceneSubsystems {
    Subsystem base;
    const Logger& logger;
    Prefabs& prefabs;
    const Requirements& requirements;
    Drafts& drafts;
    Creation& creation;
    Edits& edits;
    Activity& activity;
    Teardown& teardown;
    LayerRequests& layerRequests;
    Scenes& scenes;
    WritesByName& byName;
};

}  // namespace graft::host
