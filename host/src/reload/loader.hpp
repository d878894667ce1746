#pragma once

#include "reload/discovery.hpp"
#include "reload/running_plugins.hpp"

#include <graft/host/report.hpp>

#include <set>
#include <span>
#include <string>

namespace graft::host {

/// Turns each kind of request into a set of builds, runs the transaction, and logs the report. It
/// must not be used while RunningPlugins is busy. Runtime documents the requests.
class Loader {
public:
    Loader(RunningPlugins& plugins, Discovery& discovery)
        : plugins_(&plugins), discovery_(&discovery) {}

    Report loadDirectories(std::span<const std::filesystem::path> directories);
    Report load(std::string_view plugin, Loss loss);
    Report link(std::vector<Result<std::unique_ptr<Module>>> modules);
    Report reload(std::span<const std::string> plugins, Loss loss);
    Report unload(std::string_view plugin, bool cascade);
    Report resume(std::string_view plugin);

    /// Loads the unloaded standard plugins among the names.
    Report loadStandard(const std::set<std::string>& names);

    Report applyWatched() { return attempt(discovery_->watched()); }

    Report refuse(Error error);

    /// The report of the latest request that applied or refused anything.
    const Report& lastReport() const { return last_; }

private:
    Result<Module*> running(std::string_view plugin) const;

    Report attempt(ReadyBuilds ready, Loss loss = Loss::refuse,
                   const std::vector<Module*>& leaving = {});
    /// Adds the standard plugins among the names. False if there are none.
    bool addStandard(const std::set<std::string>& names, ReadyBuilds& ready);
    std::vector<std::string> runningOn(std::span<const NewBuild> builds) const;
    void logRefusals(std::span<const Report::Refusal> refusals);
    Report logged(Report report) noexcept;

    RunningPlugins* plugins_;
    Discovery* discovery_;
    Report last_;
    /// Of the latest report: the plugins that wait, and those together with all that they wait for.
    struct Wait {
        std::set<std::string> arrived;
        std::set<std::string> involved;
    };
    Wait wait_;
};

}  // namespace graft::host
