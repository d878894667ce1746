// What can be told of a shared library from its bytes, without running any of it.
#pragma once

#include <graft/host/result.hpp>

#include <string_view>

namespace graft::host {

/// Succeeds if the bytes are a whole shared library for this machine. Mapping a truncated one would
/// kill the process. The message is a predicate, to follow the file's name.
Status checkImage(std::string_view bytes);

/// Whether they begin as a library of this system does.
bool beginsLikeImage(std::string_view bytes);

/// For a whole library: whether it has any of the things that can keep it in memory once it is
/// closed. On Linux they are a thread_local with a destructor, a unique symbol, and the linker's
/// `nodelete`.
bool mayStayMapped(std::string_view bytes);

}  // namespace graft::host
