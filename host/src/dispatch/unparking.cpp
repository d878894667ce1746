#include "dispatch/unparking.hpp"

#include "dispatch/dispatcher.hpp"
#include "dispatch/edited_fields.hpp"
#include "schema/encode.hpp"
#include "schema/field_path.hpp"
#include "schema/stored_view.hpp"

#include <graft/host/json.hpp>

#include <algorithm>

namespace graft::host {
namespace {

/// First `takeValues`, in which no hook runs that could change what is parked. Then `runHooks`.
class Unparking {
public:
    explicit Unparking(Dispatcher& world)
        : world_(&world), storage_(&world.storage()), parked_(&world.prefabs().parkedEntries()) {}

    void takeValues() {
        const Invoker::Scope scope(world_->invoker());  // Destructors are plugin code too.
        world_->prefabs().forEach([&](Prefabs::Prefab& prefab) {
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
        std::vector<const Value*> entries;
        for (const Value& entry : entries_) {
            entries.push_back(entry.isNull() ? nullptr : &entry);
        }
        if (!actors_.empty()) {
            warnUnless(world_->creation().catchUp(actors_, entries));
        }
        for (const auto& [actor, change] : changes_) {
            warnUnless(storage_->actors().isAlive(actor) ? change() : GRAFT_OK);
        }
    }

private:
    const Catalog& catalog() const { return storage_->catalog(); }

    void warn(std::string_view text) const {
        world_->environment().logger.write(LogLevel::warning, text);
    }

    void warnUnless(GraftStatus code) const {
        if (const Status status = world_->errors().status(code); !status) {
            warn(status.error().message);
        }
    }

    /// A thousand actors of one prefab have the same mistake.
    void warnOnce(std::string_view owner, const std::string& text) {
        if (warned_.insert(text).second) {
            warn(concat(owner, ": ", text));
        }
    }

    std::optional<TypeIndex> usable(Role role, std::string_view name) const {
        const std::optional<TypeIndex> type = catalog().findRenamedType(name);
        return type && catalog().type(*type).is(role) && world_->invoker().canRun(*type)
                   ? type
                   : std::nullopt;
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

    Result<Prefabs::Given> decode(const Type& type, void* target, const Authored& authored) {
        return decodeExcerpts(type, target, authored, [&](const Error& error) {
            warnOnce("a scene", error.message);
            return Status();
        });
    }

    Result<Instance> make(const Prototype& prototype, const Authored& authored,
                          Prefabs::Given* given = nullptr) {
        Result<Instance> value = prototype.instance();
        const Result<Prefabs::Given> fields =
            value ? decode(prototype.type(), value->data(), authored) : value.error();
        if (!fields) {
            return fields.error();
        }
        if (given != nullptr) {
            *given = *fields;
        }
        return value;
    }

    /// A copy of the stored value, with the fields in which the wanted and the applied one differ.
    /// Each of the two is read over its own defaults.
    Result<Instance> edited(Cell cell, const ParkedPart& part, const Prototype& oldDefaults,
                            const Prototype& defaults) {
        const Type& type = defaults.type();
        const auto valueOf = [&](const Prototype& prototype, const Authored& authored) {
            const Result<Instance> value = make(prototype, authored);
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

    static Status assign(Cell cell, const Result<Instance>& value) {
        if (!value) {
            return value.error();
        }
        return assignValue(cell.schema(), cell.value(), value->data())
                   ? Status()
                   : valueOperationFailed(cell.schema());
    }

    Status takeForPrefab(Prefabs::Prefab& prefab, const ParkedPart& part, TypeIndex type) {
        const Prototype& prototype = catalog().prototypeIn(prefab.archetype, type);
        Prefabs::Given given;
        const Result<Instance> value = make(prototype, part.wanted, &given);
        return value ? world_->prefabs().give(prefab, type, value->data(), given) : value.error();
    }

    Status takeResource(const ParkedPart& part, TypeIndex type) {
        const Prototype& prototype = *catalog().type(type).prototype;
        const Cell cell = storage_->resource(type);
        if (!cell) {
            return failure(GRAFT_ERROR_ABSENT, "the World has none");
        }
        if (part.applied) {
            return assign(cell, edited(cell, part, prototype, prototype));
        }
        const Result<Instance> copy = Instance::make(prototype.sharedType(), cell.value());
        const Result<Prefabs::Given> given =
            copy ? decode(prototype.type(), copy->data(), part.wanted) : copy.error();
        return given ? assign(cell, copy) : given.error();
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

    /// The next flush would do this too, but its `awake` has no entry.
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
                   (!authored.excerpts.empty() || catalog().archetype(archetype).declares(type));
        };
        const Prototype& defaults = catalog().prototypeIn(archetype, type);
        const Cell cell = storage_->find(actor, type);
        if (cell && gives(part.wanted)) {
            return edit(actor, cell, part,
                        edited(cell, part,
                               entry.lacksArchetype ? *catalog().type(type).prototype : defaults,
                               defaults));
        }
        if (cell) {
            changes_.emplace_back(actor, [=, this] { return world_->edits().remove(actor, type); });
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
                actor, [=, this] { return world_->edits().set(actor, type, kept->data()); });
        }
        if (const bool on = !part.wanted.disabled; on == (part.applied && part.applied->disabled)) {
            changes_.emplace_back(
                actor, [=, this] { return world_->activity().setEnabled(actor, type, on); });
        }
        return {};
    }

    Status add(GraftActor actor, TypeIndex type, const Authored& authored) {
        const ArchetypeIndex archetype = storage_->actors()[actor].archetype;
        if (Status status = checkAdd(actor, type); !status) {
            return status;
        }
        const Result<Instance> value = make(catalog().prototypeIn(archetype, type), authored);
        const Cell cell = value ? storage_->insert(actor, type, value->data()) : Cell();
        if (!cell) {
            return value ? valueOperationFailed(catalog().type(type).prototype->type())
                         : value.error();
        }
        cell.state().switchedOff = authored.disabled;
        return {};
    }

    Status checkAdd(GraftActor actor, TypeIndex type) const {
        const ArchetypeEntry& archetype = catalog().archetype(storage_->actors()[actor].archetype);
        for (const TypeIndex needed : catalog().type(type).requirements) {
            if (catalog().type(needed).is(Role::component) && !storage_->find(actor, needed) &&
                !coming_.contains(needed) && !archetype.declares(needed)) {
                return world_->errors().status(world_->requirements().checkNeeds(actor, type));
            }
        }
        return archetype.declares(type)
                   ? Status()
                   : world_->errors().status(world_->requirements().checkProvide(actor, type));
    }

    Dispatcher* world_;
    Storage* storage_;
    ParkedEntries* parked_;
    std::set<std::string> warned_;
    /// The components that the present actor is about to get, which may require each other.
    std::set<TypeIndex> coming_;
    /// Those that have gained a component, and their entries.
    std::vector<GraftActor> actors_;
    std::vector<Value> entries_;
    std::vector<std::pair<GraftActor, std::function<GraftStatus()>>> changes_;
};

}  // namespace

Result<Prefabs::Given> decodeExcerpts(const Type& type, void* target, const Authored& authored,
                                      const std::function<Status(const Error&)>& onUnknownKey) {
    Prefabs::Given given;
    for (const Excerpt& excerpt : authored.excerpts) {
        DecodeRules rules{.findActor = [&](std::string_view name) -> Result<GraftActor> {
            const auto found = excerpt.references.find(name);
            if (found == excerpt.references.end()) {
                return failure(GRAFT_ERROR_UNKNOWN_ACTOR,
                               "no single actor of the scene has the id or name \"", name, "\"");
            }
            return found->second;
        }};
        rules.onUnknownKey = [&](const Error& error, auto&&...) { return onUnknownKey(error); };
        const Result<Value> content = parseJson(excerpt.json);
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

void unparkEntries(Dispatcher& world) {
    Unparking unparking(world);
    unparking.takeValues();
    unparking.runHooks();
}

}  // namespace graft::host
