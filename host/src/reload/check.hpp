// Examining plugins without running them.
#pragma once

#include "invoke/environment.hpp"
#include "reload/code_store.hpp"
#include "reload/plugin_reader.hpp"

#include <graft/host/plugin_info.hpp>
#include <graft/host/report.hpp>

#include <filesystem>

namespace graft::host {

/// Plans a reload that no World takes part in; see `Runtime::check`.
Report checkReload(const std::filesystem::path& before, const std::filesystem::path& after,
                   PluginReader& reader, CodeStore& codeStore, Environment& environment);

/// Gives a plugin's description in the public form, which holds no pointer into the plugin.
Result<PluginContents> inspectPlugin(const std::filesystem::path& file, PluginReader& reader,
                                     CodeStore& codeStore, Environment& environment);

}  // namespace graft::host
