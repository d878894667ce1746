#pragma once

#include "schema/type.hpp"

#include <graft/host/value.hpp>

#include <memory>
#include <string>
#include <vector>

namespace graft::host {

/// What a field held when it was removed, or stopped fitting.
///
/// That of a nested field has the shape of the whole struct, cut down to the fields on its path and
/// to what tells the elements of the lists on that path apart. The field itself lies in an extra
/// optional, which is empty where its value has returned.
struct ParkedValue {
    /// The field as it then was. All that one reload parked of it share one.
    struct Origin {
        bool isNested() const { return !path.empty(); }

        /// Such as "hp" or "items.charges".
        std::string name;
        /// That of `value`, without code.
        TypePtr type;
        Value defaults;
        /// Of the outermost struct.
        std::uint32_t version = 1;
        /// Empty if `value` is that of a top-level field itself.
        FieldPath path{};
    };
    using OriginPtr = std::shared_ptr<const Origin>;

    OriginPtr origin;
    Value value;
};

/// Those of one struct, the oldest first. A name that was parked twice is there twice.
using ParkedValues = std::vector<ParkedValue>;

}  // namespace graft::host
