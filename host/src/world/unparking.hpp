// Turning what scenes have parked into values, once the plugin is there.
#pragma once

#include "invoke/subsystem.hpp"
#include "storage/prefabs.hpp"
#include "types/decoder.hpp"

#include <functional>

namespace graft::host {

class Activity;
class Creation;
class Edits;
class Requirements;

/// Writes the fragments over `target`, as loading their scenes would have. `onUnknownKey` decides
/// whether a key without a field is an error.
Result<Prefabs::Given> decodeFragments(const Type& type, void* target, const Authored& authored,
                                       const std::function<Status(const Error&)>& onUnknownKey);

/// Gives prefabs, resources and actors each parked part whose type is in use now, and runs the
/// hooks. A part that does not fit is logged, and stays parked. Outside callbacks.
void unparkEntries(const Subsystem& base, Prefabs& prefabs, const Requirements& requirements,
                   Creation& creation, Edits& edits, Activity& activity);

}  // namespace graft::host
