#include "scene/scene_drafts.hpp"

#include "lifecycle/drafts.hpp"
#include "lifecycle/layer_requests.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <exception>

namespace graft::host {

SceneDrafts::~SceneDrafts() {
    // If memory has run out, the scene's record may have their handles already.
    const Handle handles = std::uncaught_exceptions() == 0 ? Handle::unseen : Handle::seen;
    // In reverse order, which leaves the free lists as they were.
    for (auto draft = actors_.rbegin(); draft != actors_.rend(); ++draft) {
        world_->drafts.discard(*draft, handles);
        if (storage_->actors().find(*draft) == nullptr) {
            world_->prefabs.parkedEntries().forget(*draft);
        }
    }
}

GraftActor SceneDrafts::begin(std::size_t index) {
    const Node entry = scene_->entry(index);
    const Node kind = entry["archetype"];
    const ArchetypeIndex archetype = values_->archetypeOf(kind);
    // Its layer waits for `commit`, since naming a layer creates it.
    const Spawn spawn{.archetype = storage_->catalog().archetype(archetype).name,
                      .name = entry["name"].text(),
                      .active = entry["active"].flag(true)};
    const Source source{.isParked = isParked(storage_->catalog(), archetype)};
    const Planned planned{static_cast<std::uint32_t>(index), positionOf(entry["layer"].text()),
                          positionOf(kind.text())};
    GraftActor draft = 0;
    makeRoomForOne(actors_);
    makeRoomForOne(planned_);
    if (entry && entry.check(errors_->status(world_->drafts.begin(spawn, source, {}, draft)))) {
        actors_.push_back(draft);
        planned_.push_back(planned);
    }
    return draft;
}

std::uint32_t SceneDrafts::positionOf(std::string_view name) {
    auto found = positions_.find(name);
    if (found == positions_.end()) {
        makeRoomForOne(names_);
        found = positions_.emplace(name, static_cast<std::uint32_t>(names_.size())).first;
        names_.emplace_back(found->first);
    }
    return found->second;
}

void SceneDrafts::fill() {
    values_->prefabs();
    values_->archetypeOf(scene_->root()["player"]);
    checkLayers();
    for (std::size_t i = 0; scene_->root() && i < actors_.size(); ++i) {
        const Node entry = scene_->entry(planned_[i].entry);
        const SceneValues::Recipe recipe = values_->actor(entry);
        for (const SceneValues::Part& part : recipe.parts) {
            entry.check(errors_->status(
                world_->drafts.provide(actors_[i], {part.type, part.value.data()})));
        }
        if (const bool lacksArchetype = isParked(storage_->catalog(), recipe.archetype);
            lacksArchetype || !recipe.parked.empty()) {
            world_->prefabs.parkedEntries().ensure(actors_[i]) = {
                recipe.parked, toJson(*entry.value()), lacksArchetype};
        }
        removeComponents(entry["without"], actors_[i], recipe.without);
        for (const TypeIndex type : recipe.disabled) {
            if (const Cell cell = storage_->find(actors_[i], type)) {
                cell.state().switchedOff = true;
            }
        }
    }
}

void SceneDrafts::removeComponents(Node names, GraftActor draft,
                                   const std::vector<TypeIndex>& types) const {
    if (types.empty()) {
        return;
    }
    const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
    for (const TypeIndex type : types) {
        names.check(errors_->status(world_->requirements.checkAttachable(type)));
        storage_->erase(draft, type);
    }
    storage_->forEachComponent(draft, [&](Cell cell) {
        names.check(errors_->status(world_->requirements.checkNeeds(draft, cell.type())));
    });
}

void SceneDrafts::validate() const {
    for (std::size_t i = 0; scene_->root() && i < actors_.size(); ++i) {
        const Node entry = scene_->entry(planned_[i].entry);
        storage_->forEachComponent(actors_[i], [&](Cell cell) {
            entry.check(invoker_->validate(actors_[i], cell.type(), cell.value()));
        });
    }
}

Status SceneDrafts::checkComplete() const {
    GraftStatus status = GRAFT_OK;
    for (const GraftActor draft : actors_) {
        status = status == GRAFT_OK ? world_->requirements.checkComplete(draft) : status;
    }
    return errors_->status(status);
}

void SceneDrafts::checkLayers() const {
    if (!storage_->layers().hasRoomForAll(scene_->layerNames())) {
        scene_->root().fail(GRAFT_ERROR_OVER_LIMIT, Layers::tooMany);
    }
}

Status SceneDrafts::definePrefabs(std::span<const Scene* const> later) {
    const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
    Status status;
    for (const auto& [name, recipe] : values_->prefabs()) {
        if (std::ranges::any_of(later, [key = name](const Scene* scene) {
                return scene->prefabs().contains(key);
            })) {
            continue;
        }
        Prefabs::Prefab& prefab = world_->prefabs.define(name, recipe.archetype);
        prefab.parked = recipe.parked;
        for (const SceneValues::Part& part : recipe.parts) {
            status = status ? world_->prefabs.give(prefab, part.type, part.value.data(), part.given)
                            : status;
        }
    }
    return status;
}

Status SceneDrafts::setResources(const SceneValues::Recipe& resources) {
    std::ranges::copy(resources.parked,
                      std::back_inserter(world_->prefabs.parkedEntries().resources()));
    for (const SceneValues::Part& part : resources.parts) {
        const Cell cell = storage_->resource(part.type);
        if (cell && !assignValue(cell.schema(), cell.write(), part.value.data())) {
            return valueOperationFailed(cell.schema());
        }
    }
    return {};
}

Status SceneDrafts::setLayers() {
    Status status;
    for (const auto& [name, presented] : scene_->layers()) {
        status =
            status ? errors_->status(world_->layerRequests.setPresented(name, presented)) : status;
    }
    return status;
}

Status SceneDrafts::commit() {
    std::vector<const Prefabs::Prefab*> prefabs;
    for (const std::string_view name : names_) {
        prefabs.push_back(world_->prefabs.find(name));
    }
    std::vector<EntryRef> entries;
    std::vector<const EntryRef*> addresses;
    entries.reserve(actors_.size());
    addresses.reserve(actors_.size());
    Layers& layers = storage_->layers();
    for (std::size_t i = 0; i < actors_.size(); ++i) {
        layers.place(actors_[i], layers.ensure(names_[planned_[i].layer]).value_or(0));
        world_->prefabs.tag(actors_[i], prefabs[planned_[i].archetype]);
        addresses.push_back(&entries.emplace_back(scene_->lastingEntry(planned_[i].entry)));
    }
    return errors_->status(world_->drafts.commit(actors_, {.entries = addresses}));
}

}  // namespace graft::host
