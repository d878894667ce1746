#pragma once

#include "schema/type.hpp"

#include <graft/abi/type.h>
#include <graft/host/result.hpp>

#include <memory>
#include <string_view>
#include <vector>

namespace graft::host {

/// The types of one plugin while it describes itself: checks each descriptor, and copies it.
class TypeSet {
public:
    explicit TypeSet(Sentry& sentry) : sentry_(&sentry) {}

    Result<GraftTypeRef> add(const GraftTypeDesc& desc);

    /// Each once, nested ones included.
    std::vector<TypePtr> structs() const;

    /// For a component or a message, which must be a struct.
    Result<TypePtr> findStruct(GraftTypeRef type) const;

    /// For the type itself if `field` is empty.
    Status addFormerName(GraftTypeRef type, std::string_view field, std::string_view former);

    Status markTunable(GraftTypeRef type, std::string_view field);

private:
    Result<TypePtr> find(GraftTypeRef type) const;
    Status readParts(const GraftTypeDesc& desc, Type& type) const;
    Status readFields(const GraftTypeDesc& desc, Type& type) const;
    Result<Field*> fieldOf(GraftTypeRef type, std::string_view name);

    Sentry* sentry_;
    std::vector<std::shared_ptr<Type>> types_;
};

}  // namespace graft::host
