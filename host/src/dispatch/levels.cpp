#include "dispatch/levels.hpp"

namespace graft::host {

GraftStatus Levels::setPresented(std::string_view layer, bool presented) {
    if (const GraftStatus status = invoker_->checkDepth(); status != GRAFT_OK) {
        return status;
    }
    const std::optional<LayerIndex> index = storage_->layers().ensure(layer);
    if (!index) {
        return tooManyLayers();
    }
    if (storage_->layers()[*index].presented == presented) {
        return GRAFT_OK;
    }
    const std::vector<GraftActor> actors = actorsOf(*index);
    storage_->layers()[*index].presented = presented;
    if (presented) {
        broadcasts_->announce(GRAFT_READY_LAYER, layer);
        creation_->start(actors);
    }
    // Outside callbacks, starting them has done this.
    if (!presented || invoker_->inCallback()) {
        activity_->settle(actors);
    }
    return GRAFT_OK;
}

GraftStatus Levels::moveToLayer(GraftActor actor, std::string_view layer) {
    const std::optional<LayerIndex> index = storage_->layers().ensure(layer);
    if (!index) {
        return tooManyLayers();
    }
    storage_->actors()[actor].layer = *index;
    creation_->start({&actor, 1});
    return GRAFT_OK;
}

GraftStatus Levels::tooManyLayers() const {
    return errors_->fail(GRAFT_ERROR_OVER_LIMIT, "a World has at most ", Layers::limit, " layers");
}

void Levels::unloadLayer(std::string_view layer) {
    if (const std::optional<LayerIndex> index = storage_->layers().find(layer)) {
        teardown_->destroyAll(actorsOf(*index));
    }
}

std::vector<GraftActor> Levels::actorsOf(LayerIndex layer) const {
    return storage_->actors().living(
        [&](const ActorRecord& record) { return record.layer == layer; });
}

void Levels::addScene(Scene scene, std::optional<Prefabs::Resolved> player) {
    broadcasts_->announce(GRAFT_READY_SCENE, scene.source);
    scenes_.emplace(++newest_, std::move(scene));
    if (player) {
        players_.push_back({newest_, *player});
    }
}

std::vector<Levels::SceneId> Levels::scenesFrom(std::string_view source) const {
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

Levels::Scene* Levels::findScene(SceneId id) {
    const auto found = scenes_.find(id);
    return found != scenes_.end() ? &found->second : nullptr;
}

Levels::SceneId Levels::sceneAfter(SceneId id) const {
    const auto found = scenes_.upper_bound(id);
    return found != scenes_.end() ? found->first : 0;
}

GraftStatus Levels::unknownScene(std::string_view source) const {
    std::vector<std::string> sources;
    for (const auto& [id, scene] : scenes_) {
        sources.push_back(scene.source);
    }
    return errors_->fail(GRAFT_ERROR_UNKNOWN_SCENE, "no scene \"", source, "\" is loaded",
                         suggestion(source, sources));
}

GraftStatus Levels::unloadScene(std::string_view source) {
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

void Levels::spawnPlayers() {
    while (due_ > 0) {
        const auto [id, kind] = players_.front();
        players_.erase(players_.begin());
        --due_;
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
