#include "lifecycle/scenes.hpp"

#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {

Scenes::SceneId Scenes::addScene(Scene scene, std::optional<Prefabs::Resolved> player) {
    makeRoomForOne(players_);
    get<Broadcasts>().announce(GRAFT_READY_SCENE, scene.source);
    scenes_.emplace(++newest_, std::move(scene));
    setPendingPlayer(newest_, player);
    return newest_;
}

void Scenes::forgetScene(SceneId id) {
    scenes_.erase(id);
    setPendingPlayer(id, std::nullopt);
}

void Scenes::setPendingPlayer(SceneId id, std::optional<Prefabs::Resolved> player) {
    std::erase_if(players_, [&](const Player& each) { return each.scene == id; });
    if (player) {
        addPlayer(id, *player);
    }
}

std::vector<Scenes::SceneId> Scenes::scenesFrom(std::string_view source) const {
    std::vector<SceneId> found;
    const std::filesystem::path file = absolutePathOf(pathFromUtf8(source));
    for (const auto& [id, scene] : scenes_) {
        if (scene.source == source || (!scene.file.empty() && absolutePathOf(scene.file) == file)) {
            found.push_back(id);
        }
    }
    return found;
}

Scenes::Scene* Scenes::findScene(SceneId id) {
    const auto found = scenes_.find(id);
    return found != scenes_.end() ? &found->second : nullptr;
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
    get<Teardown>().destroyAll(std::move(actors));
    return GRAFT_OK;
}

void Scenes::spawnPlayers() {
    while (due_ > 0) {
        const SceneId id = players_.front().scene;
        const Prefabs::Resolved kind = kindOf(players_.front());
        players_.erase(players_.begin());
        --due_;
        if (isParked(storage_->catalog(), kind.archetype)) {
            addPlayer(id, kind);
            continue;
        }
        const std::string source = scenes_.at(id).source;
        const std::string_view name = kind.prefab != nullptr
                                          ? kind.prefab->name
                                          : storage_->catalog().archetype(kind.archetype).name;
        GraftActor actor = 0;
        if (get<Drafts>().spawn({name, "player"}, {}, {}, actor) != GRAFT_OK) {
            warn(concat(source, ": the player could not be spawned: ", errors_->message()));
        } else if (Scene* scene = findScene(id)) {
            scene->player = actor;
        }
    }
}

void Scenes::copyState(StateCopier& copier) {
    copier.copy(scenes_, newest_, players_);
}

void Scenes::save(StateWriter& writer) const {
    writer.put("newestScene", writer.unhashed(newest_));
    writer.put("scenes", writer.list(scenes_, [&](const auto& entry) {
        const auto& [id, scene] = entry;
        std::vector<GraftActor> actors = scene.actors;
        if (writer.isHashing()) {
            // Only what unloading the scene would destroy counts, and not how its file is read.
            actors.push_back(scene.player);
            std::erase_if(actors,
                          [&](GraftActor actor) { return !storage_->actors().isAlive(actor); });
            std::ranges::sort(actors);
        }
        Value saved = Value::Object{{"id", writer.unhashed(id)},
                                    {"source", writer.unhashed(scene.source)},
                                    {"strict", writer.unhashed(scene.strict)},
                                    {"player", writer.unhashed(Value::Handle{scene.player})},
                                    {"actors", writer.numbers(actors)}};
        const auto pending = std::ranges::find(players_, id, &Player::scene);
        if (pending != players_.end()) {
            saved.set("owedPlayer", Prefabs::write(writer, kindOf(*pending)));
        }
        return saved;
    }));
}

void Scenes::restore(StateReader& reader, Node root) {
    newest_ = root["newestScene"].count(mostIds);
    root["scenes"].forEach([&](Node saved) {
        saved.allow({"id", "source", "strict", "player", "actors", "owedPlayer"});
        const SceneId id = saved.need("id").count(newest_);
        scenes_[id] = {.source = readText(saved["source"]),
                       .strict = saved["strict"].flag(),
                       .actors = StateReader::readHandles(saved["actors"]),
                       .player = readHandle(saved["player"])};
        if (const Node pending = saved["owedPlayer"]) {
            pending.allow({"archetype", "prefab"});
            addPlayer(id, get<Prefabs>().read(reader, pending));
        }
    });
}

}  // namespace graft::host
