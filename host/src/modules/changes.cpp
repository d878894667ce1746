#include "modules/changes.hpp"

#include "platform/text.hpp"
#include "registry/rebuilding.hpp"
#include "schema/type_diff.hpp"

#include <algorithm>

namespace graft::host {
namespace {

using FieldFate = Report::FieldChange::Fate;
using TypeFate = Report::TypeChange::Fate;

/// A change that says more about a field takes the place of `kept` or `added`.
void amend(Report::TypeChange& type, Report::FieldChange change) {
    const bool cameBack = change.fate == FieldFate::returned || change.fate == FieldFate::reclaimed;
    std::erase_if(type.fields, [&](const Report::FieldChange& other) {
        return other.path == change.path &&
               (other.fate == FieldFate::kept || (other.fate == FieldFate::added && cameBack) ||
                (other.fate == change.fate && other.detail == change.detail));
    });
    type.fields.push_back(std::move(change));
}

/// By the type's own defaults, and by those of each archetype.
std::vector<std::string> retunedAnywhere(const Catalog& before, const Catalog& after,
                                         TypeIndex type) {
    const PrototypePtr& old = before.type(type).prototype;
    std::vector<std::string> paths = retunedFields(*old, *after.type(type).prototype);
    const auto presetIn = [&](const ArchetypeEntry& archetype) -> const Prototype* {
        const auto found = std::find_if(archetype.components.begin(), archetype.components.end(),
                                        [&](const auto& each) { return each.type == type; });
        return found != archetype.components.end() ? found->prototype.get() : nullptr;
    };
    for (std::size_t index = 0; index < before.archetypes().size(); ++index) {
        const Prototype* from = presetIn(before.archetypes()[index]);
        const Prototype* to = presetIn(after.archetypes()[index]);
        if (from != nullptr && to != nullptr &&
            (from != old.get() || to != after.type(type).prototype.get())) {
            const std::vector<std::string> more = retunedFields(*from, *to);
            paths.insert(paths.end(), more.begin(), more.end());
        }
    }
    return paths;
}

std::vector<std::string> detailsOf(const std::string& oldName, const Type& old,
                                   const TypeEntry& next) {
    std::vector<std::string> details;
    if (oldName != next.name) {
        details.push_back(concat("renamed from ", oldName));
    }
    if (old.version != next.prototype->type().version) {
        details.push_back(
            concat("version ", old.version, " to ", next.prototype->type().version,
                   next.prototype->type().migrate != nullptr ? "" : " with no migration function"));
    }
    return details;
}

std::vector<std::string> detailsOf(const TypeEntry& old, const TypeEntry& next) {
    std::vector<std::string> details = detailsOf(old.name, old.prototype->type(), next);
    for (const Role role : allRoles) {
        if (old.is(role) && !next.is(role)) {
            details.push_back(concat("parked as a ", nameOf(role), ", which it is not any more"));
        }
    }
    return details;
}

void planType(const Catalog& before, const Catalog& after, TypeIndex type, Report& report) {
    const TypeEntry& old = before.type(type);
    const TypeEntry& next = after.type(type);
    if (next.owner == noPlugin && old.owner != noPlugin) {
        report.types.push_back({TypeFate::parked, next.name});
    }
    if (next.owner == noPlugin || !old.prototype ||
        (old.owner != noPlugin && old.users == next.users)) {
        return;
    }
    const std::vector<std::string> retuned = retunedAnywhere(before, after, type);
    Report::TypeChange change{old.owner == noPlugin ? TypeFate::returned : TypeFate::migrated,
                              next.name, detailsOf(old, next),
                              diffFields(old.prototype->type(), next.prototype->type())};
    for (const std::string& path : retuned) {
        amend(change, {FieldFate::retuned, path});
    }
    if (old.owner == noPlugin || !retuned.empty() || !change.details.empty() ||
        mayPointIntoLeavingBuild(before, after, type) ||
        !sameLayout(old.prototype->type(), next.prototype->type())) {
        report.types.push_back(std::move(change));
    }
}

/// The components of `one` that `other` lacks.
std::vector<std::string> surplus(const ArchetypeEntry& one, const ArchetypeEntry& other,
                                 const Catalog& catalog) {
    std::vector<std::string> names;
    for (const ArchetypeEntry::Component& component : one.components) {
        if (!other.declares(component.type)) {
            names.push_back(catalog.type(component.type).name);
        }
    }
    return names;
}

void planArchetype(const ArchetypeEntry& old, const ArchetypeEntry& next, bool removed,
                   const Catalog& after, Report& report) {
    Report::ArchetypeChange change{next.name, old.name != next.name ? old.name : "", removed,
                                   surplus(next, old, after), surplus(old, next, after)};
    if (!old.successor && (!change.formerName.empty() || change.removed || !change.gained.empty() ||
                           !change.parked.empty())) {
        report.archetypes.push_back(std::move(change));
    }
}

void planStoredType(const std::string& name, const Prototype& stored, const TypeEntry& next,
                    Report& report) {
    if (next.owner == noPlugin) {
        report.types.push_back({TypeFate::parked, next.name});
        return;
    }
    Report::TypeChange change{TypeFate::migrated, next.name, detailsOf(name, stored.type(), next),
                              diffFields(stored.type(), next.prototype->type())};
    for (const std::string& path : retunedFields(stored, *next.prototype)) {
        amend(change, {FieldFate::retuned, path});
    }
    const auto isKept = [](const Report::FieldChange& field) {
        return field.fate == FieldFate::kept;
    };
    if (!change.details.empty() || !std::ranges::all_of(change.fields, isKept)) {
        report.types.push_back(std::move(change));
    }
}

Report::TypeChange& changeOf(const TypeEntry& type, Report& report) {
    const auto found = std::find_if(report.types.begin(), report.types.end(),
                                    [&](const auto& change) { return change.name == type.name; });
    return found != report.types.end()
               ? *found
               : report.types.emplace_back(Report::TypeChange{TypeFate::migrated, type.name});
}

}  // namespace

void planChanges(const Catalog& before, const Catalog& after, Report& report) {
    for (std::size_t index = 0; index < before.types().size(); ++index) {
        planType(before, after, static_cast<TypeIndex>(index), report);
    }
    for (std::size_t index = 0; index < before.archetypes().size(); ++index) {
        const ArchetypeEntry& old = before.archetypes()[index];
        const ArchetypeEntry& next = after.archetypes()[index];
        planArchetype(old, next,
                      old.owner != noPlugin && next.owner == noPlugin &&
                          after.hasPlugin(before.plugins()[old.owner].description->name),
                      after, report);
    }
}

void planRestore(const Restoration& restoration, Report& report) {
    const Catalog& catalog = restoration.world().storage().catalog();
    for (const auto& [name, stored] : restoration.manifest().types) {
        if (stored.prototype) {
            planStoredType(name, *stored.prototype, catalog.type(stored.index), report);
        }
    }
    for (const Manifest::StoredArchetype& stored : restoration.manifest().archetypes) {
        const ArchetypeEntry& next = catalog.archetype(stored.index);
        planArchetype(stored.entry, next, next.owner == noPlugin && !next.name.empty(), catalog,
                      report);
    }
    addFindings(restoration.findings(), catalog, report);
}

void addFindings(const Findings& findings, const Catalog& catalog, Report& report) {
    report.migratedValues += findings.migratedValues;
    for (const auto& [type, tally] : findings.tallies) {
        for (Report::FieldChange& change : tally.changes()) {
            amend(changeOf(catalog.type(type), report), std::move(change));
        }
    }
    for (const auto& [types, counts] : findings.reclaimed) {
        std::vector<std::string>& details = changeOf(catalog.type(types.first), report).details;
        for (const auto& [what, count] :
             {std::pair("reclaimed from ", counts.moved), {"still parked as ", counts.misfits}}) {
            if (count != 0) {
                details.push_back(concat(what, catalog.type(types.second).name, " in ", count,
                                         count == 1 ? " value" : " values"));
            }
        }
    }
}

std::map<std::string, std::vector<std::string>> hooksOf(const Description& plugin) {
    std::map<std::string, std::vector<std::string>> byType;
    for (const Behaviour& behaviour : plugin.behaviours) {
        byType[behaviour.type->name] = behaviour.namesOfHooks();
    }
    return byType;
}

}  // namespace graft::host
