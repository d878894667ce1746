// Schemas as the command `type` gives them.
#pragma once
#include <graft/hide_macros.h>

#include <graft/host/schema.hpp>

namespace graft::tools {

host::Value valueOfSchema(const host::Schema& schema);

/// The reverse. Any value gives a schema that is safe to walk.
host::Schema schemaIn(const host::Value& value);

/// Gives a value the form that it has in a World, whether or not it has been through JSON. Only a
/// handle stays a string. False if the value does not fit, as may happen just after a reload.
bool conform(const host::Schema& schema, host::Value& value);

}  // namespace graft::tools

#include <graft/restore_macros.h>
