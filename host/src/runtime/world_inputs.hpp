#pragma once

#include <graft/host/world.hpp>

namespace graft::host {

/// Makes a call again that a Journal has heard of, from its packed Value.
Status repeatInput(World& world, std::string_view packed);

}  // namespace graft::host
