#pragma once

#include "modules/discovery.hpp"
#include "modules/installation.hpp"

#include <graft/host/report.hpp>

#include <set>
#include <span>
#include <string>

namespace graft::host {

/// Turns each kind of request into a set of builds, runs the transaction, and logs the report. It
/// must not be used while the installation is busy. Runtime documents the requests.
class Loader {
public:
    Loader(Installation& installation, CandidateMaker& maker, std::filesystem::path standard)
        : installation_(&installation), discovery_(installation, maker, std::move(standard)) {}

    Report loadDirectories(std::span<const std::filesystem::path> directories);
    Report load(std::string_view plugin, Loss loss);
    Report link(std::vector<Result<std::unique_ptr<Module>>> modules);
    Report reload(std::span<const std::string> plugins, Loss loss);
    Report unload(std::string_view plugin, bool cascade);
    Report resume(std::string_view plugin);

    /// Whether any of these names is that of a standard plugin that has never been loaded; and the
    /// request to load those.
    bool isLacking(const std::set<std::string>& names) const;
    Report supply(const std::set<std::string>& names);

    void watch() { discovery_.startWatching(); }
    Report applyWatched();

    Report refuse(Error error);

    /// Of the latest request that applied or refused anything.
    const Report& lastReport() const { return last_; }

private:
    Result<Module*> running(std::string_view plugin) const;

    Report attempt(Intake intake, Loss loss = Loss::refuse,
                   const std::vector<Module*>& leaving = {});
    /// Adds the standard plugins among the names. False if there are none.
    bool addStandard(const std::set<std::string>& names, Intake& intake);
    std::vector<std::string> runningOn(std::span<const Arrival> arrivals) const;
    void keepWaiting(std::span<const Arrival> arrivals);
    Report logged(Report report) noexcept;

    Installation* installation_;
    Discovery discovery_;
    Report last_;
};

}  // namespace graft::host
