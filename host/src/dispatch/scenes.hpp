#pragma once

#include "dispatch/broadcasts.hpp"
#include "dispatch/drafts.hpp"
#include "dispatch/part.hpp"
#include "dispatch/teardown.hpp"
#include "platform/files.hpp"

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// The scenes that have been loaded into a World, and their players.
class Scenes : Part {
public:
    /// Zero is none, and no number is used twice.
    using SceneId = std::uint64_t;

    struct Scene {
        std::string source;
        /// What the World has last applied of it. Null if it came with a save.
        std::shared_ptr<const std::string> text{};
        bool strict = false;
        /// The fields of that text which no type had, and which a later build may have.
        std::set<std::string> unknown{};
        /// By its entries.
        std::vector<GraftActor> actors{};
        GraftActor player = 0;
        /// If it follows a file: that file, how it was when last read, and whether that was
        /// refused.
        std::filesystem::path file{};
        std::optional<FileStamp> stamp{};
        bool refused = false;
    };

    /// One that is yet to be spawned.
    struct Player {
        SceneId scene;
        Prefabs::Resolved kind;
    };

    Scenes(const Part& part, Drafts& drafts, Teardown& teardown, Broadcasts& broadcasts)
        : Part(part), drafts_(&drafts), teardown_(&teardown), broadcasts_(&broadcasts) {}

    /// Notes a scene whose actors are about to be created.
    void addScene(Scene scene, std::optional<Prefabs::Resolved> player);
    /// All that were loaded from that source, with their players.
    GraftStatus unloadScene(std::string_view source);
    GraftStatus unknownScene(std::string_view source) const;

    /// In the order of their loading.
    const std::map<SceneId, Scene>& all() const { return scenes_; }
    std::vector<SceneId> scenesFrom(std::string_view source) const;
    /// Null or zero if there is none.
    Scene* findScene(SceneId id);
    SceneId sceneAfter(SceneId id) const;

    /// Between frames: says which player a scene is yet to spawn, if any.
    void owePlayer(SceneId id, std::optional<Prefabs::Resolved> player);

    /// A frame takes the players that are owed as it begins, and spawns them when it is over. One
    /// whose archetype is parked waits for that.
    void beginFrame() { due_ = players_.size(); }
    void spawnPlayers();

    const std::vector<Player>& players() const { return players_; }

    SceneId newest() const { return newest_; }
    /// Each player's scene is one of `scenes`.
    void restore(std::map<SceneId, Scene> scenes, SceneId newest, std::vector<Player> players) {
        scenes_ = std::move(scenes);
        newest_ = newest;
        players_ = std::move(players);
    }

private:
    Drafts* drafts_;

    Teardown* teardown_;
    Broadcasts* broadcasts_;
    std::map<SceneId, Scene> scenes_;
    SceneId newest_ = 0;
    std::vector<Player> players_;
    std::size_t due_ = 0;
};

}  // namespace graft::host
