#include "persist/saved_entries.hpp"
#include "persist/saved_state.hpp"
#include "persist/spelling.hpp"
#include "persist/stored_types.hpp"

namespace graft::host {
namespace {

Value writeClock(Dispatcher& world) {
    const Clock::Reading reading = world.clock().reading();
    const GraftClockState settings = world.clock().state();
    return Value::Object{{"frame", reading.frame},
                         {"now", reading.now},
                         {"accumulated", reading.accumulated},
                         {"dropped", reading.dropped},
                         {"paused", settings.paused != 0},
                         {"timeScale", settings.timeScale},
                         {"fixedStep", settings.fixedStep},
                         {"maxFixedSteps", settings.maxFixedSteps},
                         {"startsNextFrame", world.drafts().startPolicy() == Start::nextFrame}};
}

void readClockOf(Dispatcher& world, Node node) {
    node.allow({"frame", "now", "accumulated", "dropped", "paused", "timeScale", "fixedStep",
                "maxFixedSteps", "startsNextFrame"});
    Clock& clock = world.clock();
    clock.restore({node["frame"].count(mostIds), node["now"].count(endOfTime),
                   node["accumulated"].count(endOfTime), node["dropped"].count(endOfTime)});
    clock.setPaused(node["paused"].flag());
    node["timeScale"].check(world.errors().status(clock.setTimeScale(node["timeScale"].real(1))));
    node["fixedStep"].check(world.errors().status(
        clock.setFixedStep(node["fixedStep"].real(), node.need("maxFixedSteps").count32())));
    world.drafts().setStartPolicy(node["startsNextFrame"].flag() ? Start::nextFrame
                                                                 : Start::atOnce);
}

Value writeResources(SaveWriter& writer) {
    const Storage& storage = writer.world().storage();
    std::map<std::string_view, Stashed> byName;
    for (std::size_t index = 0; index < storage.catalog().types().size(); ++index) {
        const auto type = static_cast<TypeIndex>(index);
        if (const Cell cell = storage.resource(type)) {
            byName[storage.catalog().type(type).name] = {type, cell.row()};
        }
    }
    return listWith(byName, [&](const auto& entry) { return writer.entryOf(entry.second); });
}

Value writeSwarm(SaveWriter& writer, const Swarm& swarm) {
    const auto rowsOf = [&](const DenseRows& rows) {
        Value::List values;
        for (Row row = 0; row < rows.size(); ++row) {
            values.push_back(writer.valueOf(rows.prototype().type(), rows.value(row)));
        }
        return values;
    };
    Value saved = Value::Object{{"type", writer.nameOf(swarm.type())}};
    if (writer.form() == SaveWriter::Form::text) {
        saved.set("rows", rowsOf(swarm.rows()));
    }
    setIfAny(saved, "incoming", rowsOf(swarm.incoming()));
    setIfAny(saved, "doomed", writer.numbers(swarm.doomed()));
    setIfAny(
        saved, "parkedFields",
        listWith(swarm.rows().parkedFields().byRow(), [&](const auto& entry) {
            return Value::Object{{"row", entry.first}, {"fields", writer.parkedOf(entry.second)}};
        }));
    return saved;
}

void readSwarm(SaveReader& reader, Node saved) {
    saved.allow({"type", "rows", "incoming", "doomed", "parkedFields"});
    Swarm& swarm = *reader.world().storage().findSwarm(reader.typeOf(saved["type"]));
    DenseRows& rows = StorageBuilder::rowsOf(swarm);
    const auto exists = [&](Node place, Row row) {
        return place.check(row < rows.size()
                               ? Status()
                               : failure(GRAFT_ERROR_BAD_VALUE, "the swarm has no row ", row));
    };
    saved["rows"].forEach([&](Node value) { SaveReader::readValueInto(value, rows); });
    saved["incoming"].forEach(
        [&](Node value) { SaveReader::readValueInto(value, StorageBuilder::incomingOf(swarm)); });
    for (const Row row : SaveReader::readRows(saved["doomed"])) {
        if (exists(saved["doomed"], row)) {
            swarm.removeLater(row);
        }
    }
    saved["parkedFields"].forEach([&](Node parked) {
        parked.allow({"row", "fields"});
        if (const Row row = parked["row"].count32(); exists(parked, row)) {
            rows.parkedFields().add(row, reader.readParked(parked["fields"]));
        }
    });
    if (swarm.hasChanges()) {
        reader.world().swarms().noteChanges();
    }
}

Value writeSlot(SaveWriter& writer, const Slots::Slot& slot) {
    Value saved = Value::Object{{"actor", Value::Handle{slot.actor}},
                                {"id", slot.id},
                                {"script", writer.entryOf(slot.data)}};
    setIfAny(saved, "owner", slot.owner != noType ? writer.nameOf(slot.owner) : "");
    setIfAny(saved, "removed", slot.removed);
    return saved;
}

void readSlot(SaveReader& reader, Node saved) {
    saved.allow({"actor", "id", "script", "owner", "removed"});
    Storage& storage = reader.world().storage();
    const GraftActor actor = reader.actorOf(saved["actor"]);
    const GraftSlot id = saved.need("id").count(storage.slots().newest());
    const TypeIndex owner = saved["owner"] ? reader.typeOf(saved["owner"]) : noType;
    if (const std::optional<Stashed> data = reader.readEntry(saved.need("script"), actor)) {
        storage.actors()[actor].hasSlots = true;
        if (id == 0 ||
            !storage.slots().restore({actor, id, owner, *data, saved["removed"].flag()})) {
            saved.fail(GRAFT_ERROR_BAD_VALUE, "the id is zero, or is there twice");
        }
    }
}

/// For each pool or prefab, the actors that `of(actor)` gives it for.
template <class Of>
auto actorsBy(const Storage& storage, bool any, Of of) {
    std::map<const void*, std::vector<GraftActor>> found;
    for (const GraftActor actor : any ? storage.actors().handles() : std::vector<GraftActor>()) {
        if (const void* source = of(actor)) {
            found[source].push_back(actor);
        }
    }
    return found;
}

Value writePrefabs(SaveWriter& writer) {
    const Prefabs& prefabs = writer.world().prefabs();
    auto actors = actorsBy(writer.world().storage(), !prefabs.all().empty(),
                           [&](GraftActor actor) { return prefabs.of(actor); });
    const auto writePart = [&](const Prefabs::Part& part) {
        Value saved = writer.entryOf(part.value);
        saved.set("given", part.given.all ? Value(true) : listOf(part.given.fields));
        return saved;
    };
    return listWith(prefabs.all(), [&](const auto& entry) {
        const Prefabs::Prefab& prefab = entry.second;
        return Value::Object{{"name", entry.first},
                             {"archetype", writer.positionOf(prefab.archetype)},
                             {"components", listWith(prefab.parts, writePart)},
                             {"actors", writer.numbers(actors[&prefab])}};
    });
}

void readPrefab(SaveReader& reader, Node saved) {
    saved.allow({"name", "archetype", "components", "actors"});
    Prefabs& prefabs = reader.world().prefabs();
    Prefabs::Prefab& prefab =
        prefabs.define(readText(saved.need("name")), reader.archetypeAt(saved.need("archetype")));
    saved["components"].forEach([&](Node part) {
        const Node given = part["given"];
        const bool all = given && *given.value() == true;
        if (const std::optional<Stashed> value = reader.readEntry(part)) {
            prefab.parts.push_back(
                {*value, {all, all ? std::vector<std::string>() : readNames(given)}});
        }
    });
    for (const GraftActor actor : SaveReader::readHandles(saved["actors"])) {
        if (reader.world().storage().actors().find(actor) != nullptr) {
            prefabs.tag(actor, &prefab);
        }
    }
}

/// What a pool or a player is made from.
Value writeKind(SaveWriter& writer, Prefabs::Resolved kind) {
    Value saved = Value::Object{{"archetype", writer.positionOf(kind.archetype)}};
    setIfAny(saved, "prefab", kind.prefab != nullptr ? std::string(kind.prefab->name) : "");
    return saved;
}

Prefabs::Resolved readKind(SaveReader& reader, Node saved) {
    const auto& prefabs = reader.world().prefabs().all();
    const auto found = saved["prefab"] ? prefabs.find(readText(saved["prefab"])) : prefabs.end();
    if (saved["prefab"] && found == prefabs.end()) {
        saved["prefab"].expected("one of the save's prefabs");
    }
    return {reader.archetypeAt(saved.need("archetype")),
            found != prefabs.end() ? &found->second : nullptr};
}

Value writePools(SaveWriter& writer) {
    const Pools& pools = writer.world().pools();
    auto actors = actorsBy(writer.world().storage(), !pools.all().empty(),
                           [&](GraftActor actor) { return pools.of(actor); });
    return listWith(pools.all(), [&](const auto& entry) {
        const Pools::Pool& pool = entry.second;
        Value saved = writeKind(writer, {pool.archetype, pool.prefab});
        saved.set("name", entry.first);
        saved.set("grows", pool.grows);
        saved.set("components",
                  listWith(pool.values, [&](Stashed value) { return writer.entryOf(value); }));
        saved.set("idleRows", writer.numbers(pool.idle));
        saved.set("actors", writer.numbers(actors[&pool]));
        return saved;
    });
}

void readPool(SaveReader& reader, Node saved) {
    saved.allow({"name", "archetype", "prefab", "grows", "components", "idleRows", "actors"});
    Pools& pools = reader.world().pools();
    const std::string name = readText(saved["name"]);
    const Prefabs::Resolved kind = readKind(reader, saved);
    Pools::Pool pool{.archetype = kind.archetype,
                     .grows = saved["grows"].flag(),
                     .idle = SaveReader::readRows(saved["idleRows"]),
                     .prefab = kind.prefab};
    for (auto row = pool.idle.begin(); saved && row != pool.idle.end(); ++row) {
        saved["idleRows"].check(reader.builder().reserveRow(pool.archetype, *row));
    }
    saved["components"].forEach([&](Node entry) {
        if (const std::optional<Stashed> value = reader.readEntry(entry)) {
            pool.values.push_back(*value);
        }
    });
    std::vector<GraftActor> members = SaveReader::readHandles(saved["actors"]);
    std::erase_if(members, [&](GraftActor actor) {
        const ActorRecord* record = reader.world().storage().actors().find(actor);
        return record == nullptr || record->archetype != pool.archetype;
    });
    if (pools.find(name) != nullptr) {
        saved.fail(GRAFT_ERROR_BAD_VALUE, "the pool is there twice");
    } else if (saved) {
        pools.restore(name, std::move(pool), members);
    }
}

Value writeScenes(SaveWriter& writer) {
    const Scenes& scenes = writer.world().scenes();
    return listWith(scenes.all(), [&](const auto& entry) {
        const auto& [id, scene] = entry;
        Value saved = Value::Object{{"id", id},
                                    {"source", scene.source},
                                    {"strict", scene.strict},
                                    {"player", Value::Handle{scene.player}},
                                    {"actors", writer.numbers(scene.actors)}};
        const auto owed = std::ranges::find(scenes.players(), id, &Scenes::Player::scene);
        if (owed != scenes.players().end()) {
            saved.set("owedPlayer", writeKind(writer, owed->kind));
        }
        return saved;
    });
}

void readScenes(SaveReader& reader, Node list, Scenes::SceneId newest) {
    std::map<Scenes::SceneId, Scenes::Scene> scenes;
    std::vector<Scenes::Player> players;
    list.forEach([&](Node saved) {
        saved.allow({"id", "source", "strict", "player", "actors", "owedPlayer"});
        const Scenes::SceneId id = saved.need("id").count(newest);
        scenes[id] = {.source = readText(saved["source"]),
                      .strict = saved["strict"].flag(),
                      .actors = SaveReader::readHandles(saved["actors"]),
                      .player = readHandle(saved["player"])};
        if (const Node owed = saved["owedPlayer"]) {
            owed.allow({"archetype", "prefab"});
            players.push_back({id, readKind(reader, owed)});
        }
    });
    reader.world().scenes().restore(std::move(scenes), newest, std::move(players));
}

}  // namespace

void writeComparable(SaveWriter& writer, Value& root) {
    Dispatcher& world = writer.world();
    const Storage& storage = world.storage();
    root.set("clock", writeClock(world));
    root.set("random", world.random().state());

    root.set("layers", listWith(storage.layers().all(), [](const Layers::Layer& layer) {
                 return Value::Object{{"name", layer.name}, {"presented", layer.presented}};
             }));
    setIfAny(root, "newestSlot", storage.slots().newest());
    setIfAny(root, "slots", listWith(storage.slots().all(), [&](const auto& entry) {
                 return writeSlot(writer, entry.second);
             }));
    setIfAny(root, "prefabs", writePrefabs(writer));
    setIfAny(root, "pools", writePools(writer));
    setIfAny(root, "newestScene", world.scenes().newest());
    setIfAny(root, "scenes", writeScenes(writer));
    setIfAny(root, "freeHandles", writer.numbers(storage.actors().freeHandles()));
}

void writeHoldings(SaveWriter& writer, Value& root) {
    Dispatcher& world = writer.world();
    const Storage& storage = world.storage();
    writeComparable(writer, root);
    root.set("plugins", listWith(world.residents().seen(), std::identity()));
    if (Value parked = writeParkedEntries(world.prefabs()); !parked.isNull()) {
        root.set("parkedEntries", std::move(parked));
    }
    setIfAny(root, "resources", writeResources(writer));
    setIfAny(root, "swarms", listWith(storage.swarms(), [&](const std::unique_ptr<Swarm>& swarm) {
                 return writeSwarm(writer, *swarm);
             }));
}

void readHoldings(SaveReader& reader, Node root) {
    Dispatcher& world = reader.world();
    readClockOf(world, root.need("clock"));
    world.random().seed(root["random"].count());
    for (std::string& plugin : readNames(root["plugins"])) {
        world.residents().markSeen(std::move(plugin));
    }
    root["resources"].forEach([&](Node entry) {
        if (const std::optional<Stashed> value = reader.readEntry(entry)) {
            entry.check(reader.builder().setResource(*value));
        }
    });
    root["swarms"].forEach([&](Node saved) { readSwarm(reader, saved); });
    world.storage().slots().setNewest(root["newestSlot"].count(mostIds));
    root["slots"].forEach([&](Node saved) { readSlot(reader, saved); });
    root["prefabs"].forEach([&](Node saved) { readPrefab(reader, saved); });
    readParkedEntries(world, root["parkedEntries"]);
    root["pools"].forEach([&](Node saved) { readPool(reader, saved); });
    readScenes(reader, root["scenes"], root["newestScene"].count(mostIds));
}

}  // namespace graft::host
