#include "world/unparking.hpp"

#include "invoke/subsystem_with.hpp"
#include "lifecycle/activity.hpp"
#include "lifecycle/creation.hpp"
#include "lifecycle/edited_fields.hpp"
#include "lifecycle/edits.hpp"
#include "lifecycle/requirements.hpp"
#include "types/encode.hpp"
#include "types/field_path.hpp"
#include "types/stored_view.hpp"

#include <graft/host/json.hpp>

#include <set>

namespace graft::host {
namespace {

/// First `takeValues`, in which no hook runs that could change what is parked. Then `runHooks`.
class Unparking : SubsystemWith<Prefabs, const Requirements, Creation, Edits, Activity> {
public:
    using SubsystemWith::SubsystemWith;

    void takeValues() {
        const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
        get<Prefabs>().forEach([&](Prefabs::Prefab& prefab) {
            if (!isParked(catalog(), prefab.archetype)) {
                takeEach(prefab.parked, Role::component, concat("prefab ", prefab.name),
                         [&](const ParkedPart& part, TypeIndex type) {
                             return takeForPrefab(prefab, part, type);
                         });
            }
        });
        takeEach(parked_->resources(), Role::resource, "resources",
                 [&](const ParkedPart& part, TypeIndex type) { return takeResource(part, type); });
        for (const GraftActor actor : parked_->actors()) {
            if (storage_->actors().isAlive(actor)) {
                takeForActor(actor);
            }
        }
    }

    void runHooks() {
        const std::vector<EntryRef> all(entries_.begin(), entries_.end());
        std::vector<const EntryRef*> entries;
        entries.reserve(all.size());
        for (const EntryRef& entry : all) {
            entries.push_back(entry.read().isNull() ? nullptr : &entry);
        }
        if (!actors_.empty()) {
            warnUnless(get<Creation>().catchUp(actors_, entries));
        }
        for (const auto& [actor, change] : changes_) {
            warnUnless(storage_->actors().isAlive(actor) ? change() : GRAFT_OK);
        }
    }

private:
    const Catalog& catalog() const { return storage_->catalog(); }

    void warnUnless(GraftStatus code) const {
        if (const Status status = errors_->status(code); !status) {
            warn(status.error().message);
        }
    }

    /// A thousand actors of one prefab may have the same mistake.
    void warnOnce(std::string_view owner, const std::string& text) {
        if (warned_.insert(text).second) {
            warn(concat(owner, ": ", text));
        }
    }

    std::optional<TypeIndex> usable(Role role, std::string_view name) const {
        const std::optional<TypeIndex> type = catalog().findRenamedType(name);
        return type && entryOf(*type).is(role) && invoker_->canRun(*type) ? type : std::nullopt;
    }

    /// Removes the parts for which `take(part, type)` succeeds.
    template <class Take>
    void takeEach(ParkedParts& parts, Role role, std::string_view owner, Take take) {
        std::erase_if(parts, [&](const ParkedPart& part) {
            const std::optional<TypeIndex> type = usable(role, part.type);
            const Status status = type ? take(part, *type) : Status();
            if (!status) {
                warnOnce(owner, concat(part.type, " stays parked: ", status.error().message));
            }
            return type && status;
        });
    }

    /// `value` with the fragments written over it.
    Result<Instance> make(const Type& type, Result<Instance> value, const Authored& authored,
                          Prefabs::Given* given = nullptr) {
        const auto warnAndSkip = [&](const Error& error) {
            warnOnce("a scene", error.message);
            return Status();
        };
        const Result<Prefabs::Given> fields =
            value ? decodeFragments(type, value->data(), authored, warnAndSkip) : value.error();
        if (fields && given != nullptr) {
            *given = *fields;
        }
        return fields ? std::move(value) : fields.error();
    }

    /// A copy of the stored value, with the fields in which the wanted and the applied one differ.
    /// Each of the two is read over its own defaults.
    Result<Instance> edited(Cell cell, const ParkedPart& part, const Prototype& oldDefaults,
                            const Prototype& defaults) {
        const Type& type = defaults.type();
        const auto valueOf = [&](const Prototype& prototype, const Authored& authored) {
            const Result<Instance> value = make(prototype.type(), prototype.instance(), authored);
            return value ? encode(type, value->data()) : value.error();
        };
        const Result<Value> before = valueOf(oldDefaults, part.applied.value_or(Authored()));
        const Result<Value> after = valueOf(defaults, part.wanted);
        Result<Instance> copy =
            after ? Instance::make(defaults.sharedType(), cell.value()) : after.error();
        Status status = copy ? Status() : copy.error();
        if (status) {
            Decoder decoder;
            forEachEdited(
                type, {before ? &*before : &oldDefaults.defaults(), nullptr}, {&*after, nullptr},
                *after, {}, [&](const std::string& path, const Value& value) {
                    status = status ? writePath(type, copy->data(), path, value, decoder) : status;
                });
        }
        return status ? std::move(copy) : status.error();
    }

    Status takeForPrefab(Prefabs::Prefab& prefab, const ParkedPart& part, TypeIndex type) {
        const Prototype& prototype = catalog().prototypeIn(prefab.archetype, type);
        Prefabs::Given given;
        const Result<Instance> value =
            make(prototype.type(), prototype.instance(), part.wanted, &given);
        return value ? get<Prefabs>().give(prefab, type, value->data(), given) : value.error();
    }

    Status takeResource(const ParkedPart& part, TypeIndex type) {
        const Prototype& prototype = *entryOf(type).prototype;
        const Cell cell = storage_->resource(type);
        if (!cell) {
            return failure(GRAFT_ERROR_ABSENT, "the World has none");
        }
        const Result<Instance> value =
            part.applied ? edited(cell, part, prototype, prototype)
                         : make(prototype.type(),
                                Instance::make(prototype.sharedType(), cell.value()), part.wanted);
        if (!value) {
            return value.error();
        }
        return assignValue(cell.schema(), cell.write(), value->data())
                   ? Status()
                   : valueOperationFailed(cell.schema());
    }

    void takeForActor(GraftActor actor) {
        ParkedEntries::Entry& entry = parked_->ensure(actor);
        const bool waits = isParked(catalog(), storage_->actors()[actor].archetype);
        coming_.clear();
        for (const ParkedPart& part : entry.parts) {
            if (!part.wanted.without && part.isOnlyCopy()) {
                coming_.insert(usable(Role::component, part.type).value_or(noType));
            }
        }
        bool changed = entry.lacksArchetype && !waits;
        const auto take = [&](const ParkedPart& part, TypeIndex type) {
            const bool had = static_cast<bool>(storage_->find(actor, type));
            Status status = takeComponent(actor, entry, part, type);
            changed = changed || (!had && storage_->find(actor, type));
            return status;
        };
        if (entry.lacksArchetype && waits) {
            // The parts stay, since the archetype's presets are still to come.
            for (ParkedPart& part : entry.parts) {
                const std::optional<TypeIndex> type = usable(Role::component, part.type);
                if (type && take(part, *type) && storage_->find(actor, *type)) {
                    part.applied = part.wanted;
                }
            }
        } else {
            takeEach(entry.parts, Role::component, concat("actor ", storage_->label(actor)), take);
        }
        if (!waits && std::exchange(entry.lacksArchetype, false)) {
            addDeclared(actor);
        }
        if (changed) {
            const Result<Value> json = parseJson(entry.json);
            actors_.push_back(actor);
            entries_.push_back(json ? *json : Value());
        }
        if (entry.parts.empty() && !entry.lacksArchetype) {
            parked_->forget(actor);
        }
    }

    /// The next flush would add these components too, but would give `awake` no scene entry.
    void addDeclared(GraftActor actor) {
        const ActorRecord record = storage_->actors()[actor];
        for (Column* column : storage_->table(record.archetype).columns().declared()) {
            if (!column->state(record.row).removed && !storage_->find(actor, column->type())) {
                storage_->insert(actor, column->type(), nullptr);
            }
        }
    }

    Status takeComponent(GraftActor actor, const ParkedEntries::Entry& entry,
                         const ParkedPart& part, TypeIndex type) {
        const ArchetypeIndex archetype = storage_->actors()[actor].archetype;
        const auto gives = [&](const Authored& authored) {
            return !authored.without &&
                   (!authored.fragments.empty() || catalog().archetype(archetype).declares(type));
        };
        const Prototype& defaults = catalog().prototypeIn(archetype, type);
        const Cell cell = storage_->find(actor, type);
        if (cell && gives(part.wanted)) {
            return edit(
                actor, cell, part,
                edited(cell, part, entry.lacksArchetype ? *entryOf(type).prototype : defaults,
                       defaults));
        }
        if (cell) {
            changes_.emplace_back(actor, [=, this] { return get<Edits>().remove(actor, type); });
        } else if (!gives(part.wanted)) {
            storage_->erase(actor, type);  // So that the archetype does not bring it.
        } else if (!part.applied || !gives(*part.applied)) {
            return add(actor, type, part.wanted);
        }
        return {};
    }

    Status edit(GraftActor actor, Cell cell, const ParkedPart& part, Result<Instance> value) {
        if (!value) {
            return value.error();
        }
        const TypeIndex type = cell.type();
        const Result<Value> old = encode(cell.schema(), cell.value());
        const Result<Value> next = encode(cell.schema(), value->data());
        if (!old || !next || *old != *next) {
            const auto kept = std::make_shared<Instance>(std::move(*value));
            changes_.emplace_back(
                actor, [=, this] { return get<Edits>().set(actor, type, kept->data()); });
        }
        if (const bool on = !part.wanted.disabled; on == (part.applied && part.applied->disabled)) {
            changes_.emplace_back(
                actor, [=, this] { return get<Activity>().setEnabled(actor, type, on); });
        }
        return {};
    }

    Status add(GraftActor actor, TypeIndex type, const Authored& authored) {
        const ArchetypeIndex archetype = storage_->actors()[actor].archetype;
        if (Status status = checkAdd(actor, type); !status) {
            return status;
        }
        const Prototype& prototype = catalog().prototypeIn(archetype, type);
        const Result<Instance> value = make(prototype.type(), prototype.instance(), authored);
        const Cell cell = value ? storage_->insert(actor, type, value->data()) : Cell();
        if (!cell) {
            return value ? valueOperationFailed(entryOf(type).prototype->type()) : value.error();
        }
        cell.state().switchedOff = authored.disabled;
        return {};
    }

    Status checkAdd(GraftActor actor, TypeIndex type) const {
        const ArchetypeEntry& archetype = catalog().archetype(storage_->actors()[actor].archetype);
        for (const TypeIndex needed : entryOf(type).requirements) {
            if (entryOf(needed).is(Role::component) && !storage_->find(actor, needed) &&
                !coming_.contains(needed) && !archetype.declares(needed)) {
                return errors_->status(get<Requirements>().checkNeeds(actor, type));
            }
        }
        return archetype.declares(type)
                   ? Status()
                   : errors_->status(get<Requirements>().checkProvide(actor, type));
    }

    ParkedEntries* parked_ = &get<Prefabs>().parkedEntries();
    std::set<std::string> warned_;
    /// The components that the present actor is about to get, which may require each other.
    std::set<TypeIndex> coming_;
    /// The actors that have gained a component, and their scene entries.
    std::vector<GraftActor> actors_;
    std::vector<Value> entries_;
    std::vector<std::pair<GraftActor, std::function<GraftStatus()>>> changes_;
};

}  // namespace

Result<Prefabs::Given> decodeFragments(const Type& type, void* target, const Authored& authored,
                                       const std::function<Status(const Error&)>& onUnknownKey) {
    Prefabs::Given given;
    for (const SceneFragment& fragment : authored.fragments) {
        DecodeRules rules{.findActor = [&](std::string_view name) -> Result<GraftActor> {
            const auto found = fragment.references.find(name);
            if (found == fragment.references.end()) {
                return failure(GRAFT_ERROR_UNKNOWN_ACTOR,
                               "no single actor of the scene has the id or name \"", name, "\"");
            }
            return found->second;
        }};
        rules.onUnknownKey = [&](const Error& error, auto&&...) { return onUnknownKey(error); };
        const Result<Value> content = parseJson(fragment.json);
        const Result<bool> decoded =
            content ? runDecoder(type, target, *content, rules.findActor) : content.error();
        if (!decoded) {
            return decoded.error();
        }
        if (const Status status =
                *decoded ? Status() : Decoder(rules).decode(type, target, *content, type.name);
            !status) {
            return status.error();
        }
        *decoded ? void(given.all = true) : given.addKeys(type, *content);
    }
    return given;
}

void unparkEntries(const Subsystem& base, Prefabs& prefabs, const Requirements& requirements,
                   Creation& creation, Edits& edits, Activity& activity) {
    Unparking unparking(base, prefabs, requirements, creation, edits, activity);
    unparking.takeValues();
    unparking.runHooks();
}

}  // namespace graft::host
