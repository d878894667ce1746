#pragma once

#include "persist/node.hpp"
#include "registry/catalog.hpp"

#include <vector>

namespace graft::host {

/// Finds the fields that a scene still gives under the component that had them before a move.
class MovedFields {
public:
    struct Found {
        TypeIndex type;
        const FieldMove* move;
        const Value* value;
    };

    explicit MovedFields(const Catalog& catalog);

    /// For the `components` of an entry. A field that is also given in its present place, or whose
    /// former component still has it, is left out.
    std::vector<Found> in(Node components) const;

private:
    const Catalog* catalog_;
    std::vector<Found> moves_;
};

}  // namespace graft::host
