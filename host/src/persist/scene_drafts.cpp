#include "persist/scene_drafts.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <set>

namespace graft::host {

SceneDrafts::~SceneDrafts() {
    // From the last, which leaves the free lists as they were.
    for (auto draft = drafts_.rbegin(); draft != drafts_.rend(); ++draft) {
        world_->drafts().discard(*draft, Handle::unseen);
        if (world_->storage().actors().find(*draft) == nullptr) {
            world_->prefabs().parkedEntries().forget(*draft);
        }
    }
}

GraftActor SceneDrafts::begin(Node entry) {
    const ArchetypeIndex archetype = values_->archetypeOf(entry["archetype"]);
    // Its layer waits for `commit`, since naming one makes it.
    const Spawn spawn{.archetype = world_->storage().catalog().archetype(archetype).name,
                      .name = entry["name"].text(),
                      .active = entry["active"].flag(true)};
    const Source source{.isParked = isParked(world_->storage().catalog(), archetype)};
    GraftActor draft = 0;
    if (entry &&
        entry.check(world_->errors().status(world_->drafts().begin(spawn, source, {}, draft)))) {
        drafts_.push_back(draft);
        entries_.push_back(entry.value());
    }
    return draft;
}

void SceneDrafts::fill() {
    values_->prefabs();
    values_->archetypeOf(scene_->root()["player"]);
    checkLayers();
    for (std::size_t i = 0; scene_->root() && i < drafts_.size(); ++i) {
        const Node entry = scene_->root().at(*entries_[i]);
        const SceneValues::Recipe recipe = values_->actor(entry);
        for (const SceneValues::Part& part : recipe.parts) {
            entry.check(world_->errors().status(
                world_->drafts().provide(drafts_[i], {part.type, part.value.data()})));
        }
        if (const bool lacksArchetype = isParked(world_->storage().catalog(), recipe.archetype);
            lacksArchetype || !recipe.parked.empty()) {
            world_->prefabs().parkedEntries().ensure(drafts_[i]) = {
                recipe.parked, toJson(*entries_[i]), lacksArchetype};
        }
        leaveOut(entry["without"], drafts_[i], recipe.without);
        for (const TypeIndex type : recipe.disabled) {
            if (const Cell cell = world_->storage().find(drafts_[i], type)) {
                cell.state().switchedOff = true;
            }
        }
    }
}

void SceneDrafts::leaveOut(Node names, GraftActor draft,
                           const std::vector<TypeIndex>& types) const {
    if (types.empty()) {
        return;
    }
    const Invoker::Scope scope(world_->invoker());  // Destructors are plugin code too.
    for (const TypeIndex type : types) {
        names.check(world_->errors().status(world_->requirements().checkAttachable(type)));
        world_->storage().erase(draft, type);
    }
    world_->storage().forEachComponent(draft, [&](Cell cell) {
        names.check(world_->errors().status(world_->requirements().checkNeeds(draft, cell.type())));
    });
}

void SceneDrafts::validate() const {
    for (std::size_t i = 0; scene_->root() && i < drafts_.size(); ++i) {
        const Node entry = scene_->root().at(*entries_[i]);
        world_->storage().forEachComponent(drafts_[i], [&](Cell cell) {
            entry.check(world_->invoker().validate(drafts_[i], cell.type(), cell.value()));
        });
    }
}

Status SceneDrafts::checkComplete() const {
    GraftStatus status = GRAFT_OK;
    for (const GraftActor draft : drafts_) {
        status = status == GRAFT_OK ? world_->requirements().checkComplete(draft) : status;
    }
    return world_->errors().status(status);
}

void SceneDrafts::checkLayers() const {
    std::set<std::string_view> names;
    for (const auto& [name, presented] : scene_->layers()) {
        names.insert(name);
    }
    for (const Node entry : scene_->actors()) {
        names.insert(entry["layer"].text());
    }
    if (!world_->storage().layers().hasRoomForAll(names)) {
        scene_->root().fail(GRAFT_ERROR_OVER_LIMIT, Layers::tooMany);
    }
}

Status SceneDrafts::definePrefabs(std::span<const Scene* const> later) {
    const Invoker::Scope scope(world_->invoker());  // Destructors are plugin code too.
    Status status;
    for (const auto& [name, recipe] : values_->prefabs()) {
        if (std::ranges::any_of(later, [key = name](const Scene* scene) {
                return scene->prefabs().contains(key);
            })) {
            continue;
        }
        Prefabs::Prefab& prefab = world_->prefabs().define(name, recipe.archetype);
        prefab.parked = recipe.parked;
        for (const SceneValues::Part& part : recipe.parts) {
            status = status
                         ? world_->prefabs().give(prefab, part.type, part.value.data(), part.given)
                         : status;
        }
    }
    return status;
}

Status SceneDrafts::commit() {
    Storage& storage = world_->storage();
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
        const Node entry = scene_->root().at(*entries_[i]);
        storage.actors()[drafts_[i]].layer =
            storage.layers().ensure(entry["layer"].text()).value_or(0);
        world_->prefabs().tag(drafts_[i], world_->prefabs().find(entry["archetype"].text()));
    }
    return world_->errors().status(world_->drafts().commit(drafts_, {.entries = entries_}));
}

}  // namespace graft::host
