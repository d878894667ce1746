#pragma once

#include "history/former_spellings.hpp"
#include "storage/storage.hpp"

#include <graft/host/history.hpp>

namespace graft::host {

/// Reads one field in Worlds of any frame, and of any build that had it under an earlier name.
class FieldReader {
public:
    /// `present` has the builds by whose names the field is given.
    FieldReader(const Storage& present, const Timeline& timeline, const PastField& field);

    /// Null where the actor or the field is not there.
    Value read(const Storage& storage);
    /// Fails, as `World::get` would, if no `read` has found the field.
    Status checkFound() const { return wasFound_ ? Status() : failure_; }
    /// Such as "hero's game.Health.hp".
    const std::string& label() const { return label_; }

private:
    /// A handle, if the actor lives now. Another actor may have had its name.
    std::string actor_;
    std::vector<FieldSpelling> spellings_;
    std::string label_;
    Status failure_;
    bool wasFound_ = false;
};

/// Whether they are the same, if numbers count alike whatever their types.
bool areAlike(const Value& one, const Value& other);

/// Whether a field's value stands in that relation to what a user has typed. `storage` knows the
/// names of actors. It fails if the two cannot be compared.
Result<bool> isRelated(const Value& field, Relation relation, const Value& typed,
                       const Storage& storage);

}  // namespace graft::host
