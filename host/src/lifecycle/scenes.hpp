#pragma once

#include "events/broadcasts.hpp"
#include "invoke/subsystem_with.hpp"
#include "lifecycle/child_index.hpp"
#include "lifecycle/drafts.hpp"
#include "lifecycle/peers.hpp"
#include "lifecycle/teardown.hpp"
#include "os/files.hpp"

#include <graft/host/scene_child.hpp>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// The scenes that have been loaded into a World, the actors that belong to each, and its players.
class Scenes : public StateKind,
               SubsystemWith<Drafts, Teardown, Broadcasts, const Prefabs, const Peers, ChildIndex> {
public:
    /// Zero is none, and no number is used twice.
    using SceneId = std::uint64_t;

    /// What a scene's players are made from.
    struct PlayerKind {
        ArchetypeIndex archetype;
        Prefabs::Number prefab;
    };

    struct Scene {
        std::string source;
        /// What the World has last applied of it. Null if it came with a save.
        std::shared_ptr<const std::string> text{};
        bool strict = false;
        /// A switch of scenes leaves it loaded.
        bool persistent = false;
        /// What gameplay calls it: the name of the asset.
        std::string name{};
        /// The fields of `text` which no type had, and which a later build may have.
        std::set<std::string> unknown{};

        /// The actor of each of its "actors", and their descendants and the players'.
        std::vector<GraftActor> actors{};
        std::vector<SceneChild> children{};
        /// The actors that have joined it since, and those that have left it.
        std::vector<GraftActor> spawned{};
        std::vector<GraftActor> released{};

        std::optional<PlayerKind> playerKind{};
        /// By peer. A player that is zero is yet to be spawned.
        std::map<std::uint64_t, GraftActor> players{};

        /// For a scene that follows a file: the file, its stamp when last read, and whether the
        /// text was refused.
        std::filesystem::path file{};
        std::optional<FileStamp> stamp{};
        bool refused = false;
        /// What the file has, if the World has gone back to before that was saved.
        std::shared_ptr<const std::string> onDisk{};
        /// If it came with a save: the checksum of the text that it had then.
        std::optional<std::uint32_t> savedChecksum{};
        /// Its actors are being destroyed.
        bool isClosing = false;
    };

    /// Each count rises when the scenes' lists of actors change other than by `append`.
    struct Revision {
        bool operator==(const Revision&) const = default;

        std::uint64_t edits = 0;
        std::uint64_t restores = 0;
    };

    using SubsystemWith::SubsystemWith;

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void noteCopiedBack() override {
        ++revision_.restores;
        mayOwe_ = true;
    }

    /// Notes a scene whose actors are about to be created.
    SceneId addScene(Scene scene, std::optional<Prefabs::Resolved> player);
    /// Undoes `addScene`, for a scene whose actors could not be created.
    void forgetScene(SceneId id) { scenes_.erase(id); }
    /// After an edit.
    void setActors(SceneId id, std::vector<GraftActor> actors, std::vector<SceneChild> children);
    /// Unloads every scene that was loaded from `source`.
    GraftStatus unloadScene(std::string_view source);
    /// Destroys all that belong to them, also what the teardown spawns.
    void unload(std::span<const SceneId> ids);
    GraftStatus unknownScene(std::string_view source) const;

    /// In the order of their loading.
    const std::map<SceneId, Scene>& all() const { return scenes_; }
    std::vector<SceneId> scenesFrom(std::string_view source) const;
    /// Null if there is none.
    Scene* findScene(SceneId id);

    /// The actors that exist and belong to the scene: its entries first.
    std::vector<GraftActor> membersOf(const Scene& scene) const;
    /// For `spawned` and `released`. It drops the actors that are gone before the list grows.
    void append(std::vector<GraftActor>& list, GraftActor actor) const;
    Revision revision() const { return revision_; }

    /// Between frames: says what the scene's players are made from, if anything. A peer that has
    /// no player in `players` is owed one.
    void setPlayerKind(SceneId id, std::optional<Prefabs::Resolved> kind);
    void owePlayers(std::uint64_t peer);
    void destroyPlayers(std::uint64_t peer);
    /// A frame takes the owed players as it begins, and spawns them when it is over. A player
    /// waits for as long as its archetype is parked.
    void beginFrame();
    void spawnPlayers();

private:
    void spawnPlayer(SceneId id, std::uint64_t peer);
    /// Notes the children that a player's prefab has given it.
    void noteChildren(Scene& scene, GraftActor player) const;
    std::vector<GraftActor> existing(std::vector<GraftActor> actors) const;
    Value saveScene(StateWriter& writer, SceneId id, const Scene& scene) const;
    void savePlayers(StateWriter& writer, const Scene& scene, Value& saved) const;
    void restorePlayers(StateReader& reader, Node saved, Scene& scene) const;

    std::map<SceneId, Scene> scenes_;
    SceneId newest_ = 0;
    Revision revision_{1, 1};
    /// The scenes and peers whose players this frame spawns.
    std::vector<std::pair<SceneId, std::uint64_t>> due_;
    /// Whether a frame has to look for owed players.
    bool mayOwe_ = true;
};

/// For saves and recordings.
Value writeSceneChildren(std::span<const SceneChild> children);
std::vector<SceneChild> readSceneChildren(Node list);

}  // namespace graft::host
