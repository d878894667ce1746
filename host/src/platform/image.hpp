// What can be told of a shared library from its bytes, without running any of it.
#pragma once

#include <graft/host/result.hpp>

#include <cstddef>
#include <optional>
#include <string_view>

namespace graft::host {

/// Succeeds if the bytes are a whole shared library for this machine. Mapping a truncated one would
/// kill the process. The message is a predicate, to follow the file's name.
Status checkImage(std::string_view bytes);

/// For a whole library: whether it has any of the things that can keep it in memory once it is
/// closed. They are a thread_local with a destructor, a unique symbol, and the linker's `nodelete`.
bool mayStayMapped(std::string_view bytes);

/// If the library looks for others relative to its own folder, how many folders it climbs.
std::optional<std::size_t> originClimb(std::string_view bytes);

}  // namespace graft::host
