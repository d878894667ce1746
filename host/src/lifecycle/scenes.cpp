#include "lifecycle/scenes.hpp"

#include "base/checksum.hpp"
#include "base/scope_exit.hpp"
#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {
namespace {

Value writeSceneChild(const SceneChild& child) {
    Value saved = Value::Object{{"actor", Value::Handle{child.actor}},
                                {"parent", Value::Handle{child.parent}}};
    if (child.position) {
        saved.set("position", *child.position);
    }
    setIfAny(saved, "prefab", child.prefab);
    return saved;
}

SceneChild readSceneChild(Node saved) {
    saved.allow({"actor", "parent", "position", "prefab"});
    const std::string prefab = readText(saved["prefab"]);
    return {
        readHandle(saved["actor"]), readHandle(saved["parent"]),
        saved["position"] ? std::optional<std::size_t>(saved["position"].count32()) : std::nullopt,
        prefab, std::string(keyInName(prefab))};
}

}  // namespace

Value writeSceneChildren(std::span<const SceneChild> children) {
    Value::List list;
    std::ranges::transform(children, std::back_inserter(list), writeSceneChild);
    return list;
}

std::vector<SceneChild> readSceneChildren(Node list) {
    std::vector<SceneChild> children;
    list.forEach([&](Node child) { children.push_back(readSceneChild(child)); });
    return children;
}

Scenes::SceneId Scenes::addScene(Scene scene, std::optional<Prefabs::Resolved> player) {
    get<Broadcasts>().announce(GRAFT_READY_SCENE, scene.source);
    scenes_.emplace(++newest_, std::move(scene));
    ++revision_.edits;
    withRollback([&] { setPlayerKind(newest_, player); }, [&] { forgetScene(newest_); });
    return newest_;
}

void Scenes::setActors(SceneId id, std::vector<GraftActor> actors,
                       std::vector<SceneChild> children) {
    scenes_.at(id).actors = std::move(actors);
    scenes_.at(id).children = std::move(children);
    ++revision_.edits;
}

std::vector<Scenes::SceneId> Scenes::scenesFrom(std::string_view source) const {
    std::vector<SceneId> found;
    const std::filesystem::path file = absolutePathOf(pathFromUtf8(source));
    for (const auto& [id, scene] : scenes_) {
        if (!scene.isClosing && (scene.source == source ||
                                 (!scene.file.empty() && absolutePathOf(scene.file) == file))) {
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

std::vector<GraftActor> Scenes::existing(std::vector<GraftActor> actors) const {
    std::erase_if(actors,
                  [&](GraftActor actor) { return storage_->actors().find(actor) == nullptr; });
    std::ranges::sort(actors);
    return actors;
}

std::vector<GraftActor> Scenes::membersOf(const Scene& scene) const {
    std::vector<GraftActor> members = scene.actors;
    std::set<GraftActor> others(scene.spawned.begin(), scene.spawned.end());
    for (const SceneChild& child : scene.children) {
        others.insert(child.actor);
    }
    for (const auto& [peer, player] : scene.players) {
        others.insert(player);
    }
    members.insert(members.end(), others.begin(), others.end());
    const std::vector<GraftActor> released = existing(scene.released);
    std::erase_if(members, [&](GraftActor actor) {
        return storage_->actors().find(actor) == nullptr ||
               std::ranges::binary_search(released, actor);
    });
    return members;
}

void Scenes::append(std::vector<GraftActor>& list, GraftActor actor) const {
    if (list.size() == list.capacity()) {
        std::erase_if(list,
                      [&](GraftActor each) { return storage_->actors().find(each) == nullptr; });
        list.reserve(2 * list.size() + 1);
    }
    list.push_back(actor);
}

GraftStatus Scenes::unloadScene(std::string_view source) {
    const std::vector<SceneId> ids = scenesFrom(source);
    if (ids.empty()) {
        return unknownScene(source);
    }
    unload(ids);
    return GRAFT_OK;
}

void Scenes::unload(std::span<const SceneId> ids) {
    const ScopeExit forget([&] {
        for (const SceneId id : ids) {
            scenes_.erase(id);
        }
    });
    // The bound ends a chain in which each teardown spawns its successor.
    constexpr int mostRounds = 8;
    for (int round = 0; round < mostRounds; ++round) {
        std::vector<GraftActor> actors;
        for (const SceneId id : ids) {
            scenes_.at(id).isClosing = true;
            std::ranges::copy_if(membersOf(scenes_.at(id)), std::back_inserter(actors),
                                 [&](GraftActor each) { return storage_->actors().isAlive(each); });
        }
        if (actors.empty()) {
            return;
        }
        get<Teardown>().destroyAll(std::move(actors));
    }
}

void Scenes::setPlayerKind(SceneId id, std::optional<Prefabs::Resolved> kind) {
    Scene& scene = scenes_.at(id);
    if (!kind) {
        scene.playerKind.reset();
        scene.players.clear();
        return;
    }
    scene.playerKind = {kind->archetype, Prefabs::numberOf(kind->prefab)};
    for (const std::uint64_t peer : get<Peers>().all()) {
        scene.players.try_emplace(peer);
    }
    mayOwe_ = true;
}

void Scenes::owePlayers(std::uint64_t peer) {
    for (auto& [id, scene] : scenes_) {
        if (scene.playerKind) {
            scene.players[peer] = 0;
        }
    }
    mayOwe_ = true;
}

void Scenes::destroyPlayers(std::uint64_t peer) {
    std::vector<GraftActor> players;
    for (auto& [id, scene] : scenes_) {
        const auto player = scene.players.extract(peer);
        if (!player) {
            continue;
        }
        players.push_back(player.mapped());
        std::set<GraftActor> gone{player.mapped()};
        std::erase_if(scene.children, [&](const SceneChild& child) {
            return gone.contains(child.parent) && gone.insert(child.actor).second;
        });
    }
    get<Teardown>().destroyAll(std::move(players));
}

void Scenes::beginFrame() {
    due_.clear();
    if (!mayOwe_) {
        return;
    }
    for (const auto& [id, scene] : scenes_) {
        for (const auto& [peer, player] : scene.players) {
            if (player == 0 && scene.playerKind) {
                due_.emplace_back(id, peer);
            }
        }
    }
    mayOwe_ = !due_.empty();
}

void Scenes::spawnPlayers() {
    for (const auto& [id, peer] : due_) {
        spawnPlayer(id, peer);
    }
}

void Scenes::spawnPlayer(SceneId id, std::uint64_t peer) {
    Scene* scene = findScene(id);
    if (scene == nullptr || !scene->playerKind || !scene->players.contains(peer) ||
        isParked(storage_->catalog(), scene->playerKind->archetype)) {
        return;
    }
    scene->players.erase(peer);
    const std::string source = scene->source;
    const Prefabs::Prefab* const prefab = get<Prefabs>().numbered(scene->playerKind->prefab);
    const std::string_view kind =
        prefab != nullptr ? prefab->name
                          : storage_->catalog().archetype(scene->playerKind->archetype).name;
    const std::string name = peer == 0 ? "player" : concat("player-", peer);
    GraftActor actor = 0;
    const GraftStatus status =
        get<Drafts>().spawn({kind, name}, {.scene = id, .peer = peer}, {}, actor);
    if (status != GRAFT_OK && status != GRAFT_ERROR_VETOED) {
        warn(concat(source, ": the player could not be spawned: ", errors_->message()));
    } else if (scene = findScene(id); scene != nullptr && status == GRAFT_OK) {
        scene->players[peer] = actor;
        noteChildren(*scene, actor);
    }
}

void Scenes::noteChildren(Scene& scene, GraftActor player) const {
    const Prefabs::Prefab* const prefab = get<Prefabs>().of(player);
    if (prefab == nullptr || !prefab->isTree()) {
        return;
    }
    for (const GraftActor child : get<ChildIndex>().descendantsOf(player)) {
        if (const Prefabs::Prefab* const part = get<Prefabs>().of(child);
            part != nullptr && rootNameOf(part->name) == prefab->name && part->isChild()) {
            scene.children.push_back(
                {child, parentOf(*storage_, child), {}, std::string(part->name), part->member.key});
        }
    }
}

void Scenes::copyState(StateCopier& copier) {
    copier.copy(scenes_, newest_);
}

void Scenes::save(StateWriter& writer) const {
    writer.put("newestScene", writer.unhashed(newest_));
    writer.put("scenes", writer.list(scenes_, [&](const auto& entry) {
        return saveScene(writer, entry.first, entry.second);
    }));
}

Value Scenes::saveScene(StateWriter& writer, SceneId id, const Scene& scene) const {
    // For the hash, only what unloading the scene would destroy counts.
    Value saved = Value::Object{
        {"id", writer.unhashed(id)},
        {"source", writer.unhashed(scene.source)},
        {"strict", writer.unhashed(scene.strict)},
        {"actors", writer.numbers(writer.isHashing() ? existing(membersOf(scene)) : scene.actors)}};
    setIfAny(saved, "persistent", scene.persistent);
    if (!writer.isHashing()) {
        setIfAny(saved, "children", writeSceneChildren(scene.children));
        std::vector<GraftActor> spawned = existing(scene.spawned);
        for (const auto& [peer, player] : scene.players) {
            std::erase(spawned, player);  // `savePlayers` lists it.
        }
        const std::vector<GraftActor> released = existing(scene.released);
        setIfAny(saved, "spawned", spawned.empty() ? Value() : writer.numbers(spawned));
        setIfAny(saved, "released", released.empty() ? Value() : writer.numbers(released));
    }
    if (writer.isSaving()) {
        saved.set("name", scene.name);
        if (const auto checksum = scene.text ? checksumOf(*scene.text) : scene.savedChecksum) {
            saved.set("checksum", std::uint64_t{*checksum});
        }
    }
    savePlayers(writer, scene, saved);
    return saved;
}

void Scenes::savePlayers(StateWriter& writer, const Scene& scene, Value& saved) const {
    const auto local = scene.players.find(0);
    const bool isOwed = local != scene.players.end() && local->second == 0;
    saved.set("player",
              writer.unhashed(Value::Handle{local != scene.players.end() ? local->second : 0}));
    if (scene.playerKind && (isOwed || writer.isSaving())) {
        saved.set(isOwed ? "owedPlayer" : "playerKind",
                  Prefabs::write(writer, {scene.playerKind->archetype,
                                          get<Prefabs>().numbered(scene.playerKind->prefab)}));
    }
    Value::List others;
    for (const auto& [peer, player] : scene.players) {
        if (peer != 0) {
            others.emplace_back(Value::Object{{"peer", peer}, {"actor", Value::Handle{player}}});
        }
    }
    setIfAny(saved, "peerPlayers", std::move(others));
}

void Scenes::restore(StateReader& reader, Node root) {
    newest_ = root["newestScene"].count(mostIds);
    root["scenes"].forEach([&](Node saved) {
        saved.allow({"id", "source", "strict", "name", "checksum", "persistent", "actors",
                     "children", "spawned", "released", "player", "owedPlayer", "playerKind",
                     "peerPlayers"});
        const std::string source = readText(saved["source"]);
        Scene& scene = scenes_[saved.need("id").count(newest_)] = {
            .source = source,
            .strict = saved["strict"].flag(),
            .persistent = saved["persistent"].flag(),
            .name = saved["name"] ? readText(saved["name"])
                                  : source.substr(source.find_last_of("/\\") + 1),
            .actors = StateReader::readHandles(saved["actors"]),
            .children = readSceneChildren(saved["children"]),
            .spawned = StateReader::readHandles(saved["spawned"]),
            .released = StateReader::readHandles(saved["released"])};
        if (const Node checksum = saved["checksum"]) {
            scene.savedChecksum = static_cast<std::uint32_t>(checksum.count(UINT32_MAX));
        }
        restorePlayers(reader, saved, scene);
    });
}

void Scenes::restorePlayers(StateReader& reader, Node saved, Scene& scene) const {
    const GraftActor local = readHandle(saved["player"]);
    if (const Node kind = saved["owedPlayer"] ? saved["owedPlayer"] : saved["playerKind"]) {
        kind.allow({"archetype", "prefab"});
        const Prefabs::Resolved read = get<Prefabs>().read(reader, kind);
        scene.playerKind = {read.archetype, Prefabs::numberOf(read.prefab)};
    } else if (storage_->actors().find(local) != nullptr) {  // Version 1 has only the player.
        scene.playerKind = {storage_->actors()[local].archetype,
                            Prefabs::numberOf(get<Prefabs>().of(local))};
    }
    if (local != 0 || saved["owedPlayer"]) {
        scene.players[0] = saved["owedPlayer"] ? 0 : local;
    }
    saved["peerPlayers"].forEach([&](Node each) {
        each.allow({"peer", "actor"});
        scene.players[each["peer"].count()] = readHandle(each["actor"]);
    });
}

}  // namespace graft::host
