#pragma once

#include "save/save_reader.hpp"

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
    std::optional<Difference> compare(const Value& first, const Value& second) const {
        return any({}, first, second);
    }

private:
    /// A type as the save had it, and as it is now. Both are null where that does not matter.
    struct TypePair {
        const Type* saved = nullptr;
        const Type* current = nullptr;
    };

    /// Nothing for a field that the save did not have.
    static std::optional<TypePair> memberOf(TypePair types, std::string_view name);

    std::optional<Difference> any(TypePair types, const Value& first, const Value& second) const;
    std::optional<Difference> lists(TypePair types, const Value::List& first,
                                    const Value::List& second) const;
    std::optional<Difference> objects(TypePair types, const Value& first,
                                      const Value& second) const;
    std::optional<Difference> entries(const Value& first, const Value& second) const;

    const Catalog* catalog_;
    /// By type.
    std::vector<const Type*> stored_;
};

}  // namespace graft::host
