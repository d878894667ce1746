#pragma once

#include "persist/save_reader.hpp"

#include <graft/host/history.hpp>

namespace graft::host {

/// Finds the first part in which two values differ. The first has been migrated from a save, so
/// fields that the save did not have are passed over.
class ValueComparer {
public:
    ValueComparer(const Catalog& catalog, const Manifest& manifest);

    std::optional<Difference> compare(TypeIndex type, const Value& first,
                                      const Value& second) const;

    /// For a tree of no type. An object with a "type" and a "value" is taken for a value of that
    /// type, and one with an "actor" for that actor's, whose handle is then given.
    std::optional<Difference> compare(const Value& first, const Value& second) const;

private:
    /// A type as the save had it, and as it is now. Both are null where that does not matter.
    struct Builds {
        const Type* then = nullptr;
        const Type* now = nullptr;
    };

    /// Nothing for a field that the save did not have.
    static std::optional<Builds> memberOf(Builds types, std::string_view name);

    std::optional<Difference> any(Builds types, const Value& first, const Value& second) const;
    std::optional<Difference> lists(Builds types, const Value::List& first,
                                    const Value::List& second) const;
    std::optional<Difference> objects(Builds types, const Value& first, const Value& second) const;
    std::optional<Difference> entries(const Value& first, const Value& second) const;

    const Catalog* catalog_;
    /// By type.
    std::vector<const Type*> stored_;
};

}  // namespace graft::host
