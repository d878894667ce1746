// Comparing the values that a field has had, with each other and with what a user has typed.
#pragma once

#include "storage/storage.hpp"

#include <graft/host/history.hpp>

namespace graft::host {

/// Whether they are the same, if numbers count alike whatever their types.
bool areAlike(const Value& one, const Value& other);

/// The same for values of a field that a reload lay between, which may have renamed their parts.
/// `type` is the field's in the running builds, or null.
bool areAlikeButForNames(const Value& one, const Value& other, const Type* type);

/// Whether a field's value stands in that relation to what a user has typed. `storage` knows the
/// names of actors. It fails if the two cannot be compared.
Result<bool> isRelated(const Value& field, const Type* type, Relation relation, const Value& typed,
                       const Storage& storage);

}  // namespace graft::host
