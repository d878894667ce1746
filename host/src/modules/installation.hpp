#pragma once

#include "dispatch/dispatcher.hpp"
#include "modules/module.hpp"
#include "registry/catalog.hpp"

#include <graft/host/plugin_info.hpp>
#include <graft/host/report.hpp>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace graft::host {

/// The plugins that are running, their catalog, and the Worlds that they run in. Only a Transaction
/// changes the plugins.
class Installation {
public:
    Installation(Environment& environment, CandidateMaker& maker);
    Installation(const Installation&) = delete;
    Installation& operator=(const Installation&) = delete;
    ~Installation();

    const Logger& logger() const { return environment_->logger; }

    const Assets& assets() const { return environment_->assets; }

    /// In load order.
    const std::vector<std::unique_ptr<Module>>& modules() const { return modules_; }
    /// Each gives null if there is none.
    Module* find(std::string_view name) const;
    Module* findByFile(const std::filesystem::path& path) const;

    /// Running plugins in load order, then unloaded ones.
    std::vector<PluginStatus> statuses() const;
    /// Of all that have ever been loaded.
    std::uint64_t countBuilds() const;

    /// For a Restoration, which may add to it.
    Catalog& catalog() { return *catalog_; }

    /// Makes a World. The plugins in it have yet to be activated.
    Dispatcher& addWorld();
    /// Puts a restored World in the place of one that runs, which gets no hook. The plugins leave
    /// that one, and have yet to be activated in this. The views that they and the engine hold stay
    /// good.
    void replaceWorld(Dispatcher*& world, std::unique_ptr<Dispatcher> restored);
    void endWorld(Dispatcher& world);

    /// Wakes a suspended plugin, and logs nothing. One that runs from a private copy is reloaded
    /// from a fresh copy, which ends `module`. Any other enters its Worlds anew, with the statics
    /// it has.
    Report resume(Module& module);

    /// Whether a frame, a callback or a transaction is running, so that plugins must stay as they
    /// are.
    bool isBusy() const;

private:
    friend class Transaction;

    Report resumeOnCopy(const Module& module);
    Report resumeInPlace(Module& module);

    Environment* environment_;
    CandidateMaker* maker_;
    /// These stand for the engine where it is not a plugin.
    Description engine_{.name = "graft"};
    Guard noGuard_{{.guard = false}};
    Build engineBuild_{noGuard_, engine_, logger()};
    PluginEntry engineEntry_{&engine_, {}};
    /// Closed, but still in memory. Their code may yet use its contexts.
    std::vector<std::unique_ptr<Module>> pinned_;
    std::vector<std::unique_ptr<Module>> modules_;
    std::unique_ptr<Catalog> catalog_ = std::make_unique<Catalog>();
    std::vector<std::unique_ptr<Dispatcher>> worlds_;
    /// Every plugin that has run, as it last was.
    std::map<std::string, PluginStatus> history_;
};

}  // namespace graft::host
