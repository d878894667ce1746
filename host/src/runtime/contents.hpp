#pragma once

#include "registry/description.hpp"

#include <graft/host/plugin_info.hpp>
#include <graft/host/result.hpp>

namespace graft::host {

/// A description in the public form, which holds no pointer into the plugin.
Result<PluginContents> contentsOf(const Description& description);

}  // namespace graft::host
