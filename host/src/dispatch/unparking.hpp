// Turning what scenes have parked into values, once the plugin is there.
#pragma once

#include "schema/decoder.hpp"
#include "world/prefabs.hpp"

#include <functional>

namespace graft::host {

class Dispatcher;

/// Writes the excerpts over `target`, as loading their scenes would have. `onUnknownKey` decides
/// whether a key without a field is an error.
Result<Prefabs::Given> decodeExcerpts(const Type& type, void* target, const Authored& authored,
                                      const std::function<Status(const Error&)>& onUnknownKey);

/// Gives prefabs, resources and actors each parked part whose type is in use now, and runs the
/// hooks. A part that does not fit is logged, and stays parked. Outside callbacks.
void unparkEntries(Dispatcher& world);

}  // namespace graft::host
