#pragma once

#include "catalog/description.hpp"
#include "types/type_set.hpp"

#include <graft/host/result.hpp>

#include <string_view>
#include <unordered_map>

namespace graft::host {

/// Checks what a plugin says of itself, taken alone, and collects it. How it fits with other
/// plugins is the linker's business.
class DescriptionBuilder {
public:
    explicit DescriptionBuilder(PluginGuard& pluginGuard)
        : pluginGuard_(&pluginGuard), types_(pluginGuard) {}

    Status setIdentity(std::string_view name, std::string_view version);
    Status addDependency(const GraftDependency& dependency);
    /// A component or a script.
    Status addHooks(Role role, const GraftComponentDesc& desc);
    Status implyComponent(const GraftComponentDesc& desc);
    Status warn(std::string_view message);
    Status addSwarm(const GraftSwarmDesc& desc);
    Status setTraits(GraftTypeRef type, const GraftTraits& traits);
    Status addRequirement(GraftTypeRef type, GraftTypeRef needed);
    Status addFormerPlace(GraftTypeRef type, std::string_view field, std::string_view component,
                          std::string_view former);
    Status addResource(GraftTypeRef type) { return addPlain(Role::resource, type); }
    Status addMessage(GraftTypeRef type) { return addPlain(Role::message, type); }
    Result<TypePtr> useType(GraftTypeRef type);
    Status addArchetype(const GraftArchetypeDesc& desc);
    Status addFormerArchetypeName(std::string_view archetype, std::string_view former);
    Status setArchetypeGroup(std::string_view archetype, GraftPhase group);
    Status addSystem(const GraftSystemDesc& desc);
    Status orderSystems(std::string_view earlier, std::string_view later);
    Status addService(const GraftServiceDesc& desc);
    Status addSignature(const GraftServiceSignature& desc);
    Status addCallback(const GraftWorldCallback& callback);
    void stayMapped() { description_.staysMapped = true; }
    void markInexact() { description_.inexact = true; }

    TypeSet& types() { return types_; }

    Result<Description> finish();

private:
    /// What has been said of a type so far.
    struct TypeUse {
        /// Its place in `behaviours`.
        std::optional<std::size_t> behaviour;
        /// Only `implyComponent` has declared it so far.
        bool isImplied = false;
        bool message = false;
        bool resource = false;
    };

    ArchetypeDescription* findArchetype(std::string_view name);
    Result<Behaviour*> addBehaviour(Role role, GraftTypeRef type);
    Result<Behaviour*> findBehaviour(GraftTypeRef type);
    Status readTickHook(Hook hook, const GraftTickHook& desc, Behaviour& behaviour);
    Status addPlain(Role role, GraftTypeRef type);

    PluginGuard* pluginGuard_;
    TypeSet types_;
    Description description_;
    /// For the types of `uses`.
    std::unordered_map<const Type*, TypeUse> typeUses_;
    std::unordered_map<std::string, std::size_t> archetypePlaces_;
};

}  // namespace graft::host
