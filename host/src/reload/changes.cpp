#include "reload/changes.hpp"

#include "base/text.hpp"
#include "catalog/rebuilding.hpp"
#include "migration/type_diff.hpp"
#include "save/restoration.hpp"
#include "storage/stored_addresses.hpp"
#include "types/comparison.hpp"

#include <algorithm>
#include <unordered_map>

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

/// By type: the fields whose default has changed in an archetype.
using RetunedPresets = std::unordered_map<TypeIndex, std::vector<std::string>>;

void addRetunedPresets(const Catalog& before, const Catalog& after, ArchetypeIndex archetype,
                       RetunedPresets& retuned) {
    const std::vector<ArchetypeEntry::Component>& next = after.archetype(archetype).components;
    for (const auto& [type, from] : before.archetype(archetype).components) {
        const auto found = std::ranges::find(next, type, &ArchetypeEntry::Component::type);
        const PrototypePtr to = found != next.end() ? found->prototype : nullptr;
        if (from && to && from != to &&
            (from != before.type(type).prototype || to != after.type(type).prototype)) {
            std::ranges::move(retunedFields(*from, *to), std::back_inserter(retuned[type]));
        }
    }
}

/// The change from a layout that was stored under `oldName`.
Report::TypeChange changeFrom(const std::string& oldName, const Type& old, const TypeEntry& next,
                              std::span<const std::string> retuned) {
    Report::TypeChange change{
        TypeFate::migrated, next.name, {}, diffFields(old, next.prototype->type())};
    if (oldName != next.name) {
        change.details.push_back(concat("renamed from ", oldName));
    }
    if (old.version != next.prototype->type().version) {
        change.details.push_back(
            concat("version ", old.version, " to ", next.prototype->type().version,
                   next.prototype->type().migrate != nullptr ? "" : " with no migration function"));
    }
    for (const std::string& path : retuned) {
        amend(change, {FieldFate::retuned, path});
    }
    return change;
}

void planType(const Catalog& before, const Catalog& after, TypeIndex type,
              const RetunedPresets& presets, Report& report) {
    const TypeEntry& old = before.type(type);
    const TypeEntry& next = after.type(type);
    if (next.owner == noPlugin && old.owner != noPlugin) {
        report.types.push_back({TypeFate::parked, next.name});
    }
    if (next.owner == noPlugin || !old.prototype ||
        (old.owner != noPlugin && old.users == next.users)) {
        return;
    }
    std::vector<std::string> retuned = retunedFields(*old.prototype, *next.prototype);
    if (const auto found = presets.find(type); found != presets.end()) {
        retuned.insert(retuned.end(), found->second.begin(), found->second.end());
    }
    if (old.owner != noPlugin && retuned.empty() && old.name == next.name &&
        (old.roles() & ~next.roles()) == 0 && !mayPointIntoLeavingBuild(before, after, type) &&
        sameLayout(old.prototype->type(), next.prototype->type())) {
        return;
    }
    Report::TypeChange change = changeFrom(old.name, old.prototype->type(), next, retuned);
    change.fate = old.owner == noPlugin ? TypeFate::returned : TypeFate::migrated;
    for (const Role role : allRoles) {
        if (old.is(role) && !next.is(role)) {
            change.details.push_back(
                concat("parked as a ", nameOf(role), ", which it is not any more"));
        }
    }
    report.types.push_back(std::move(change));
}

/// The components of `one` that `other` lacks.
std::vector<std::string> componentsOnlyIn(const ArchetypeEntry& one, const ArchetypeEntry& other,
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
                                   componentsOnlyIn(next, old, after),
                                   componentsOnlyIn(old, next, after)};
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
    Report::TypeChange change =
        changeFrom(name, stored.type(), next, retunedFields(stored, *next.prototype));
    const auto isKept = [](const Report::FieldChange& field) {
        return field.fate == FieldFate::kept;
    };
    if (!change.details.empty() || !std::ranges::all_of(change.fields, isKept)) {
        report.types.push_back(std::move(change));
    }
}

/// Finds a report's change of a type, and adds one if there is none.
class ReportedTypes {
public:
    explicit ReportedTypes(Report& report) : changes_(&report.types) {
        for (std::size_t place = 0; place < changes_->size(); ++place) {
            places_.try_emplace((*changes_)[place].name, place);
        }
    }

    Report::TypeChange& of(const TypeEntry& type) {
        const auto [found, isNew] = places_.try_emplace(type.name, changes_->size());
        return isNew ? changes_->emplace_back(Report::TypeChange{TypeFate::migrated, type.name})
                     : (*changes_)[found->second];
    }

private:
    std::vector<Report::TypeChange>* changes_;
    std::unordered_map<std::string, std::size_t> places_;
};

std::vector<const LoadedCode*> librariesOf(const CodeStore& codeStore,
                                           std::span<Module* const> modules) {
    std::vector<const LoadedCode*> all;
    for (const Module* module : modules) {
        for (std::size_t i = 0; module->file() != nullptr && i < module->file()->links.own.size();
             ++i) {
            const LoadedCode* library = &codeStore.codeOf(module->file()->links.own[i].build);
            if (std::ranges::count(all, library) == 0) {
                all.push_back(library);
            }
        }
    }
    return all;
}

}  // namespace

void planChanges(const Catalog& before, const Catalog& after, Report& report) {
    RetunedPresets presets;
    for (const ArchetypeIndex index : after.changes().archetypes) {
        if (index >= before.archetypes().size()) {
            break;
        }
        const ArchetypeEntry& old = before.archetype(index);
        const ArchetypeEntry& next = after.archetype(index);
        addRetunedPresets(before, after, index, presets);
        planArchetype(old, next,
                      old.owner != noPlugin && next.owner == noPlugin &&
                          after.hasPlugin(before.plugins()[old.owner].description->name),
                      after, report);
    }
    for (const TypeIndex type : after.changes().types) {
        if (type < before.types().size()) {
            planType(before, after, type, presets, report);
        }
    }
}

void planRestore(const Restoration& restoration, const Catalog& catalog, Report& report) {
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
    ReportedTypes reported(report);
    for (const TypeIndex type : findings.reordered) {
        report.approximate = true;
        reported.of(catalog.type(type))
            .details.emplace_back("approximate: an unordered container has another order now");
    }
    for (const auto& [type, tally] : findings.fieldCounts) {
        for (Report::FieldChange& change : tally.changes()) {
            amend(reported.of(catalog.type(type)), std::move(change));
        }
    }
    for (const auto& [types, counts] : findings.reclaimed) {
        std::vector<std::string>& details = reported.of(catalog.type(types.first)).details;
        for (const auto& [what, count] : {std::pair("reclaimed from ", counts.moved),
                                          {"still parked as ", counts.leftParked}}) {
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

std::vector<const LoadedCode*> planLibraries(const CodeStore& codeStore,
                                             std::span<Module* const> arriving,
                                             std::span<Module* const> leaving, Report& report) {
    using Action = Report::PluginChange::Action;
    std::vector<const LoadedCode*> retiring;
    for (const Module* module : leaving) {
        if (module->code() != nullptr && !module->code()->isPinned) {
            retiring.push_back(module->code());
        }
    }
    const std::vector<const LoadedCode*> before = librariesOf(codeStore, leaving);
    for (const LoadedCode* library : librariesOf(codeStore, arriving)) {
        if (library->generation != 0) {
            continue;
        }
        const std::uint32_t generation = codeStore.nextGenerationOf(library->name);
        report.libraries.push_back(
            {generation > 1 ? Action::reloaded : Action::loaded, library->name, {}, generation});
        std::ranges::copy_if(before, std::back_inserter(retiring),
                             [&](const LoadedCode* old) { return old->name == library->name; });
    }
    return retiring;
}

void warnOfOldPlugins(std::span<Module* const> arriving, std::span<Module* const> leaving,
                      Report& report) {
    for (const Module* next : arriving) {
        if (next->file() == nullptr || next->file()->links.own.empty()) {
            continue;
        }
        for (const Module* old : leaving) {
            const bool isSameFile = old->file() != nullptr && next->file()->sources.ownStamp() ==
                                                                  old->file()->sources.ownStamp();
            if (const std::string library =
                    isSameFile ? next->file()->conflictWith(*old->file()) : "";
                !library.empty()) {
                report.warnings.push_back(
                    concat(next->name(), " was not rebuilt with ", library,
                           ". If that library's headers have changed, rebuild it"));
            }
        }
    }
}

void warnOfStoredAddresses(const Storage& storage, const Catalog& next,
                           std::span<const LoadedCode* const> retiring, Report& report) {
    if (retiring.empty()) {
        return;
    }
    IndexSet types;
    for (const PluginRank leaving : next.changes().leaving) {
        for (const auto& [id, declared] : storage.catalog().plugins()[leaving].declared) {
            types.add(declared.index);
        }
    }
    std::vector<AddressRange> ranges;
    for (const LoadedCode* code : retiring) {
        ranges.push_back(code->image.whole);
    }
    for (const StoredAddress& stored : findStoredAddresses(storage, types, ranges)) {
        const LoadedCode& code = **std::ranges::find_if(retiring, [&](const LoadedCode* each) {
            return each->image.whole.holds(stored.address);
        });
        report.warnings.push_back(concat(
            stored.field, stored.actor != 0 ? " of actor " + storage.label(stored.actor) : "",
            stored.count > 1 ? concat(" and ", stored.count - 1, " more") : "",
            " holds a pointer into the retired build: ", code.asRetired().describe(stored.address),
            ". Store the text or an id instead, or set it again in onReloaded"));
    }
}

}  // namespace graft::host
