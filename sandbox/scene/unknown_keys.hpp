// Keys of a scene that their type lacks, because the field is parked or waits for a build.
#pragma once

#include <graft/host/schema.hpp>

#include <functional>

namespace graft::sandbox {

/// Calls `visit` with the value of each, at any depth.
void forEachUnknown(const host::Schema& schema, const host::Value& spelled,
                    const std::function<void(const host::Value&)>& visit);

/// `next` is what a write at `path` has made of `old`, with its containers written whole. Gives
/// their elements the unknown keys that they had. False if it cannot tell which element is which.
bool keepUnknownKeys(const host::Schema& schema, std::string_view path, const host::Value& old,
                     host::Value& next);

}  // namespace graft::sandbox
