#pragma once

#include "schema/type.hpp"

#include <graft/host/value.hpp>

#include <memory>
#include <string>
#include <vector>

namespace graft::host {

/// What a top-level field held when it was removed, or stopped fitting.
struct ParkedValue {
    /// The field as it then was. All that one reload parked of it share one.
    struct Origin {
        std::string name;
        /// Without code.
        TypePtr type;
        Value defaults;
        /// Of the struct that it was a field of.
        std::uint32_t version = 1;
    };

    std::shared_ptr<const Origin> origin;
    Value value;
};

/// Those of one struct, the oldest first. A name that was parked twice is there twice.
using ParkedValues = std::vector<ParkedValue>;

}  // namespace graft::host
