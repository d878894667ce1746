#pragma once

#include <graft/host/world.hpp>

namespace graft::host {

/// Makes a call again that a Journal has heard of, from its packed Value.
Status repeatInput(World& world, std::string_view packed);

/// For an input from a file, which must not choose what is read, watched or written on this disk.
void forgetPaths(std::string& packed);

}  // namespace graft::host
