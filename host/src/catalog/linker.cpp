#include "catalog/linker.hpp"

#include "base/text.hpp"
#include "catalog/agreement.hpp"
#include "catalog/renames.hpp"
#include "catalog/system_order.hpp"
#include "catalog/withdrawal.hpp"
#include "types/closure.hpp"

#include <algorithm>

namespace graft::host {
namespace {

template <class... Parts>
Refusal refuse(const Description& plugin, GraftStatus code, const Parts&... parts) {
    return {failure(code, plugin.name, ": ", parts...), {plugin.name}};
}

template <class... Parts>
Refusal refuseBoth(const Description& plugin, const Description& other, GraftStatus code,
                   const Parts&... parts) {
    return {failure(code, other.name, " and ", plugin.name, parts...), {plugin.name, other.name}};
}

}  // namespace

Linker::Linker(const Catalog& previous, const NameIndex& names, std::unique_ptr<Catalog> copy,
               Descriptions plugins, Absences absences)
    : previous_(&previous),
      names_(&names),
      plugins_(std::move(plugins)),
      absences_(absences),
      catalog_(std::move(copy)) {
    catalog_->changes_ = {};
    catalog_->lateRenames_.clear();
}

OptionalRefusal Linker::link() {
    if (OptionalRefusal refusal = prepare()) {
        return refusal;
    }
    redeclared_ = Withdrawal(*catalog_, *previous_, *scope_).run(plugins_);
    if (OptionalRefusal refusal = forEachPlugin({&Linker::nameTypes})) {
        return refusal;
    }
    clearRedeclared();
    if (OptionalRefusal refusal = forEachPlugin({&Linker::declareTypes, &Linker::checkUses})) {
        return refusal;
    }
    findOtherRoles();
    if (OptionalRefusal refusal = forEachPlugin(
            {&Linker::linkSiblings, &Linker::linkArchetypes, &Linker::linkServices})) {
        return refusal;
    }
    finishTypes();
    Renames renames(*catalog_, *previous_, plugins_);
    renames.catchUpTypes();
    renames.catchUpArchetypes();
    catalog_->indexSpawnable(*previous_);
    catalog_->noteHooksAndGroups();
    catalog_->changes_.types.sort();
    catalog_->changes_.archetypes.sort();
    return linkSystems();
}

OptionalRefusal Linker::prepare() {
    if (OptionalRefusal refusal = sortForLoading(plugins_, absences_)) {
        return refusal;
    }
    LinkScope& scope = scope_.emplace(*previous_, *names_, plugins_);
    OptionalRefusal refusal = checkAgreement(plugins_, scope, *previous_);
    refusal = refusal ? refusal : options_.collect(scope, scope.relinked());
    if (refusal) {
        return refusal;
    }
    Renames(*catalog_, *previous_, plugins_).follow(options_, scope);
    catalog_->changes_.plugins = scope.relinked();
    return options_.collect(scope, catalog_->changes_.plugins);
}

OptionalRefusal Linker::forEachPlugin(std::initializer_list<Pass> passes) {
    for (const Pass pass : passes) {
        for (std::size_t rank = 0; rank < plugins_.size(); ++rank) {
            if (OptionalRefusal refusal = (this->*pass)(static_cast<PluginRank>(rank))) {
                return refusal;
            }
        }
    }
    return {};
}

const DependencyClosure& Linker::dependencies() {
    return dependencies_ ? *dependencies_ : dependencies_.emplace(plugins_);
}

OptionalRefusal Linker::nameTypes(PluginRank rank) {
    if (!scope_->isRelinked(rank)) {
        return {};
    }
    const Description& plugin = *plugins_[rank];
    const auto rankOf = [&](const Description* user) { return scope_->rankOf(user); };
    std::vector<std::pair<GraftId, Declared>> declared;
    for (const TypePtr& type : plugin.uses) {
        if (catalog_->types_.size() >= Catalog::mostEntries) {
            return refuse(plugin, GRAFT_ERROR_OVER_LIMIT, "there may be at most ",
                          Catalog::mostEntries, " types");
        }
        const GraftId id = graftId(abiText(type->name));
        const auto [place, isNew] =
            catalog_->typesById_.try_emplace(id, static_cast<TypeIndex>(catalog_->types_.size()));
        if (isNew) {
            catalog_->types_.emplace_back().name = type->name;
        }
        TypeEntry& entry = catalog_->editType(place->second);
        if (entry.name != type->name) {
            return refuse(plugin, GRAFT_ERROR_DUPLICATE, "the names ", entry.name, " and ",
                          type->name, " have the same id; rename one of them");
        }
        entry.id = id;
        entry.users.insert(std::ranges::upper_bound(entry.users, rank, {}, rankOf), &plugin);
        declared.emplace_back(id, Declared{.index = place->second,
                                           .place = static_cast<std::uint16_t>(declared.size()),
                                           .layout = type.get()});
    }
    std::ranges::sort(declared, {}, &std::pair<GraftId, Declared>::first);
    PluginEntry& entry = catalog_->plugins_[rank];
    entry.declared = {boost::container::ordered_unique_range, declared.begin(), declared.end()};
    noteRoles(entry);
    return {};
}

void Linker::noteRoles(PluginEntry& plugin) {
    const auto entryOf = [&](const TypePtr& type) -> Declared& {
        return plugin.declared.at(graftId(abiText(type->name)));
    };
    const auto redeclare = [&](const TypePtr& type) -> Declared& {
        Declared& declared = entryOf(type);
        redeclared_.add(declared.index);
        return declared;
    };
    for (const TypePtr& type : plugin.description->messages) {
        redeclare(type).message = true;
    }
    for (const TypePtr& type : plugin.description->resources) {
        redeclare(type).resource = true;
    }
    for (const Behaviour& behaviour : plugin.description->behaviours) {
        redeclare(behaviour.type).behaviour = &behaviour;
        plugin.hooks |= behaviour.hooks;
        plugin.groups |= 1U << behaviour.group;
        for (const TypePtr& needed : behaviour.requirements) {
            entryOf(needed).required = true;
            catalog_->types_[entryOf(needed).index].required = true;
        }
    }
}

void Linker::clearRedeclared() {
    involvements_.resize(plugins_.size());
    for (const TypeIndex type : redeclared_) {
        TypeEntry& entry = catalog_->types_[type];
        entry.owner = noPlugin;
        entry.prototype = nullptr;
        entry.behaviour = nullptr;
        entry.message = entry.resource = entry.removed = false;
        entry.siblings = {};
        entry.requirements.clear();
        for (const Description* user : entry.users) {
            involvements_[scope_->rankOf(user)].types.push_back(&declaredBy(user, entry));
        }
    }
    for (Involvement& involvement : involvements_) {
        std::ranges::stable_sort(involvement.types, std::less<>(), &Declared::behaviour);
    }
}

OptionalRefusal Linker::declareTypes(PluginRank rank) {
    const std::vector<const Declared*>& types = involvements_[rank].types;
    for (const Declared* type : types) {
        TypeEntry& entry = catalog_->types_[type->index];
        if (type->hasRole() && entry.owner == noPlugin) {
            const Result<PrototypePtr> prototype = prototypeFor(rank, *type);
            if (!prototype) {
                return refuse(*plugins_[rank], prototype.error().code, prototype.error().message);
            }
            entry.owner = rank;
            entry.prototype = *prototype;
        }
        entry.message = entry.message || type->message;
        entry.resource = entry.resource || type->resource;
    }
    OptionalRefusal refusal;
    for (const Declared* type : types) {
        if (!refusal && type->behaviour != nullptr) {
            refusal = declare(rank, *type->behaviour, catalog_->types_[type->index]);
        }
    }
    return refusal;
}

Result<PrototypePtr> Linker::prototypeFor(PluginRank owner, const Declared& type) {
    if (!scope_->isRelinked(owner)) {
        const TypeEntry& old = previous_->type(type.index);
        if (old.owner == scope_->predecessorOf(owner)) {
            return old.prototype;
        }
        // The plugin inherits the type from an owner that has given it up.
        if (const OptionalRefusal refusal = options_.collect(*scope_, {plugins_[owner]})) {
            return refusal->error;
        }
    }
    return Prototype::make(options_.appliedTo(plugins_[owner]->uses[type.place]));
}

OptionalRefusal Linker::declare(PluginRank rank, const Behaviour& behaviour,
                                TypeEntry& entry) const {
    const Behaviour& first = entry.behaviour != nullptr ? *entry.behaviour : behaviour;
    if (entry.owner != rank &&
        (behaviour.hooks.any() || first.hooks.any() || behaviour.role != first.role)) {
        return refuseBoth(
            *plugins_[rank], *plugins_[entry.owner], GRAFT_ERROR_DUPLICATE, " both declare ",
            entry.name,
            behaviour.role != first.role ? ", as different things" : ", which has hooks",
            "; one should depend on the other and use it");
    }
    // `embedded` is the only trait that matters for a component without hooks.
    entry.behaviour = behaviour.embedded && !first.embedded ? &behaviour : &first;
    return {};
}

void Linker::findOtherRoles() {
    for (Involvement& involvement : involvements_) {
        involvement.meetsOtherRoles =
            std::ranges::any_of(involvement.types, [&](const Declared* type) {
                return type->index >= previous_->types_.size() ||
                       previous_->type(type->index).roles() != catalog_->type(type->index).roles();
            });
    }
}

OptionalRefusal Linker::checkUses(PluginRank rank) {
    const auto isRefused = [&](const Declared* type) {
        return checkUse(rank, type->index).has_value();
    };
    OptionalRefusal refusal;
    if (scope_->isRelinked(rank) || scope_->hasOtherDependencies(rank) ||
        std::ranges::any_of(involvements_[rank].types, isRefused)) {
        for (const TypePtr& type : plugins_[rank]->uses) {
            refusal = refusal ? refusal : checkUse(rank, indexOf(*type));
        }
    }
    return refusal;
}

OptionalRefusal Linker::checkUse(PluginRank rank, TypeIndex type) {
    const Description& plugin = *plugins_[rank];
    const TypeEntry& entry = catalog_->types_[type];
    if (entry.owner == rank || declaredBy(&plugin, entry).hasRole()) {
        return {};
    }
    if (entry.owner == noPlugin) {
        // It may belong to an optional dependency that is not loaded.
        if (dependencies().lacksDependency(rank)) {
            return {};
        }
        Refusal refusal = refuse(plugin, GRAFT_ERROR_UNKNOWN_TYPE, "it uses ", entry.name,
                                 ", which no loaded plugin declares; add plugin.component<T>() or "
                                 "the like to its plugin, or plugin.dependsOn() of that plugin");
        std::ranges::copy(allNames(plugin.dependencies), std::back_inserter(refusal.plugins));
        return refusal;
    }
    const auto provides = [&](const Description* other) {
        return dependencies().dependsOn(rank, scope_->rankOf(other)) &&
               declaredBy(other, entry).hasRole();
    };
    if (std::ranges::any_of(entry.users, provides)) {
        return {};
    }
    const Description& owner = *plugins_[entry.owner];
    return refuse(plugin, GRAFT_ERROR_DEPENDENCY, "it uses ", entry.name, " without depending on ",
                  owner.name, "; add dependsOn(\"", owner.name, "\", \"", owner.version.major, ".",
                  owner.version.minor, "\")");
}

OptionalRefusal Linker::checkRole(const Description& plugin, std::string_view user, TypeIndex type,
                                  Role role) const {
    const TypeEntry& entry = catalog_->types_[type];
    if (entry.owner == noPlugin || entry.is(role)) {
        return {};
    }
    const Role plain = entry.resource ? Role::resource : Role::message;
    return refuse(plugin, GRAFT_ERROR_BAD_DESCRIPTION, user, " names ", entry.name, ", which is a ",
                  nameOf(entry.behaviour != nullptr ? entry.behaviour->role : plain), " and not a ",
                  nameOf(role),
                  entry.resource ? "; a tick hook takes it as a graft::Resource<T>" : "");
}

OptionalRefusal Linker::linkSiblings(PluginRank rank) {
    for (const Declared* type : involvements_[rank].types) {
        if (type->behaviour == nullptr) {
            continue;
        }
        TypeEntry& entry = catalog_->types_[type->index];
        for (const TypePtr& needed : type->behaviour->requirements) {
            if (std::ranges::count(entry.requirements, indexOf(*needed)) == 0) {
                entry.requirements.push_back(indexOf(*needed));
            }
        }
        for (std::size_t hook = 0; hook < tickHookCount; ++hook) {
            for (const auto& [sibling, need] : type->behaviour->siblings[hook]) {
                entry.siblings[hook].push_back({indexOf(*sibling), need});
            }
        }
    }
    if (!scope_->isRelinked(rank) && !involvements_[rank].meetsOtherRoles) {
        return {};
    }
    catalog_->indexUsable(rank);
    return checkSiblings(*plugins_[rank]);
}

OptionalRefusal Linker::checkSiblings(const Description& plugin) const {
    OptionalRefusal refusal;
    for (const Behaviour& behaviour : plugin.behaviours) {
        const auto check = [&](const TypePtr& type, Role role) {
            refusal =
                refusal ? refusal : checkRole(plugin, behaviour.type->name, indexOf(*type), role);
        };
        for (const TypePtr& needed : behaviour.requirements) {
            check(needed, Role::component);
        }
        for (const std::vector<Behaviour::Sibling>& siblings : behaviour.siblings) {
            for (const auto& [type, need] : siblings) {
                check(type, need == GRAFT_NEED_RESOURCE ? Role::resource : Role::component);
            }
        }
    }
    return refusal;
}

OptionalRefusal Linker::linkArchetypes(PluginRank rank) {
    if (!scope_->isRelinked(rank)) {
        return refillArchetypes(rank);
    }
    const Description& plugin = *plugins_[rank];
    for (const ArchetypeDescription& archetype : plugin.archetypes) {
        if (catalog_->archetypes_.size() >= Catalog::mostEntries) {
            return refuse(plugin, GRAFT_ERROR_OVER_LIMIT, "there may be at most ",
                          Catalog::mostEntries, " archetypes");
        }
        const auto [place, isNew] = catalog_->archetypesByName_.try_emplace(
            archetype.name, static_cast<ArchetypeIndex>(catalog_->archetypes_.size()));
        if (isNew) {
            catalog_->archetypes_.emplace_back().name = archetype.name;
        }
        ArchetypeEntry& entry = catalog_->editArchetype(place->second);
        if (entry.owner == rank) {
            return refuse(plugin, GRAFT_ERROR_DUPLICATE, "the archetype ", archetype.name,
                          " is declared twice");
        }
        if (entry.owner != noPlugin) {
            return refuseBoth(plugin, *plugins_[entry.owner], GRAFT_ERROR_DUPLICATE,
                              " both declare the archetype ", archetype.name);
        }
        entry.owner = rank;
        entry.group = archetype.group;
        entry.formerNames = archetype.formerNames;
        entry.components.clear();
        for (const ArchetypeDescription::Component& component : archetype.components) {
            entry.components.push_back({indexOf(*component.type), nullptr});
        }
        catalog_->plugins_[rank].archetypes.push_back(place->second);
        if (OptionalRefusal refusal = fillArchetype(rank, archetype, entry)) {
            return refusal;
        }
    }
    return {};
}

bool Linker::isRenewed(TypeIndex type) const {
    if (!redeclared_.has(type)) {
        return false;
    }
    const TypeEntry& old = previous_->type(type);
    const TypeEntry& next = catalog_->type(type);
    return old.prototype != next.prototype || old.roles() != next.roles() ||
           old.requirements != next.requirements;
}

OptionalRefusal Linker::refillArchetypes(PluginRank rank) {
    const auto isRenewedType = [&](TypeIndex type) { return isRenewed(type); };
    if (std::ranges::none_of(involvements_[rank].types, isRenewedType, &Declared::index)) {
        return {};
    }
    const std::vector<ArchetypeIndex>& indices = catalog_->plugins_[rank].archetypes;
    OptionalRefusal refusal;
    for (std::size_t i = 0; !refusal && i < indices.size(); ++i) {
        if (std::ranges::any_of(catalog_->archetype(indices[i]).components, isRenewedType,
                                &ArchetypeEntry::Component::type)) {
            refusal = fillArchetype(rank, plugins_[rank]->archetypes[i],
                                    catalog_->editArchetype(indices[i]));
        }
    }
    return refusal;
}

OptionalRefusal Linker::fillArchetype(PluginRank rank, const ArchetypeDescription& archetype,
                                      ArchetypeEntry& entry) const {
    for (std::size_t i = 0; i < entry.components.size(); ++i) {
        ArchetypeEntry::Component& component = entry.components[i];
        if (!scope_->isRelinked(rank) && !isRenewed(component.type)) {
            continue;
        }
        const TypeEntry& type = catalog_->types_[component.type];
        const PrototypePtr standard = type.owner != noPlugin ? type.prototype : nullptr;
        const std::optional<Value>& preset = archetype.components[i].preset;
        const Result<PrototypePtr> prototype =
            preset && standard ? Prototype::make(standard->sharedType(), &*preset) : standard;
        if (!prototype) {
            return refuse(*plugins_[rank], prototype.error().code, prototype.error().message);
        }
        component.prototype = *prototype;
    }
    return checkMembers(*plugins_[rank], entry);
}

OptionalRefusal Linker::checkMembers(const Description& plugin, const ArchetypeEntry& entry) const {
    std::vector<TypeIndex> members(entry.components.size());
    std::ranges::transform(entry.components, members.begin(), &ArchetypeEntry::Component::type);
    std::ranges::sort(members);
    for (const TypeIndex member : members) {
        const TypeEntry& type = catalog_->types_[member];
        for (const TypeIndex needed : type.requirements) {
            if (!std::ranges::binary_search(members, needed)) {
                Refusal refusal = refuse(plugin, GRAFT_ERROR_MISSING_REQUIREMENT, "the archetype ",
                                         entry.name, " lacks ", catalog_->types_[needed].name,
                                         ", which ", type.name, " requires");
                refusal.plugins.push_back(plugins_[type.owner]->name);
                return refusal;
            }
        }
        if (OptionalRefusal refusal = checkRole(plugin, entry.name, member, Role::component)) {
            return refusal;
        }
    }
    return {};
}

OptionalRefusal Linker::linkServices(PluginRank rank) {
    if (!scope_->isRelinked(rank)) {
        return {};
    }
    const Description& plugin = *plugins_[rank];
    for (const ServiceDescription& service : plugin.services) {
        const GraftId id = catalog_->changes_.services.emplace_back(graftId(abiText(service.name)));
        const auto [place, isNew] = catalog_->services_.emplace(id, ServiceEntry{&service, rank});
        if (!isNew && place->second.owner == rank) {
            return refuse(plugin, GRAFT_ERROR_DUPLICATE, "the service ", service.name,
                          " is offered twice");
        }
        if (!isNew) {
            return refuseBoth(plugin, *plugins_[place->second.owner], GRAFT_ERROR_DUPLICATE,
                              " both offer the service ", service.name);
        }
    }
    return {};
}

OptionalRefusal Linker::linkSystems() {
    std::vector<SystemEntry>& systems = catalog_->systems_;
    const auto stateOf = [&](const SystemDescription& system) {
        return system.state ? indexOf(*system.state) : noType;
    };
    if (auto kept = carryOverSystems(*previous_, plugins_, *scope_)) {
        systems = std::move(*kept);
        for (SystemEntry& system : systems) {
            system.state =
                scope_->isRelinked(system.owner) ? stateOf(*system.description) : system.state;
        }
        return {};
    }
    systems.clear();
    for (std::size_t rank = 0; rank < plugins_.size(); ++rank) {
        for (const SystemDescription& system : plugins_[rank]->systems) {
            systems.push_back({&system, static_cast<PluginRank>(rank), stateOf(system)});
        }
    }
    return orderSystems(plugins_, systems);
}

void Linker::finishTypes() {
    for (const TypeIndex index : redeclared_) {
        TypeEntry& entry = catalog_->types_[index];
        // It had an owner, or else no plugin would have withdrawn it.
        if (entry.owner == noPlugin) {
            const TypeEntry& old = previous_->type(index);
            entry.removed = scope_->successorOf(old.owner) != noPlugin;
            entry.prototype = Prototype::keepingDefaults(parkedForm(old.prototype->type()),
                                                         old.prototype->defaults());
        }
    }
    for (const TypeIndex index : catalog_->changes_.types) {
        TypeEntry& entry = catalog_->types_[index];
        entry.required = entry.required && std::ranges::any_of(entry.users, [&](const auto* user) {
                             return declaredBy(user, entry).required;
                         });
    }
    catalog_->listRenamedTypes();
}

}  // namespace graft::host
