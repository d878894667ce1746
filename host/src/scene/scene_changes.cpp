#include "scene/scene_changes.hpp"

#include "lifecycle/activity.hpp"
#include "lifecycle/creation.hpp"
#include "lifecycle/edited_fields.hpp"
#include "lifecycle/edits.hpp"
#include "lifecycle/layer_requests.hpp"
#include "types/encode.hpp"
#include "world/by_name.hpp"

#include <graft/host/json.hpp>

#include <algorithm>

namespace graft::host {
namespace {

using Recipe = SceneValues::Recipe;

bool isListed(const std::vector<TypeIndex>& types, TypeIndex type) {
    return std::ranges::count(types, type) != 0;
}

/// The types that either recipe mentions.
std::vector<TypeIndex> typesOf(const Recipe& old, const Recipe& next) {
    std::vector<TypeIndex> types;
    for (const Recipe* recipe : {&next, &old}) {
        for (const SceneValues::Part& part : recipe->parts) {
            if (recipe == &next || next.find(part.type) == nullptr) {
                types.push_back(part.type);
            }
        }
    }
    for (const Recipe* recipe : {&next, &old}) {
        std::ranges::copy_if(recipe->without, std::back_inserter(types),
                             [&](TypeIndex type) { return !isListed(types, type); });
    }
    return types;
}

/// Nothing if the recipe does not mention the type.
std::optional<Authored> authoredIn(const Recipe& recipe, std::string_view type) {
    const ParkedPart* part = findPart(recipe.parked, type);
    return part != nullptr ? std::optional(part->wanted) : std::nullopt;
}

/// The parked types for which the two recipes differ.
std::set<std::string> parkedDifferences(const Recipe& old, const Recipe& next) {
    std::set<std::string> types;
    for (const Recipe* recipe : {&old, &next}) {
        for (const ParkedPart& part : recipe->parked) {
            if (authoredIn(old, part.type) != authoredIn(next, part.type)) {
                types.insert(part.type);
            }
        }
    }
    return types;
}

/// Notes that a part is to become `wanted`. `place` is where the part is parked. If `place` is the
/// end, the World's stored value was made from `old`.
void editParkedPart(ParkedParts& parts, ParkedParts::iterator place, const std::string& type,
                    const std::optional<Authored>& old, const std::optional<Authored>& wanted) {
    if (place == parts.end()) {
        parts.push_back({type, wanted.value_or(Authored()), old});
    } else if (wanted || place->applied) {
        place->wanted = wanted.value_or(Authored());
    } else {
        parts.erase(place);
    }
}

}  // namespace

void SceneChanges::warnUnless(const Status& status) const {
    if (!status) {
        warn(concat(source_, ": ", status.error().message));
    }
}

void SceneChanges::note(const Status& status) {
    ++count_;
    warnUnless(status);
}

/// A value may be refused only because of another value that the edit has not changed yet.
Status SceneChanges::tryOrRetryLater(const std::function<Status()>& change) {
    Status status = change();
    if (!status && (status.error().code == GRAFT_ERROR_BAD_VALUE ||
                    status.error().code == GRAFT_ERROR_AWAKE_FAILED)) {
        retries_.push_back(change);
        return {};
    }
    return status;
}

void SceneChanges::validate(const KeptActor& kept) const {
    const std::vector<TypeIndex> types = typesOf(kept.old, kept.next);
    if (!std::ranges::all_of(types, [&](TypeIndex type) {
            return includes(kept.old, type) == includes(kept.next, type);
        })) {
        return;
    }
    for (const SceneValues::Part& part : kept.next.parts) {
        const Type& type = entryOf(part.type).prototype->type();
        const Node text = kept.entry["components"][type.name];
        const Value* old = kept.oldEntry["components"][type.name].value();
        if (text && (old == nullptr || *old != *text.value()) && has(kept.actor, part.type) &&
            std::ranges::none_of(
                type.fields, [](const Field& field) { return field.type->kind == Kind::actor; })) {
            text.check(invoker_->validate(kept.actor, part.type, part.value.data()));
        }
    }
}

/// Whether an actor that is made from the recipe has the component.
bool SceneChanges::includes(const Recipe& recipe, TypeIndex type) const {
    return ((!isParked(catalog(), recipe.archetype) &&
             catalog().archetype(recipe.archetype).declares(type)) ||
            recipe.find(type) != nullptr) &&
           !isListed(recipe.without, type);
}

/// `texts` are the old and the new JSON object in which the type's name is a key.
template <class Write>
void SceneChanges::editFields(Cell cell, const Recipe& old, const Recipe& next,
                              std::array<Node, 2> texts, Write write) {
    const TypeIndex type = cell.type();
    const Prototype& prototype = catalog().prototypeIn(next.archetype, type);
    const auto valueIn = [&](const Recipe& recipe) {
        const SceneValues::Part* part = recipe.find(type);
        return part != nullptr ? encode(prototype.type(), part->value.data())
                               : prototype.defaults();
    };
    const Result<Value> before = valueIn(old);
    const Result<Value> after = valueIn(next);
    const Result<Value> live = encode(prototype.type(), cell.value());
    for (const Result<Value>* each : {&before, &after, &live}) {
        if (!*each) {
            note(each->error());
            return;
        }
    }
    const std::string& name = entryOf(type).name;
    forEachEdited(
        prototype.type(), {&*before, texts[0][name].value()}, {&*after, texts[1][name].value()},
        *live, {},
        [&](const std::string& path, const Value& value) { note(write(name, path, value)); });
}

void SceneChanges::editActor(KeptActor& kept) {
    const GraftActor actor = kept.actor;
    if (ParkedEntries& parked = world_->prefabs.parkedEntries(); parked.of(actor) != nullptr) {
        dropUnapplied(parked.ensure(actor).parts, kept.old);
    }
    editParked(kept);
    std::vector<TypeIndex> addedOrRemoved;
    for (const TypeIndex type : typesOf(kept.old, kept.next)) {
        const bool wanted = includes(kept.next, type);
        if (has(actor, type) && wanted) {
            editFields(storage_->find(actor, type), kept.old, kept.next,
                       {kept.oldEntry["components"], kept.entry["components"]},
                       [&](std::string_view name, std::string_view path, const Value& value) {
                           return tryOrRetryLater([=, this, field = std::string(path)] {
                               return has(actor, type)
                                          ? world_->byName.toComponent(actor, name, field, value)
                                          : Status();
                           });
                       });
        } else if (wanted ? !includes(kept.old, type) : has(actor, type)) {
            addedOrRemoved.push_back(type);
        }
    }
    addAndRemove(kept, std::move(addedOrRemoved));
    editSwitches(kept);
    editActorKeys(kept);
}

void SceneChanges::editSwitches(const KeptActor& kept) {
    for (const bool on : {true, false}) {
        for (const TypeIndex type : (on ? kept.old : kept.next).disabled) {
            if (!isListed((on ? kept.next : kept.old).disabled, type) && has(kept.actor, type)) {
                note(outcomeFor(*storage_, *errors_, kept.actor,
                                world_->activity.setEnabled(kept.actor, type, on)));
            }
        }
    }
}

/// Unlike `Edits::add`, this gives the component's `awake` the scene's entry.
GraftStatus SceneChanges::add(GraftActor actor, TypeIndex type, const void* value,
                              const Value* entry) {
    GraftStatus status = invoker_->checkCall(actor);
    status = status == GRAFT_OK ? world_->requirements.checkAdd(actor, type) : status;
    if (status == GRAFT_OK && !storage_->insert(actor, type, value)) {
        status = valueFailed(type);
    }
    const EntryRef forAwake(*entry);
    return status == GRAFT_OK ? world_->creation.catchUp({&actor, 1}, std::array{&forAwake})
                              : status;
}

/// Works in rounds, since one component may require another.
void SceneChanges::addAndRemove(const KeptActor& kept, std::vector<TypeIndex> types) {
    Status refusal;
    const auto attempt = [&](TypeIndex type) {
        const SceneValues::Part* part = kept.next.find(type);
        const void* value = part != nullptr ? part->value.data() : nullptr;
        const Status status =
            tryOrRetryLater([=, this, actor = kept.actor, entry = kept.entry.value(),
                             adds = includes(kept.next, type)] {
                return outcomeFor(
                    *storage_, *errors_, actor,
                    adds ? add(actor, type, value, entry) : world_->edits.remove(actor, type));
            });
        const bool waits = !status && (status.error().code == GRAFT_ERROR_MISSING_REQUIREMENT ||
                                       status.error().code == GRAFT_ERROR_STILL_REQUIRED);
        waits ? void(refusal = status) : note(status);
        return !waits;
    };
    while (!types.empty() && isAlive(kept.actor)) {
        if (std::erase_if(types, attempt) == 0) {
            note(refusal);
            return;
        }
    }
}

void SceneChanges::editActorKeys(const KeptActor& kept) {
    const auto edited = [&](std::string_view key) {
        return isAlive(kept.actor) && kept.oldEntry[key].text() != kept.entry[key].text();
    };
    if (edited("archetype") || (kept.prefab && isAlive(kept.actor))) {
        world_->prefabs.tag(
            kept.actor,
            world_->prefabs.find(kept.prefab ? *kept.prefab : kept.entry["archetype"].text()));
    }
    if (edited("name")) {
        storage_->rename(kept.actor, kept.entry["name"].text());
        ++count_;
    }
    if (edited("layer")) {
        note(errors_->status(
            world_->layerRequests.move({&kept.actor, 1}, kept.entry["layer"].text())));
    }
    const bool active = kept.entry["active"].flag(true);
    if (isAlive(kept.actor) && kept.oldEntry["active"].flag(true) != active) {
        note(outcomeFor(*storage_, *errors_, kept.actor,
                        world_->activity.setActive(kept.actor, active)));
    }
}

void SceneChanges::editParked(const KeptActor& kept) {
    ParkedEntries& parked = world_->prefabs.parkedEntries();
    const std::set<std::string> types = parkedDifferences(kept.old, kept.next);
    if (!isAlive(kept.actor) || (types.empty() && parked.of(kept.actor) == nullptr)) {
        return;
    }
    ParkedEntries::Entry& entry = parked.ensure(kept.actor);
    entry.json = toJson(*kept.entry.value());
    for (const std::string& type : types) {
        ++count_;
        const ParkedPart* next = findPart(kept.next.parked, type);
        if (next != nullptr && next->applied) {
            ensurePart(entry.parts, type) = *next;  // Its component is edited as any other.
        } else {
            editParkedPart(entry.parts, std::ranges::find(entry.parts, type, &ParkedPart::type),
                           type, authoredIn(kept.old, type), authoredIn(kept.next, type));
        }
    }
    if (entry.parts.empty() && !entry.lacksArchetype) {
        parked.forget(kept.actor);
    }
}

void SceneChanges::dropUnapplied(ParkedParts& parked, Recipe& old) const {
    std::vector<TypeIndex> unapplied;
    std::erase_if(parked, [&](const ParkedPart& part) {
        const std::optional<TypeIndex> type = catalog().findRenamedType(part.type);
        const bool isUnapplied = type && old.find(*type) != nullptr && !part.applied;
        unapplied.insert(unapplied.end(), isUnapplied ? 1 : 0, type.value_or(noType));
        return isUnapplied;
    });
    std::vector<SceneValues::Part> rest;
    for (SceneValues::Part& part : old.parts) {
        if (!isListed(unapplied, part.type)) {
            rest.push_back(std::move(part));
        }
    }
    old.parts.swap(rest);
}

void SceneChanges::editResources(Recipe& old, const Recipe& next, std::array<Node, 2> texts) {
    ParkedParts& parked = world_->prefabs.parkedEntries().resources();
    dropUnapplied(parked, old);
    for (const TypeIndex type : typesOf(old, next)) {
        if (const Cell cell = storage_->resource(type)) {
            editFields(cell, old, next, texts,
                       [&](std::string_view name, std::string_view path, const Value& value) {
                           return world_->byName.toResource(name, path, value);
                       });
        }
    }
    for (const std::string& type : parkedDifferences(old, next)) {
        ++count_;
        const std::optional<Authored> before = authoredIn(old, type);
        const auto place = std::ranges::find_if(parked, [&](const ParkedPart& part) {
            return part.type == type && part.wanted == before;
        });
        editParkedPart(parked, place, type, before, authoredIn(next, type));
    }
}

void SceneChanges::editLayers(const Scene& old, const Scene& next) {
    std::map<std::string_view, std::pair<bool, bool>> hidden;
    for (const auto& [name, presented] : old.layers()) {
        hidden[name].first = !presented;
    }
    for (const auto& [name, presented] : next.layers()) {
        hidden[name].second = !presented;
    }
    for (const auto& [name, both] : hidden) {
        if (both.first != both.second) {
            note(errors_->status(world_->layerRequests.setPresented(name, !both.second)));
        }
    }
}

void SceneChanges::finish() {
    for (const std::function<Status()>& change : std::exchange(retries_, {})) {
        warnUnless(change());
    }
}

}  // namespace graft::host
