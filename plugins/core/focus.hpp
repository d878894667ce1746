#pragma once

#include <graft/plugins/core.hpp>

namespace graft::core {

void describeFocus(Plugin& plugin);

}  // namespace graft::core
