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
    if (entry && values_->trees().isTree(entry)) {
        const SceneTree tree = values_->trees().ofEntry(entry);
        return beginTree(index, tree, std::vector<GraftActor>(tree.members.size())).front();
    }
    return beginDraft(entry, archetype,
                      {.name = entry["name"].text(), .active = entry["active"].flag(true)},
                      {static_cast<std::uint32_t>(index), positionOf(entry["layer"].text()),
                       positionOf(kind.text())});
}

// Its layer waits for `commit`, since naming a layer creates it.
GraftActor SceneDrafts::beginDraft(Node entry, ArchetypeIndex archetype, Spawn spawn,
                                   const Planned& planned) {
    spawn.archetype = storage_->catalog().archetype(archetype).name;
    const Source source{.isParked = isParked(storage_->catalog(), archetype)};
    GraftActor draft = 0;
    makeRoomForOne(actors_);
    makeRoomForOne(planned_);
    if (entry && entry.check(errors_->status(world_->drafts.begin(spawn, source, {}, draft)))) {
        actors_.push_back(draft);
        planned_.push_back(planned);
    }
    return draft;
}

std::vector<GraftActor> SceneDrafts::beginTree(std::optional<std::size_t> entry,
                                               const SceneTree& tree,
                                               std::vector<GraftActor> kept) {
    const Node text = entry ? scene_->entry(*entry) : version_->playerEntry();
    values_->trees().count(text, tree);
    const bool isBesidePlayer = !entry;
    for (std::uint32_t index = 0; index < kept.size(); ++index) {
        const SceneTree::Member& member = tree.members[index];
        if (kept[index] != 0 || member.removed) {
            continue;
        }
        const GraftActor parent = kept[member.parent];
        const bool hasLivingPlayer = isBesidePlayer && storage_->actors().find(parent) != nullptr;
        kept[index] = beginDraft(
            text, member.archetype,
            {.name = member.name,
             .active = member.active,
             .beside = Actor(nullptr, hasLivingPlayer ? parent : 0)},
            {static_cast<std::uint32_t>(entry.value_or(0)), positionOf(tree.layerOf(index)),
             positionOf(member.base), static_cast<std::uint32_t>(trees_.size() + 1), index});
        if (index != 0) {
            children_[kept[index]] = {parent, tree.entryOf(index), isBesidePlayer && !member.layer};
        }
    }
    values_->references().add(text, tree, kept);
    return trees_.emplace_back(PlannedTree{entry, std::move(kept)}).actors;
}

template <class Visitor>
void SceneDrafts::forEachDraft(Visitor visit) const {
    // A tree points into its entry, so it is worked out again while that is open.
    SceneTree tree;
    std::uint32_t current = 0;
    for (std::size_t i = 0; scene_->root() && i < actors_.size(); ++i) {
        const Planned& planned = planned_[i];
        if (planned.tree == 0) {
            visit(actors_[i], scene_->entry(planned.entry), PlaceInTree{});
            continue;
        }
        const PlannedTree& whole = trees_[planned.tree - 1];
        if (std::exchange(current, planned.tree) != planned.tree) {
            tree = values_->trees().ofEntry(whole.entry ? scene_->entry(*whole.entry)
                                                        : version_->playerEntry());
        }
        const Value* const text = tree.members[planned.member].text;
        visit(actors_[i], scene_->root().at(text != nullptr ? *text : *tree.members[0].text),
              PlaceInTree{&tree, whole.actors, planned.member});
    }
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
    forEachDraft([&](GraftActor draft, Node entry, const PlaceInTree& place) {
        fillDraft(draft, entry, place);
    });
}

void SceneDrafts::fillDraft(GraftActor draft, Node entry, const PlaceInTree& place) {
    const SceneValues::Recipe recipe =
        place.tree != nullptr ? values_->actor(place) : values_->actor(entry);
    for (const SceneValues::Part& part : recipe.parts) {
        entry.check(errors_->status(world_->drafts.provide(draft, {part.type, part.value.data()})));
    }
    if (const bool lacksArchetype = isParked(storage_->catalog(), recipe.archetype);
        lacksArchetype || !recipe.parked.empty()) {
        world_->prefabs.parkedEntries().ensure(draft) = {
            recipe.parked, toJson(place.index != 0 ? children_.at(draft).entry : *entry.value()),
            lacksArchetype};
    }
    removeComponents(entry["without"], draft, recipe.without);
    for (const TypeIndex type : recipe.disabled) {
        if (const Cell cell = storage_->find(draft, type)) {
            cell.state().switchedOff = true;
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
    forEachDraft([&](GraftActor draft, Node entry, const PlaceInTree& /*place*/) {
        storage_->forEachComponent(draft, [&](Cell cell) {
            entry.check(invoker_->validate(draft, cell.type(), cell.value()));
        });
    });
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
    for (const auto& [name, recipes] : values_->prefabs()) {
        if (std::ranges::any_of(later, [key = name](const Scene* scene) {
                return scene->prefabs().contains(key);
            })) {
            continue;
        }
        const Status defined = definePrefab(name, recipes);
        status = status ? defined : status;
    }
    return status;
}

Status SceneDrafts::definePrefab(std::string_view name,
                                 const std::vector<SceneValues::Recipe>& recipes) {
    Status status;
    std::vector<Prefabs::Prefab*> defined;
    for (const SceneValues::Recipe& recipe : recipes) {
        const TreeMember& member =
            values_->trees().ofPrefab(scene_->root(), name)->members[defined.size()];
        Prefabs::Prefab& prefab = world_->prefabs.define(
            defined.empty() ? std::string(name)
                            : childNameOf(defined[member.parent]->name, member.key),
            recipe.archetype);
        prefab.parked = recipe.parked;
        if (defined.empty()) {
            prefab.member.id = member.id;
        } else {
            prefab.member = member;
            defined.front()->descendants.push_back(prefab.number);
        }
        defined.push_back(&prefab);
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
    std::vector<GraftActor> parents(children_.empty() ? 0 : actors_.size());
    for (std::size_t i = 0; i < actors_.size(); ++i) {
        const Child* const child = planned_[i].member != 0 ? &children_.at(actors_[i]) : nullptr;
        if (child == nullptr || !child->followsParent) {
            layers.place(actors_[i], layers.ensure(names_[planned_[i].layer]).value_or(0));
        }
        world_->prefabs.tag(actors_[i], prefabs[planned_[i].archetype]);
        addresses.push_back(&entries.emplace_back(
            child != nullptr ? EntryRef(child->entry) : scene_->lastingEntry(planned_[i].entry)));
        if (child != nullptr) {
            parents[i] = child->parent;
        }
    }
    return errors_->status(world_->drafts.commitWhole(
        actors_, {.entries = addresses, .parents = parents, .needsAll = false}));
}

}  // namespace graft::host
