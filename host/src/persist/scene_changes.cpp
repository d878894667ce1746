#include "persist/scene_changes.hpp"

#include "dispatch/edited_fields.hpp"
#include "persist/by_name.hpp"
#include "schema/encode.hpp"

#include <graft/host/json.hpp>

#include <algorithm>

namespace graft::host {
namespace {

using Recipe = SceneValues::Recipe;

bool lists(const std::vector<TypeIndex>& types, TypeIndex type) {
    return std::ranges::count(types, type) != 0;
}

/// The types that either mentions.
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
                             [&](TypeIndex type) { return !lists(types, type); });
    }
    return types;
}

/// Nothing if the recipe does not mention the type.
std::optional<Authored> authoredIn(const Recipe& recipe, std::string_view type) {
    const ParkedPart* part = findPart(recipe.parked, type);
    return part != nullptr ? std::optional(part->wanted) : std::nullopt;
}

/// The parked types of which the two say different things.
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

/// Notes that a part is to be `wanted`. `place` is where it is parked, or else the end, and the
/// stored value is then one that was made from `old`.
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
        world_->environment().logger.write(LogLevel::warning,
                                           concat(source_, ": ", status.error().message));
    }
}

void SceneChanges::note(const Status& status) {
    ++count_;
    warnUnless(status);
}

/// A value may be refused for the sake of another that the edit has not reached yet.
Status SceneChanges::tryTwice(const std::function<Status()>& change) {
    Status status = change();
    if (!status && (status.error().code == GRAFT_ERROR_BAD_VALUE ||
                    status.error().code == GRAFT_ERROR_AWAKE_FAILED)) {
        secondTries_.push_back(change);
        return {};
    }
    return status;
}

void SceneChanges::validate(const Kept& kept) const {
    const std::vector<TypeIndex> types = typesOf(kept.old, kept.next);
    if (!std::ranges::all_of(types, [&](TypeIndex type) {
            return gives(kept.old, type) == gives(kept.next, type);
        })) {
        return;
    }
    for (const SceneValues::Part& part : kept.next.parts) {
        const Type& type = catalog().type(part.type).prototype->type();
        const Node text = kept.entry["components"][type.name];
        const Value* old = kept.oldEntry["components"][type.name].value();
        if (text && (old == nullptr || *old != *text.value()) && has(kept.actor, part.type) &&
            std::ranges::none_of(
                type.fields, [](const Field& field) { return field.type->kind == Kind::actor; })) {
            text.check(world_->invoker().validate(kept.actor, part.type, part.value.data()));
        }
    }
}

/// Whether an actor that is made from it has the component.
bool SceneChanges::gives(const Recipe& recipe, TypeIndex type) const {
    return ((!isParked(catalog(), recipe.archetype) &&
             catalog().archetype(recipe.archetype).declares(type)) ||
            recipe.find(type) != nullptr) &&
           !lists(recipe.without, type);
}

/// `texts` are the old and the new object that has it by its name.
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
    const std::string& name = catalog().type(type).name;
    forEachEdited(
        prototype.type(), {&*before, texts[0][name].value()}, {&*after, texts[1][name].value()},
        *live, {},
        [&](const std::string& path, const Value& value) { note(write(name, path, value)); });
}

bool SceneChanges::has(GraftActor actor, TypeIndex type) const {
    return world_->storage().actors().isAlive(actor) && world_->storage().find(actor, type);
}

void SceneChanges::editActor(Kept& kept) {
    const GraftActor actor = kept.actor;
    if (ParkedEntries& parked = world_->prefabs().parkedEntries(); parked.of(actor) != nullptr) {
        dropMisfits(parked.ensure(actor).parts, kept.old);
    }
    editParked(kept);
    std::vector<TypeIndex> moving;
    for (const TypeIndex type : typesOf(kept.old, kept.next)) {
        const bool wanted = gives(kept.next, type);
        if (has(actor, type) && wanted) {
            editFields(world_->storage().find(actor, type), kept.old, kept.next,
                       {kept.oldEntry["components"], kept.entry["components"]},
                       [&](std::string_view name, std::string_view path, const Value& value) {
                           return tryTwice([=, this, field = std::string(path)] {
                               return has(actor, type)
                                          ? writeComponent(*world_, actor, name, field, value)
                                          : Status();
                           });
                       });
        } else if (wanted ? !gives(kept.old, type) : has(actor, type)) {
            moving.push_back(type);
        }
    }
    addAndRemove(kept, std::move(moving));
    editSwitches(kept);
    editPlace(kept);
}

void SceneChanges::editSwitches(const Kept& kept) {
    for (const bool on : {true, false}) {
        for (const TypeIndex type : (on ? kept.old : kept.next).disabled) {
            if (!lists((on ? kept.next : kept.old).disabled, type) && has(kept.actor, type)) {
                note(outcomeFor(*world_, kept.actor,
                                world_->activity().setEnabled(kept.actor, type, on)));
            }
        }
    }
}

/// Unlike a component that the game adds, this one has an entry for its `awake`.
GraftStatus SceneChanges::add(GraftActor actor, TypeIndex type, const void* value,
                              const Value* entry) {
    GraftStatus status = world_->invoker().checkCall(actor);
    status = status == GRAFT_OK ? world_->requirements().checkAdd(actor, type) : status;
    if (status == GRAFT_OK && !world_->storage().insert(actor, type, value)) {
        status =
            world_->errors().fail(valueOperationFailed(catalog().type(type).prototype->type()));
    }
    return status == GRAFT_OK ? world_->creation().catchUp({&actor, 1}, {&entry, 1}) : status;
}

/// In rounds, since one may require another.
void SceneChanges::addAndRemove(const Kept& kept, std::vector<TypeIndex> types) {
    Status refusal;
    const auto attempt = [&](TypeIndex type) {
        const SceneValues::Part* part = kept.next.find(type);
        const void* value = part != nullptr ? part->value.data() : nullptr;
        const Status status = tryTwice([=, this, actor = kept.actor, entry = kept.entry.value(),
                                        adds = gives(kept.next, type)] {
            return outcomeFor(
                *world_, actor,
                adds ? add(actor, type, value, entry) : world_->edits().remove(actor, type));
        });
        const bool waits = !status && (status.error().code == GRAFT_ERROR_MISSING_REQUIREMENT ||
                                       status.error().code == GRAFT_ERROR_STILL_REQUIRED);
        waits ? void(refusal = status) : note(status);
        return !waits;
    };
    while (!types.empty() && world_->storage().actors().isAlive(kept.actor)) {
        if (std::erase_if(types, attempt) == 0) {
            note(refusal);
            return;
        }
    }
}

void SceneChanges::editPlace(const Kept& kept) {
    const auto edited = [&](std::string_view key) {
        return world_->storage().actors().isAlive(kept.actor) &&
               kept.oldEntry[key].text() != kept.entry[key].text();
    };
    if (edited("archetype")) {
        world_->prefabs().tag(kept.actor, world_->prefabs().find(kept.entry["archetype"].text()));
    }
    if (edited("name")) {
        world_->storage().rename(kept.actor, kept.entry["name"].text());
        ++count_;
    }
    if (edited("layer")) {
        note(world_->errors().status(
            world_->layerKeeper().move(kept.actor, kept.entry["layer"].text())));
    }
    const bool active = kept.entry["active"].flag(true);
    if (world_->storage().actors().isAlive(kept.actor) &&
        kept.oldEntry["active"].flag(true) != active) {
        note(outcomeFor(*world_, kept.actor, world_->activity().setActive(kept.actor, active)));
    }
}

void SceneChanges::editParked(const Kept& kept) {
    ParkedEntries& parked = world_->prefabs().parkedEntries();
    const std::set<std::string> types = parkedDifferences(kept.old, kept.next);
    if (!world_->storage().actors().isAlive(kept.actor) ||
        (types.empty() && parked.of(kept.actor) == nullptr)) {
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

void SceneChanges::dropMisfits(ParkedParts& parked, Recipe& old) const {
    std::vector<TypeIndex> misfits;
    std::erase_if(parked, [&](const ParkedPart& part) {
        const std::optional<TypeIndex> type = catalog().findRenamedType(part.type);
        const bool isMisfit = type && old.find(*type) != nullptr && !part.applied;
        misfits.insert(misfits.end(), isMisfit ? 1 : 0, type.value_or(noType));
        return isMisfit;
    });
    std::vector<SceneValues::Part> rest;
    for (SceneValues::Part& part : old.parts) {
        if (!lists(misfits, part.type)) {
            rest.push_back(std::move(part));
        }
    }
    old.parts.swap(rest);
}

void SceneChanges::editResources(Recipe& old, const Recipe& next, std::array<Node, 2> texts) {
    ParkedParts& parked = world_->prefabs().parkedEntries().resources();
    dropMisfits(parked, old);
    for (const TypeIndex type : typesOf(old, next)) {
        if (const Cell cell = world_->storage().resource(type)) {
            editFields(cell, old, next, texts,
                       [&](std::string_view name, std::string_view path, const Value& value) {
                           return writeResource(*world_, name, path, value);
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

void SceneChanges::finish() {
    for (const std::function<Status()>& change : std::exchange(secondTries_, {})) {
        warnUnless(change());
    }
}

}  // namespace graft::host
