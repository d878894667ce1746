#include "catalog/linker.hpp"

#include "base/text.hpp"
#include "catalog/agreement.hpp"
#include "catalog/renames.hpp"
#include "catalog/system_order.hpp"

#include <algorithm>
#include <set>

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

Linker::Linker(const Catalog& previous, Descriptions plugins, Absences absences)
    : previous_(&previous),
      plugins_(std::move(plugins)),
      absences_(absences),
      catalog_(std::make_unique<Catalog>()) {}

OptionalRefusal Linker::link() {
    OptionalRefusal refusal = sortForLoading(plugins_, absences_);
    refusal = refusal ? refusal : checkAgreement(plugins_, *previous_);
    refusal = refusal ? refusal : options_.collect(plugins_);
    if (refusal) {
        return refusal;
    }
    carryOver();
    Renames renames(*catalog_, *previous_, plugins_);
    renames.follow(options_);
    for (const Pass pass :
         {&Linker::nameTypes, &Linker::declareTypes, &Linker::checkUses, &Linker::linkSiblings,
          &Linker::linkArchetypes, &Linker::linkSystemsAndServices}) {
        for (std::size_t rank = 0; rank < plugins_.size(); ++rank) {
            if (refusal = (this->*pass)(static_cast<PluginRank>(rank)); refusal) {
                return refusal;
            }
        }
    }
    parkUnownedTypes();
    renames.catchUpTypes();
    renames.catchUpArchetypes();
    catalog_->buildLookups();
    return orderSystems(plugins_, catalog_->systems_);
}

void Linker::carryOver() {
    for (const TypeEntry& old : previous_->types_) {
        TypeEntry& entry = catalog_->types_.emplace_back();
        entry.name = old.name;
        entry.id = old.id;
    }
    catalog_->archetypes_ = previous_->archetypes_;
    for (ArchetypeEntry& entry : catalog_->archetypes_) {
        entry.owner = noPlugin;
        for (ArchetypeEntry::Component& component : entry.components) {
            component.prototype = nullptr;
        }
    }
    catalog_->typesById_ = previous_->typesById_;
    catalog_->archetypesByName_ = previous_->archetypesByName_;
}

OptionalRefusal Linker::nameTypes(PluginRank rank) {
    const Description& plugin = *plugins_[rank];
    PluginEntry& pluginEntry = catalog_->plugins_.emplace_back();
    pluginEntry.description = &plugin;
    for (const TypePtr& type : plugin.uses) {
        if (catalog_->types_.size() >= Catalog::mostEntries) {
            return refuse(plugin, GRAFT_ERROR_OVER_LIMIT, "there may be at most ",
                          Catalog::mostEntries, " types");
        }
        const GraftId id = graftId(abiText(type->name));
        const auto [place, isNew] =
            catalog_->typesById_.emplace(id, static_cast<TypeIndex>(catalog_->types_.size()));
        if (isNew) {
            catalog_->types_.emplace_back().name = type->name;
        }
        TypeEntry& entry = catalog_->types_[place->second];
        if (entry.name != type->name) {
            return refuse(plugin, GRAFT_ERROR_DUPLICATE, "the names ", entry.name, " and ",
                          type->name, " have the same id; rename one of them");
        }
        entry.id = id;
        entry.users.push_back(&plugin);
        pluginEntry.declared[id] = {place->second, type.get()};
    }
    return {};
}

OptionalRefusal Linker::declareTypes(PluginRank rank) {
    const Description& plugin = *plugins_[rank];
    for (const TypePtr& type : declaredTypes(plugin)) {
        TypeEntry& entry = catalog_->types_[indexOf(*type)];
        if (entry.owner == noPlugin) {
            const Result<PrototypePtr> prototype = Prototype::make(options_.appliedTo(type));
            if (!prototype) {
                return refuse(plugin, prototype.error().code, prototype.error().message);
            }
            entry.owner = rank;
            entry.prototype = *prototype;
        }
    }
    for (const TypePtr& type : plugin.messages) {
        catalog_->types_[indexOf(*type)].message = true;
    }
    for (const TypePtr& type : plugin.resources) {
        catalog_->types_[indexOf(*type)].resource = true;
    }
    for (const Behaviour& behaviour : plugin.behaviours) {
        if (OptionalRefusal refusal = declare(rank, behaviour)) {
            return refusal;
        }
    }
    return {};
}

OptionalRefusal Linker::declare(PluginRank rank, const Behaviour& behaviour) {
    TypeEntry& entry = catalog_->types_[indexOf(*behaviour.type)];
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

OptionalRefusal Linker::checkUses(PluginRank rank) {
    const Description& plugin = *plugins_[rank];
    const auto isLoaded = [&](const auto& other) {
        return findPlugin(plugins_, other.name) != nullptr;
    };
    for (const TypePtr& type : plugin.uses) {
        const TypeEntry& entry = catalog_->types_[indexOf(*type)];
        // A type without an owner may belong to an optional dependency that is not loaded.
        if (entry.owner == noPlugin && std::ranges::all_of(plugin.dependencies, isLoaded)) {
            Refusal refusal =
                refuse(plugin, GRAFT_ERROR_UNKNOWN_TYPE, "it uses ", type->name,
                       ", which no loaded plugin declares; add plugin.component<T>() or "
                       "the like to its plugin");
            std::ranges::copy(allNames(plugin.dependencies), std::back_inserter(refusal.plugins));
            return refusal;
        }
        const auto provides = [&](const Description* other) {
            return std::ranges::count(declaredTypes(*other), type->name, &Type::name) > 0 &&
                   (other == &plugin || dependsOn(plugins_, plugin, *other));
        };
        if (entry.owner != noPlugin && std::ranges::none_of(entry.users, provides)) {
            const Description& owner = *plugins_[entry.owner];
            return refuse(plugin, GRAFT_ERROR_DEPENDENCY, "it uses ", type->name,
                          " without depending on ", owner.name, "; add dependsOn(\"", owner.name,
                          "\", \"", owner.version.major, ".", owner.version.minor, "\")");
        }
    }
    return {};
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
    const Description& plugin = *plugins_[rank];
    OptionalRefusal refusal;
    for (const Behaviour& behaviour : plugin.behaviours) {
        TypeEntry& entry = catalog_->types_[indexOf(*behaviour.type)];
        const auto link = [&](const TypePtr& type, Role role) {
            refusal = refusal ? refusal : checkRole(plugin, entry.name, indexOf(*type), role);
            return indexOf(*type);
        };
        for (const TypePtr& needed : behaviour.requirements) {
            if (std::ranges::count(entry.requirements, indexOf(*needed)) == 0) {
                entry.requirements.push_back(link(needed, Role::component));
            }
        }
        for (std::size_t hook = 0; hook < tickHookCount; ++hook) {
            for (const auto& [type, need] : behaviour.siblings[hook]) {
                entry.siblings[hook].push_back(
                    {link(type, need == GRAFT_NEED_RESOURCE ? Role::resource : Role::component),
                     need});
            }
        }
    }
    return refusal;
}

OptionalRefusal Linker::linkArchetypes(PluginRank rank) {
    const Description& plugin = *plugins_[rank];
    for (const ArchetypeDescription& archetype : plugin.archetypes) {
        if (catalog_->archetypes_.size() >= Catalog::mostEntries) {
            return refuse(plugin, GRAFT_ERROR_OVER_LIMIT, "there may be at most ",
                          Catalog::mostEntries, " archetypes");
        }
        const auto [place, isNew] = catalog_->archetypesByName_.emplace(
            archetype.name, static_cast<ArchetypeIndex>(catalog_->archetypes_.size()));
        if (isNew) {
            catalog_->archetypes_.emplace_back().name = archetype.name;
        }
        ArchetypeEntry& entry = catalog_->archetypes_[place->second];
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
        if (OptionalRefusal refusal = fillArchetype(plugin, archetype, entry)) {
            return refusal;
        }
    }
    return {};
}

OptionalRefusal Linker::fillArchetype(const Description& plugin,
                                      const ArchetypeDescription& archetype,
                                      ArchetypeEntry& entry) const {
    std::set<TypeIndex> members;
    entry.components.clear();
    for (const auto& [type, preset] : archetype.components) {
        const TypeIndex index = indexOf(*type);
        const PrototypePtr& standard = catalog_->types_[index].prototype;
        const Result<PrototypePtr> prototype =
            preset && standard ? Prototype::make(standard->sharedType(), &*preset) : standard;
        if (!prototype) {
            return refuse(plugin, prototype.error().code, prototype.error().message);
        }
        entry.components.push_back({index, *prototype});
        members.insert(index);
    }
    for (const TypeIndex member : members) {
        const TypeEntry& type = catalog_->types_[member];
        for (const TypeIndex needed : type.requirements) {
            if (!members.contains(needed)) {
                Refusal refusal = refuse(plugin, GRAFT_ERROR_MISSING_REQUIREMENT, "the archetype ",
                                         archetype.name, " lacks ", catalog_->types_[needed].name,
                                         ", which ", type.name, " requires");
                refusal.plugins.push_back(plugins_[type.owner]->name);
                return refusal;
            }
        }
        if (OptionalRefusal refusal = checkRole(plugin, archetype.name, member, Role::component)) {
            return refusal;
        }
    }
    return {};
}

OptionalRefusal Linker::linkSystemsAndServices(PluginRank rank) {
    const Description& plugin = *plugins_[rank];
    for (const SystemDescription& system : plugin.systems) {
        catalog_->systems_.push_back(
            {&system, rank, system.state ? indexOf(*system.state) : noType});
    }
    for (const ServiceDescription& service : plugin.services) {
        const auto [place, isNew] = catalog_->services_.emplace(graftId(abiText(service.name)),
                                                                ServiceEntry{&service, rank});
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

void Linker::parkUnownedTypes() {
    for (std::size_t index = 0; index < previous_->types_.size(); ++index) {
        const TypeEntry& old = previous_->types_[index];
        TypeEntry& entry = catalog_->types_[index];
        if (entry.owner == noPlugin && old.owner == noPlugin) {
            entry.removed = old.removed;
            entry.prototype = old.prototype;
        } else if (entry.owner == noPlugin) {
            entry.removed = catalog_->hasPlugin(previous_->plugins_[old.owner].description->name);
            entry.prototype = Prototype::keepingDefaults(parkedForm(old.prototype->type()),
                                                         old.prototype->defaults());
        }
    }
}

}  // namespace graft::host
