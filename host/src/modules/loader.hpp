#pragma once

#include "modules/discovery.hpp"
#include "modules/installation.hpp"

#include <graft/host/report.hpp>

#include <span>
#include <string>

namespace graft::host {

/// Turns each kind of request into a set of builds, runs the transaction, and logs the report. It
/// must not be used while the installation is busy. Runtime documents the requests.
class Loader {
public:
    Loader(Installation& installation, CopyFolder& copies)
        : installation_(&installation), discovery_(installation, copies) {}

    Report loadDirectories(std::span<const std::filesystem::path> directories);
    Report load(std::string_view plugin);
    Report link(Result<std::unique_ptr<Module>> module);
    Report reload(std::span<const std::string> plugins);
    Report unload(std::string_view plugin, bool cascade);
    Report resume(std::string_view plugin);

    void watch() { discovery_.startWatching(); }
    Report applyWatched();

private:
    Result<Module*> running(std::string_view plugin) const;
    Report refuse(Error error) const;
    Report attempt(Intake intake, const std::vector<Module*>& leaving = {});
    void keepWaiting(std::span<const Arrival> arrivals);
    Report logged(Report report) const;

    Installation* installation_;
    Discovery discovery_;
};

}  // namespace graft::host
