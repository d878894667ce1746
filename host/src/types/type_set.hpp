#pragma once

#include "types/type.hpp"

#include <graft/abi/type.h>
#include <graft/host/result.hpp>

#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace graft::host {

/// The types of one plugin while it describes itself: checks each descriptor, and copies it.
class TypeSet {
public:
    explicit TypeSet(PluginGuard& pluginGuard) : pluginGuard_(&pluginGuard) {}

    Result<GraftTypeRef> add(const GraftTypeDesc& desc);

    Status addSubclass(const GraftSubclassDesc& desc);

    /// An error if a reference has no struct yet, so that no value can be read.
    Status checkReferences() const;

    /// After the last `add`: completes the types that have references.
    Status finish();

    /// For each base that the plugin points to or has subclasses of: those subclasses.
    std::vector<TypePtr> families() const;

    /// Each struct once, nested structs included.
    std::vector<TypePtr> structs() const;

    /// For a component or a message, which must be a struct.
    Result<TypePtr> findStruct(GraftTypeRef type) const;

    /// For giving it options: a struct or an enum.
    Result<Type*> findForOptions(GraftTypeRef type);

private:
    Result<TypePtr> find(GraftTypeRef type) const;
    std::shared_ptr<Type> read(const GraftTypeDesc& desc) const;
    Result<GraftTypeRef> addDuration(const GraftTypeDesc& desc);
    Result<GraftTypeRef> addPointer(const GraftTypeDesc& desc);
    Result<GraftTypeRef> keep(const std::shared_ptr<Type>& type, const GraftTypeDesc& desc);
    GraftTypeRef append(std::shared_ptr<Type> type);
    const std::shared_ptr<Type>& familyOf(std::string_view base);
    void bindReferencesTo(const std::string& name);
    Status readParts(const GraftTypeDesc& desc, Type& type) const;
    Status readFields(const GraftTypeDesc& desc, Type& type) const;

    PluginGuard* pluginGuard_;
    std::vector<std::shared_ptr<Type>> types_;
    /// The places of the structs and enums, by the names in their descriptors.
    std::unordered_map<std::string, std::vector<std::size_t>> places_;
    std::vector<std::shared_ptr<Type>> families_;
    /// The references whose structs have not been added yet.
    std::vector<Type*> unbound_;
};

}  // namespace graft::host
