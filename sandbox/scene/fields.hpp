#pragma once

#include "edits.hpp"

#include <graft/host/schema.hpp>

namespace graft::sandbox {

/// Writes some of a value's fields into what a scene has for it. Keys that the type lacks stay,
/// since they may wait for the next build.
void writeFields(host::Value& target, const host::Value& live, const host::Schema& schema,
                 const Edits::Fields& fields);

}  // namespace graft::sandbox
