#include "dispatch/scenes.hpp"

namespace graft::host {

void Scenes::addScene(Scene scene, std::optional<Prefabs::Resolved> player) {
    broadcasts_->announce(GRAFT_READY_SCENE, scene.source);
    scenes_.emplace(++newest_, std::move(scene));
    owePlayer(newest_, player);
}

void Scenes::owePlayer(SceneId id, std::optional<Prefabs::Resolved> player) {
    std::erase_if(players_, [&](const Player& each) { return each.scene == id; });
    if (player) {
        players_.push_back({id, *player});
    }
}

std::vector<Scenes::SceneId> Scenes::scenesFrom(std::string_view source) const {
    std::vector<SceneId> found;
    const std::filesystem::path file =
        std::filesystem::absolute(source.empty() ? "." : source).lexically_normal();
    for (const auto& [id, scene] : scenes_) {
        if (scene.source == source || scene.file.lexically_normal() == file) {
            found.push_back(id);
        }
    }
    return found;
}

Scenes::Scene* Scenes::findScene(SceneId id) {
    const auto found = scenes_.find(id);
    return found != scenes_.end() ? &found->second : nullptr;
}

Scenes::SceneId Scenes::sceneAfter(SceneId id) const {
    const auto found = scenes_.upper_bound(id);
    return found != scenes_.end() ? found->first : 0;
}

GraftStatus Scenes::unknownScene(std::string_view source) const {
    std::vector<std::string> sources;
    for (const auto& [id, scene] : scenes_) {
        sources.push_back(scene.source);
    }
    return errors_->fail(GRAFT_ERROR_UNKNOWN_SCENE, "no scene \"", source, "\" is loaded",
                         suggestion(source, sources));
}

GraftStatus Scenes::unloadScene(std::string_view source) {
    const std::vector<SceneId> ids = scenesFrom(source);
    if (ids.empty()) {
        return unknownScene(source);
    }
    std::vector<GraftActor> actors;
    for (const SceneId id : ids) {
        const Scene scene = std::move(scenes_.extract(id).mapped());
        actors.insert(actors.end(), scene.actors.begin(), scene.actors.end());
        actors.push_back(scene.player);
    }
    for (std::size_t i = players_.size(); i > 0; --i) {
        if (!scenes_.contains(players_[i - 1].scene)) {
            players_.erase(players_.begin() + static_cast<std::ptrdiff_t>(i - 1));
            due_ -= i <= due_ ? 1 : 0;
        }
    }
    teardown_->destroyAll(std::move(actors));
    return GRAFT_OK;
}

void Scenes::spawnPlayers() {
    while (due_ > 0) {
        const auto [id, kind] = players_.front();
        players_.erase(players_.begin());
        --due_;
        if (isParked(storage_->catalog(), kind.archetype)) {
            players_.push_back({id, kind});
            continue;
        }
        const std::string source = scenes_.at(id).source;
        const std::string_view name = kind.prefab != nullptr
                                          ? kind.prefab->name
                                          : storage_->catalog().archetype(kind.archetype).name;
        GraftActor actor = 0;
        if (drafts_->spawn({name, "player"}, {}, {}, actor) != GRAFT_OK) {
            warn(concat(source, ": the player could not be spawned: ", errors_->message()));
        } else if (Scene* scene = findScene(id)) {
            scene->player = actor;
        }
    }
}

}  // namespace graft::host
