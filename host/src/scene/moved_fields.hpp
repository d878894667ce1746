#pragma once

#include "catalog/catalog.hpp"
#include "types/node.hpp"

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

    /// The moved fields in the `components` of an entry. A field is left out if the entry also
    /// gives it in its present place, or if its former component still has it.
    std::vector<Found> in(Node components) const;

private:
    const Catalog* catalog_;
    std::vector<Found> moves_;
};

}  // namespace graft::host
