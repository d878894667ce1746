#pragma once

#include "events/broadcasts.hpp"
#include "invoke/subsystem_with.hpp"
#include "lifecycle/drafts.hpp"
#include "lifecycle/teardown.hpp"
#include "os/files.hpp"

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// The scenes that have been loaded into a World, and their players.
class Scenes : public StateKind, SubsystemWith<Drafts, Teardown, Broadcasts, const Prefabs> {
public:
    /// Zero is none, and no number is used twice.
    using SceneId = std::uint64_t;

    struct Scene {
        std::string source;
        /// What the World has last applied of it. Null if it came with a save.
        std::shared_ptr<const std::string> text{};
        bool strict = false;
        /// The fields of `text` which no type had, and which a later build may have.
        std::set<std::string> unknown{};
        /// The actor of each entry.
        std::vector<GraftActor> actors{};
        GraftActor player = 0;
        /// For a scene that follows a file: the file, its stamp when last read, and whether the
        /// text was refused.
        std::filesystem::path file{};
        std::optional<FileStamp> stamp{};
        bool refused = false;
    };

    using SubsystemWith::SubsystemWith;

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;

    /// Notes a scene whose actors are about to be created.
    SceneId addScene(Scene scene, std::optional<Prefabs::Resolved> player);
    /// Undoes `addScene`, for a scene whose actors could not be created.
    void forgetScene(SceneId id);
    /// Unloads every scene that was loaded from `source`, with its player.
    GraftStatus unloadScene(std::string_view source);
    GraftStatus unknownScene(std::string_view source) const;

    /// In the order of their loading.
    const std::map<SceneId, Scene>& all() const { return scenes_; }
    std::vector<SceneId> scenesFrom(std::string_view source) const;
    /// Null if there is none.
    Scene* findScene(SceneId id);

    /// Between frames: says which player a scene is yet to spawn, if any.
    void setPendingPlayer(SceneId id, std::optional<Prefabs::Resolved> player);

    /// A frame takes the pending players as it begins, and spawns them when it is over. A player
    /// waits for as long as its archetype is parked.
    void beginFrame() { due_ = players_.size(); }
    void spawnPlayers();

private:
    /// A player that is yet to be spawned.
    struct Player {
        SceneId scene;
        ArchetypeIndex archetype;
        Prefabs::Number prefab;
    };

    void addPlayer(SceneId scene, Prefabs::Resolved kind) {
        players_.push_back({scene, kind.archetype, Prefabs::numberOf(kind.prefab)});
    }
    Prefabs::Resolved kindOf(const Player& player) const {
        return {player.archetype, get<Prefabs>().numbered(player.prefab)};
    }

    std::map<SceneId, Scene> scenes_;
    SceneId newest_ = 0;
    std::vector<Player> players_;
    std::size_t due_ = 0;
};

}  // namespace graft::host
