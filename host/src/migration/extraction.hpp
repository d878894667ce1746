// Making the ParkedValue of a field that lies inside another.
#pragma once

#include "migration/migration_hints.hpp"
#include "types/parked_value.hpp"

#include <span>

namespace graft::host {

/// Cuts the field at one path out of the values of a struct.
class Extraction {
public:
    /// `omitted` are the paths of other fields that go elsewhere. If `whole` is the type of a
    /// parked value, `parkedPath` is that value's own path.
    Extraction(const TypePtr& whole, const Value& defaults, const FieldPath& path,
               std::span<const FieldPath> omitted, const FieldPath& parkedPath = {});

    const ParkedValue::OriginPtr& origin() const { return origin_; }

    /// Adds nothing if there is no such field in `whole`, as in an empty list. Of the top-level
    /// fields, `whole` needs only the one on the path.
    void park(const Value& whole, ParkedValues& parked) const;

private:
    TypePtr whole_;
    ParkedValue::OriginPtr origin_;
    /// The field is a struct whose own fields have all gone elsewhere.
    bool isEmptied_;
};

/// What a parked value would be as a struct that has only its top-level field.
struct AsStruct {
    explicit AsStruct(const ParkedValue::Origin& origin);

    Extraction extraction(const FieldPath& cut, std::span<const FieldPath> omitted) const {
        return {type, defaults, cut, omitted, isNested ? path : FieldPath()};
    }
    Value valueOf(Value parked) const;

    TypePtr type;
    Value defaults;
    FieldPath path;
    bool isNested;
};

/// One value for each struct that had the parked field.
std::vector<const Value*> valuesIn(const ParkedValue& parked);

/// Whether the path of a nested origin leads to an optional in its type.
bool isWellFormed(const ParkedValue::Origin& origin);

}  // namespace graft::host
