#pragma once

#include "checkpoint/world_copy.hpp"
#include "lifecycle/scenes.hpp"

#include <map>
#include <string>

namespace graft::host {

class WorldState;
struct WorldTables;

/// A state in the form that any builds and any Runtime can restore.
struct Snapshot {
    /// A snapshot's content.
    std::string bytes;
    /// Only what the bytes leave out of the scenes: their texts, unknown fields and files.
    std::map<Scenes::SceneId, Scenes::Scene> scenes{};
};

Result<Snapshot> snapshotOf(WorldState& world);

/// What the World would have given when the copy was made. It runs no plugin's code.
Result<Snapshot> snapshotOf(const WorldCopy& copy, Environment& environment,
                            const WorldTables& tables);

}  // namespace graft::host
