// A list in a scene replaces its prefab's whole list, which is easily taken for an override.
#pragma once

#include "types/type.hpp"

#include <functional>
#include <string>

namespace graft::host {

/// Calls `warn(list, text)` for each list in `content` whose elements leave out fields that the
/// elements of `value` have set. `value` is a struct that `content` is about to be written over.
void findListResets(const Type& type, const void* value, const Value& content,
                    const std::function<void(const Value&, const std::string&)>& warn);

}  // namespace graft::host
