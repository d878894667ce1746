#pragma once

#include "catalog/description.hpp"

#include <graft/abi/plugin.h>
#include <graft/host/result.hpp>

namespace graft::host {

/// Checks the plugin's ABI version, and lets it describe itself.
Result<Description> describePlugin(const GraftPlugin* plugin, PluginGuard& pluginGuard);

/// The same, starting from a library's entry point.
Result<Description> describePlugin(GraftPluginEntry entryPoint, PluginGuard& pluginGuard);

}  // namespace graft::host
