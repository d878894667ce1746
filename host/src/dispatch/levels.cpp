#include "dispatch/levels.hpp"

namespace graft::host {

GraftStatus Levels::setPresented(std::string_view layer, bool presented) {
    if (const GraftStatus status = invoker_->checkDepth(); status != GRAFT_OK) {
        return status;
    }
    const std::optional<LayerIndex> index = storage_->layers().ensure(layer);
    if (!index) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, "a World has at most ", Layers::limit,
                             " layers");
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
    activity_->settle(actors);
    return GRAFT_OK;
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

void Levels::addScene(std::string_view name, std::span<const GraftActor> actors,
                      std::string_view player) {
    std::vector<GraftActor>& known = scenes_[std::string(name)];
    std::erase_if(known, [&](GraftActor actor) { return !storage_->actors().isAlive(actor); });
    known.insert(known.end(), actors.begin(), actors.end());
    if (!player.empty()) {
        players_.push_back({std::string(name), *storage_->catalog().findArchetype(player)});
    }
    broadcasts_->announce(GRAFT_READY_SCENE, name);
}

GraftStatus Levels::unloadScene(std::string_view name) {
    const auto found = scenes_.find(name);
    if (found == scenes_.end()) {
        return errors_->fail(GRAFT_ERROR_UNKNOWN_SCENE, "no scene \"", name, "\" is loaded");
    }
    for (std::size_t i = players_.size(); i > 0; --i) {
        if (players_[i - 1].scene == name) {
            players_.erase(players_.begin() + static_cast<std::ptrdiff_t>(i - 1));
            due_ -= i <= due_ ? 1 : 0;
        }
    }
    teardown_->destroyAll(std::move(scenes_.extract(found).mapped()));
    return GRAFT_OK;
}

void Levels::spawnPlayers() {
    while (due_ > 0) {
        const Player player = players_.front();
        players_.erase(players_.begin());
        --due_;
        GraftActor actor = 0;
        if (drafts_->spawn({storage_->catalog().archetype(player.archetype).name, "player"}, {}, {},
                           actor) != GRAFT_OK) {
            warn(concat(player.scene, ": the player could not be spawned: ", errors_->message()));
        } else if (const auto scene = scenes_.find(player.scene); scene != scenes_.end()) {
            scene->second.push_back(actor);
        }
    }
}

}  // namespace graft::host
