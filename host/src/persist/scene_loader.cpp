#include "persist/scene_loader.hpp"

#include "dispatch/draft.hpp"
#include "schema/decoder.hpp"

#include <graft/host/json.hpp>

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
    const Result<TypeIndex> type = world.storage().catalog().component(entry.name);
    if (!type) {
        return type.error();
    }
    Cell cell;
    const Status status = world.errors().status(world.creation().provide(actor, *type, cell));
    return status ? decoder.decode(cell.schema(), cell.value(), entry.value, entry.name) : status;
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
    return world.errors().status(world.creation().checkRequirements(actor));
}

Status instantiate(Dispatcher& world, const Scene& scene, const UnknownKeyPolicy& onUnknownKey) {
    Draft draft(world.creation(), world.teardown());
    References references;
    for (std::size_t i = 0; i < scene.actors.size(); ++i) {
        Status status = world.errors().status(draft.add(scene.actors[i].spawn));
        status = status ? references.add(scene.actors[i], draft[i]) : status;
        if (!status) {
            return within(status.error(), scene.actors[i].label, ": ");
        }
    }
    for (std::size_t i = 0; i < scene.actors.size(); ++i) {
        const Status status = fillActor(world, draft[i], scene.actors[i], references, onUnknownKey);
        if (!status) {
            return within(status.error(), scene.actors[i].label, ": ");
        }
    }
    for (const Scene::Layer& layer : scene.layers) {
        if (const GraftStatus code = world.setPresented(layer.name, layer.presented);
            code != GRAFT_OK) {
            return world.errors().status(code);
        }
    }
    return world.errors().status(draft.commit());
}

}  // namespace

Status instantiateScene(Dispatcher& world, std::string_view json,
                        const UnknownKeyPolicy& onUnknownKey) {
    const Result<Value> document = parseJson(json);
    if (!document) {
        return document.error();
    }
    const Result<Scene> scene = readScene(*document, onUnknownKey);
    return scene ? instantiate(world, *scene, onUnknownKey) : scene.error();
}

}  // namespace graft::host
