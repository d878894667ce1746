// What going from one catalog to the next does to types and archetypes, for the report.
#pragma once

#include "persist/restoration.hpp"
#include "registry/catalog.hpp"
#include "world/findings.hpp"

#include <graft/host/report.hpp>

namespace graft::host {

/// What the two catalogs alone tell. It is the plan that `check` prints.
void planChanges(const Catalog& before, const Catalog& after, Report& report);

/// The same for a save, once that has been restored, with what its values have shown.
void planRestore(const Restoration& restoration, Report& report);

/// Adds what the stored values have shown.
void addFindings(const Findings& findings, const Catalog& catalog, Report& report);

/// As Report::PluginChange has them.
std::map<std::string, std::vector<std::string>> hooksOf(const Description& plugin);

}  // namespace graft::host
