#pragma once

#include "types/type.hpp"

#include <graft/host/value.hpp>

#include <memory>
#include <string>
#include <vector>

namespace graft::host {

/// What a field held when it was removed, or stopped fitting.
///
/// For a nested field, the value has the shape of the whole struct. It keeps only the fields on the
/// path, and the fields that identify the elements of lists on the path. The parked field is
/// wrapped in an extra optional, which is empty where its value has returned.
struct ParkedValue {
    /// The field as it was when it was parked. Values parked by one reload share an Origin.
    struct Origin {
        bool isNested() const { return !path.empty(); }

        /// Such as "hp" or "items.charges".
        std::string name;
        /// The type of `value`, without code.
        TypePtr type;
        Value defaults;
        /// The version of the outermost struct.
        std::uint32_t version = 1;
        /// Empty for a top-level field.
        FieldPath path{};
    };
    using OriginPtr = std::shared_ptr<const Origin>;

    OriginPtr origin;
    Value value;
};

/// The parked fields of one struct, the oldest first. A name that was parked twice is there twice.
using ParkedValues = std::vector<ParkedValue>;

}  // namespace graft::host
