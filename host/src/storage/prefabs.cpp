#include "storage/prefabs.hpp"

#include "base/rollback.hpp"
#include "base/text.hpp"
#include "storage/reclaim.hpp"
#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"
#include "types/decoder.hpp"
#include "types/encode.hpp"

namespace graft::host {

void Prefabs::Given::addKeys(const Type& type, const Value& content) {
    const auto* members = content.as<Value::Object>();
    for (std::size_t i = 0; members != nullptr && i < members->size(); ++i) {
        const std::string& key = (*members)[i].name;
        const auto isFrom = [&](const FieldMove& move) { return move.former.front() == key; };
        if (findFieldOrFormer(type, key) != nullptr || std::ranges::any_of(type.moves, isFrom)) {
            add(key);
        }
    }
    followRenames(type);
}

void Prefabs::Given::add(const std::string& field) {
    if (std::ranges::count(fields, field) == 0) {
        fields.push_back(field);
    }
}

void Prefabs::Given::followRenames(const Type& type) {
    for (std::size_t next = 0; next < fields.size();) {  // It grows meanwhile.
        const std::string name = fields[next++];
        if (const Field* field = findFieldOrFormer(type, name)) {
            add(field->name);
            std::ranges::for_each(field->formerNames, [&](const std::string& each) { add(each); });
        }
        for (const FieldMove& move : type.moves) {
            if (move.component.empty() &&
                (move.former.front() == name || move.field.front() == name)) {
                add(move.former.front());
                add(move.field.front());
            }
        }
    }
}

Prefabs::Part* Prefabs::Prefab::findPart(TypeIndex type) {
    const auto found = std::ranges::find(parts, type, [](auto& part) { return part.value.type; });
    return found != parts.end() ? &*found : nullptr;
}

const Prefabs::Prefab* Prefabs::find(std::string_view name) const {
    const auto found = prefabs_.find(name);
    if (found == prefabs_.end()) {
        return nullptr;
    }
    const std::optional<ArchetypeIndex> archetype = storage_->catalog().findArchetype(name);
    const bool isDeclared =
        archetype && storage_->catalog().archetype(*archetype).owner != noPlugin;
    return isDeclared ? nullptr : &found->second;
}

Result<Prefabs::Resolved> Prefabs::resolve(std::string_view name) const {
    const Catalog& catalog = storage_->catalog();
    if (const std::optional<ArchetypeIndex> index = catalog.findSpawnable(name)) {
        return Resolved{*index, nullptr};
    }
    const Prefab* prefab = find(name);
    const Result<ArchetypeIndex> index =
        catalog.spawnable(prefab != nullptr ? catalog.archetype(prefab->archetype).name : name);
    if (index) {
        return Resolved{*index, prefab};
    }
    std::vector<std::string> names;
    for (const auto& [known, unused] : prefabs_) {
        names.emplace_back(rootNameOf(known));
    }
    const bool hasHint = prefab != nullptr || index.error().message.ends_with("?)");
    return failure(index.error().code, index.error().message,
                   hasHint ? "" : suggestion(name, names));
}

Prefabs::Prefab& Prefabs::define(std::string_view name, ArchetypeIndex archetype) {
    makeRoomForOne(numbered_);
    auto& [key, prefab] = *prefabs_.try_emplace(std::string(name)).first;
    if (prefab.number == 0) {
        prefab.number = static_cast<Number>(numbered_.size());
        numbered_.push_back(&prefab);
    }
    const Prefab empty{.name = key, .archetype = archetype, .number = prefab.number};
    const Prefab former = std::exchange(prefab, empty);
    for (const Part& part : former.parts) {
        storage_->valueStore().drop(part.value);
    }
    for (const Number number : former.descendants) {
        // Actors may have been made of it, and still have its kind.
        const TreeMember member = numbered_[number]->member;
        define(numbered_[number]->name, numbered_[number]->archetype).member = member;
    }
    return prefab;
}

Status Prefabs::give(Prefab& prefab, TypeIndex type, const void* value, const Given& given) {
    const std::optional<ValueKey> kept =
        storage_->valueStore().put(storage_->catalog(), type, value);
    if (!kept) {
        return valueOperationFailed(storage_->catalog().type(type).prototype->type());
    }
    prefab.parts.push_back({*kept, given});
    return {};
}

Cell Prefabs::ensureGiven(Prefab& prefab, TypeIndex type, const std::string& field) {
    if (prefab.findPart(type) == nullptr) {
        const Catalog& catalog = storage_->catalog();
        const Result<Instance> fallback = catalog.prototypeIn(prefab.archetype, type).instance();
        if (!catalog.archetype(prefab.archetype).declares(type) || !fallback ||
            !give(prefab, type, fallback->data(), {})) {
            return {};
        }
    }
    Part& part = *prefab.findPart(type);
    part.given.add(field);
    return storage_->valueStore()[part.value];
}

void Prefabs::tag(GraftActor actor, const Prefab* prefab) {
    if (prefab != nullptr || of(actor) != nullptr) {
        grownTo(tags_, indexOf(actor)) = {generationOf(actor), numberOf(prefab)};
    }
}

std::string_view Prefabs::kindOf(GraftActor actor) const {
    const Prefab* prefab = of(actor);
    if (prefab != nullptr && prefab->isChild()) {
        prefab = find(prefab->member.kind);
    }
    return prefab != nullptr
               ? prefab->name
               : storage_->catalog().archetype(storage_->actors()[actor].archetype).name;
}

void Prefabs::noteNewTypes() {
    for (auto& [name, prefab] : prefabs_) {
        for (Part& part : prefab.parts) {
            if (!part.given.all && storage_->catalog().type(part.value.type).is(Role::component)) {
                refresh(prefab.archetype, part);
            }
        }
    }
}

void Prefabs::refresh(ArchetypeIndex archetype, Part& part) {
    const Prototype& prototype = storage_->catalog().prototypeIn(archetype, part.value.type);
    const Type& type = prototype.type();
    Value defaults = prototype.defaults();
    part.given.followRenames(type);
    for (const std::string& name : part.given.fields) {
        defaults.erase(name);
    }
    // It can fail only if the plugin's own code does, which leaves an old default.
    (void)Decoder().decode(type, storage_->valueStore()[part.value].write(), defaults, type.name);
}

void Prefabs::copyState(StateCopier& copier) {
    copier.copy(prefabs_);
    copier.copy(tags_);
}

void Prefabs::noteCopiedBack() {
    numbered_.resize(prefabs_.size() + 1);
    for (auto& [name, prefab] : prefabs_) {
        prefab.name = name;
        numbered_[prefab.number] = &prefab;
    }
}

void Prefabs::save(StateWriter& writer) const {
    std::map<const Prefab*, std::vector<GraftActor>> instances;
    for (std::uint32_t index = 0; index < tags_.size(); ++index) {
        if (const GraftActor actor = handleOf(index, tags_[index].generation);
            storage_->actors().find(actor) != nullptr) {
            instances[of(actor)].push_back(actor);
        }
    }
    const auto writePart = [&](const Part& part) {
        std::vector<std::string> fields = part.given.fields;
        if (writer.isHashing()) {
            std::ranges::sort(fields);
        }
        Value saved = writer.entryOf(part.value);
        saved.set("given", part.given.all ? Value(true) : writer.list(fields, std::identity()));
        return saved;
    };
    writer.put("prefabs", writer.list(prefabs_, [&](const auto& entry) {
        const Prefab& prefab = entry.second;
        Value saved = Value::Object{{"name", entry.first},
                                    {"archetype", writer.referenceTo(prefab.archetype)},
                                    {"components", writer.list(prefab.parts, writePart)},
                                    {"actors", writer.numbers(instances[&prefab])}};
        if (prefab.isTree() || prefab.isChild()) {
            saved.set("member", writeMember(prefab.member));
            saved.set("descendants", writer.list(prefab.descendants, [&](Number number) {
                return std::string(numbered(number)->name);
            }));
        }
        return saved;
    }));
}

void Prefabs::restore(StateReader& reader, Node root) {
    root["prefabs"].forEach([&](Node saved) {
        saved.allow({"name", "archetype", "components", "actors", "member", "descendants"});
        Prefab& prefab =
            define(readText(saved.need("name")), reader.archetypeAt(saved.need("archetype")));
        saved["components"].forEach([&](Node part) {
            const Node given = part["given"];
            const bool all = given && *given.value() == true;
            if (const std::optional<ValueKey> value = reader.readEntry(part)) {
                prefab.parts.push_back(
                    {*value, {all, all ? std::vector<std::string>() : reader.namesIn(given)}});
            }
        });
        for (const GraftActor actor : reader.readActors(saved["actors"])) {
            tag(actor, &prefab);
        }
        prefab.member = readMember(saved["member"]);
    });
    restoreTrees(root["prefabs"]);
}

void Prefabs::restoreTrees(Node list) {
    list.forEach([&](Node saved) {
        Prefab& root = prefabs_.at(readText(saved["name"]));
        root.descendants.clear();
        saved["descendants"].forEach([&](Node name) {
            const auto child = prefabs_.find(readText(name));
            const std::size_t before = root.descendants.size();
            if (child == prefabs_.end() || !child->second.isChild() || root.isChild() ||
                child->second.member.parent > before || child->second.member.scope > before) {
                name.expected("a child among the save's prefabs, after its parent");
            } else {
                root.descendants.push_back(child->second.number);
            }
        });
    });
}

Value Prefabs::write(StateWriter& writer, Resolved kind) {
    Value saved = Value::Object{{"archetype", writer.referenceTo(kind.archetype)}};
    setIfAny(saved, "prefab", kind.prefab != nullptr ? std::string(kind.prefab->name) : "");
    return saved;
}

Prefabs::Resolved Prefabs::read(StateReader& reader, Node saved) const {
    const auto found = saved["prefab"] ? prefabs_.find(readText(saved["prefab"])) : prefabs_.end();
    if (saved["prefab"] && found == prefabs_.end()) {
        saved["prefab"].expected("one of the save's prefabs");
    }
    return {reader.archetypeAt(saved.need("archetype")),
            found != prefabs_.end() ? &found->second : nullptr};
}

void Prefabs::forEachValue(const ValueVisitor& visit) {
    forEach(
        [&](Prefab& prefab) { visitValues(prefab.parts, &Part::value, Role::component, visit); });
}

void Prefabs::reclaim(Reclaimer& reclaimer) {
    for (auto& [name, prefab] : prefabs_) {
        Part* const found = prefab.findPart(reclaimer.from());
        if (found != nullptr && reclaimer.newTypeIs(Role::component) &&
            prefab.findPart(reclaimer.to()) == nullptr) {
            found->value = reclaimer.storeAgain(found->value);
            if (found->value.type == reclaimer.to() && !found->given.all) {
                refresh(prefab.archetype, *found);
            }
        }
    }
}

ParkedParts Prefabs::parkedPartsOf(const Prefab& prefab) const {
    ParkedParts parts = prefab.parked;
    for (const Part& part : prefab.parts) {
        const Cell cell = storage_->valueStore()[part.value];
        Result<Value> value =
            isOutOfUse(prefab, part) ? encode(cell.schema(), cell.value()) : Value();
        if (auto* fields = value ? value->as<Value::Object>() : nullptr) {
            std::erase_if(*fields, [&](const Value::Member& field) {
                return !part.given.all && std::ranges::count(part.given.fields, field.name) == 0;
            });
            ensurePart(parts, storage_->catalog().type(part.value.type).name).wanted.fragments = {
                makeFragment(*value, [](std::string_view /*text*/) { return GraftActor{0}; })};
        }
    }
    return parts;
}

std::vector<std::string_view> Prefabs::listParked() const {
    std::vector<std::string_view> names;
    const auto add = [&](const ParkedParts& parts) {
        for (const ParkedPart& part : parts) {
            if (part.isOnlyCopy()) {
                names.push_back(part.type);
            }
        }
    };
    for (const GraftActor actor : parkedEntries_.actors()) {
        add(parkedEntries_.of(actor)->parts);
        if (parkedEntries_.of(actor)->lacksArchetype) {
            names.push_back(
                storage_->catalog().archetype(storage_->actors()[actor].archetype).name);
        }
    }
    for (const auto& [name, prefab] : prefabs_) {
        add(prefab.parked);
    }
    add(parkedEntries_.resources());
    return names;
}

void Prefabs::purgeParked(std::string_view name) {
    const auto isMeant = [&](const ParkedPart& part) { return part.type == name; };
    for (const GraftActor actor : parkedEntries_.actors()) {
        ParkedEntries::Entry& entry = parkedEntries_.ensure(actor);
        std::erase_if(entry.parts, isMeant);
        if (storage_->catalog().archetype(storage_->actors()[actor].archetype).name == name) {
            entry.lacksArchetype = false;
        }
        if (entry.parts.empty() && !entry.lacksArchetype) {
            parkedEntries_.forget(actor);
        }
    }
    forEach([&](Prefab& prefab) { std::erase_if(prefab.parked, isMeant); });
    std::erase_if(parkedEntries_.resources(), isMeant);
}

}  // namespace graft::host
