#pragma once

#include <set>
#include <string>
#include <string_view>

namespace graft::host {

/// What stands before the first dot in the names of a scene's types and archetypes. That is the
/// plugin's name for the standard ones.
std::set<std::string> prefixesIn(std::string_view scene);

}  // namespace graft::host
