#pragma once

#include "registry/description.hpp"
#include "schema/type_set.hpp"

#include <graft/host/result.hpp>

#include <string_view>

namespace graft::host {

/// Checks what a plugin says of itself, taken alone, and collects it. How it fits with other
/// plugins is the linker's business.
class DescriptionBuilder {
public:
    Status setIdentity(std::string_view name, std::string_view version);
    Status addDependency(const GraftDependency& dependency);
    Status addComponent(const GraftComponentDesc& desc);
    Status addMessage(GraftTypeRef type);
    Result<TypePtr> useType(GraftTypeRef type);
    Status addArchetype(const GraftArchetypeDesc& desc);
    Status addFormerArchetypeName(std::string_view archetype, std::string_view former);
    Status addCallback(const GraftWorldCallback& callback);

    TypeSet& types() { return types_; }

    Description finish() { return std::move(description_); }

private:
    Status readUpdate(const GraftTickHook& hook, ComponentDescription& component);

    TypeSet types_;
    Description description_;
};

}  // namespace graft::host
