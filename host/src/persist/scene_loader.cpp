#include "persist/scene_loader.hpp"

#include "schema/decoder.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <map>

namespace graft::host {
namespace {

/// What the references in a scene mean: an id, or else a name that only one of its actors has.
class References {
public:
    Status add(const Scene::Actor& entry, GraftActor actor) {
        if (!entry.spawn.name.empty()) {
            byName_.emplace(entry.spawn.name, actor);
        }
        if (!entry.id.empty() && !byId_.emplace(entry.id, actor).second) {
            return failure(GRAFT_ERROR_DUPLICATE, "another actor has the id \"", entry.id, "\"");
        }
        return {};
    }

    Result<GraftActor> find(std::string_view reference) const {
        if (const auto found = byId_.find(reference); found != byId_.end()) {
            return found->second;
        }
        const auto [first, last] = byName_.equal_range(reference);
        if (first == last) {
            return failure(GRAFT_ERROR_UNKNOWN_ACTOR, "no actor of the scene has the id or name \"",
                           reference, "\"");
        }
        if (std::next(first) != last) {
            return failure(GRAFT_ERROR_DUPLICATE, "several actors are named \"", reference,
                           R"("; give the one that is meant an "id")");
        }
        return first->second;
    }

private:
    std::map<std::string_view, GraftActor> byId_;
    std::multimap<std::string_view, GraftActor> byName_;
};

Status fillComponent(Dispatcher& world, GraftActor actor, const Value::Member& entry,
                     Decoder& decoder) {
    const Result<TypeIndex> type = world.storage().catalog().usable(Role::component, entry.name);
    const Status status =
        type ? world.errors().status(world.drafts().provide(actor, {*type})) : type.error();
    const Cell cell = status ? world.storage().find(actor, *type) : Cell();
    return cell ? decoder.decode(cell.schema(), cell.value(), entry.value, entry.name) : status;
}

Status fillActor(Dispatcher& world, GraftActor actor, const Scene::Actor& entry,
                 const References& references, const UnknownKeyPolicy& onUnknownKey) {
    Decoder decoder({
        .findActor = [&](std::string_view reference) { return references.find(reference); },
        .onUnknownKey =
            [&](const Error& error) {
                // If it is an error, the caller adds the label.
                return onUnknownKey(within(error, entry.label, ": ")) ? Status() : error;
            },
    });
    for (std::size_t i = 0; entry.components != nullptr && i < entry.components->size(); ++i) {
        if (Status status = fillComponent(world, actor, (*entry.components)[i], decoder); !status) {
            return status;
        }
    }
    return world.errors().status(world.requirements().checkComplete(actor));
}

/// Adds each draft to `drafts` as soon as it is made.
Status draftActors(Dispatcher& world, const Scene& scene, const UnknownKeyPolicy& onUnknownKey,
                   std::vector<GraftActor>& drafts) {
    References references;
    for (const Scene::Actor& entry : scene.actors) {
        Status status =
            world.errors().status(world.drafts().begin(entry.spawn, {}, {}, drafts.emplace_back()));
        status = status ? references.add(entry, drafts.back()) : status;
        if (!status) {
            return within(status.error(), entry.label, ": ");
        }
    }
    for (std::size_t i = 0; i < scene.actors.size(); ++i) {
        const Status status =
            fillActor(world, drafts[i], scene.actors[i], references, onUnknownKey);
        if (!status) {
            return within(status.error(), scene.actors[i].label, ": ");
        }
    }
    return {};
}

Status instantiate(Dispatcher& world, std::string_view name, const Scene& scene,
                   const UnknownKeyPolicy& onUnknownKey) {
    if (const Result<ArchetypeIndex> player = world.storage().catalog().spawnable(scene.player);
        !player) {
        return within(player.error(), "player: ");
    }
    std::vector<GraftActor> drafts;
    Status status = draftActors(world, scene, onUnknownKey, drafts);
    for (const Scene::Layer& layer : scene.layers) {
        status =
            status ? world.errors().status(world.levels().setPresented(layer.name, layer.presented))
                   : status;
    }
    if (status) {
        std::vector<const Value*> entries;
        entries.reserve(scene.actors.size());
        for (const Scene::Actor& actor : scene.actors) {
            entries.push_back(actor.entry);
        }
        world.levels().addScene(name, drafts, scene.player);
        status = world.errors().status(world.drafts().commit(drafts, {.entries = entries}));
    }
    std::for_each(drafts.rbegin(), drafts.rend(),
                  [&](GraftActor draft) { world.drafts().discard(draft); });
    return status;
}

}  // namespace

Status instantiateScene(Dispatcher& world, std::string_view name, std::string_view json,
                        const UnknownKeyPolicy& onUnknownKey) {
    const Result<Value> document = parseJson(json);
    if (!document) {
        return document.error();
    }
    const Result<Scene> scene = readScene(*document, onUnknownKey);
    return scene ? instantiate(world, name, *scene, onUnknownKey) : scene.error();
}

}  // namespace graft::host
