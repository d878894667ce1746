#pragma once

#include "base/text.hpp"

#include <string_view>

namespace graft::host {

/// The error for something that a plugin has described wrongly.
template <class... Parts>
Error badDescription(const Parts&... parts) {
    return failure(GRAFT_ERROR_BAD_DESCRIPTION, parts...);
}

/// Succeeds if `name` is one word that the console and a scene can spell. `what` is its role.
Status checkName(std::string_view what, std::string_view name);

}  // namespace graft::host
