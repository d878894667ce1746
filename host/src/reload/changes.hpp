// Fills a report with what a reload or a restore changes: types, archetypes and libraries.
#pragma once

#include "catalog/catalog.hpp"
#include "reload/code_store.hpp"
#include "reload/module.hpp"
#include "storage/findings.hpp"
#include "storage/storage.hpp"

#include <graft/host/report.hpp>

namespace graft::host {

class Restoration;

/// Adds how `after` differs from `before`, from which it was linked. It is the plan that `check`
/// prints.
void planChanges(const Catalog& before, const Catalog& after, Report& report);

/// Adds how a restored save differs from `catalog`, and what its migration found.
void planRestore(const Restoration& restoration, const Catalog& catalog, Report& report);

/// Adds what the migration of the stored values found.
void addFindings(const Findings& findings, const Catalog& catalog, Report& report);

/// The value of Report::PluginChange::hooks.
std::map<std::string, std::vector<std::string>> hooksOf(const Description& plugin);

/// Before the commit: lists the libraries that come with `arriving`. Gives the code that is to
/// retire with `leaving`.
std::vector<const LoadedCode*> planLibraries(const CodeStore& codeStore,
                                             std::span<Module* const> arriving,
                                             std::span<Module* const> leaving, Report& report);

/// Warns of plugins that get a new build of a library without having been rebuilt.
void warnOfOldPlugins(std::span<Module* const> arriving, std::span<Module* const> leaving,
                      Report& report);

/// Warns of integers that hold an address in the `retiring` code, among the values of the types
/// of the builds that `next` no longer has.
void warnOfStoredAddresses(const Storage& storage, const Catalog& next,
                           std::span<const LoadedCode* const> retiring, Report& report);

}  // namespace graft::host
