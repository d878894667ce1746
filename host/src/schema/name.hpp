#pragma once

#include <graft/host/result.hpp>

#include <string_view>

namespace graft::host {

/// Succeeds if `name` is one word that the console and a scene can spell. `what` is its role.
Status checkName(std::string_view what, std::string_view name);

}  // namespace graft::host
