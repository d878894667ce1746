// Keys of a scene that their type lacks, because the field is parked or waits for a build.
#pragma once

#include <graft/host/schema.hpp>

#include <functional>

namespace graft::tools {

/// Calls `visit` with the value of each unknown key, at any depth.
void forEachUnknown(const host::Schema& schema, const host::Value& json,
                    const std::function<void(const host::Value&)>& visit);

/// `next` is `old` after a write at `path`, with its containers written whole. Gives their elements
/// back the unknown keys that they had. False if the elements cannot be matched.
bool keepUnknownKeys(const host::Schema& schema, std::string_view path, const host::Value& old,
                     host::Value& next);

}  // namespace graft::tools
