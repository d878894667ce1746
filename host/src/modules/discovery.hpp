#pragma once

#include "modules/installation.hpp"
#include "modules/transaction.hpp"
#include "modules/watcher.hpp"

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <vector>

namespace graft::host {

/// Builds that are ready for a transaction, and the files that should have been but are not.
struct Intake {
    std::vector<Arrival> arrivals;
    std::vector<Report::Refusal> failures;
    /// The standard plugins that have been called in.
    std::set<std::string> tried{};
};

/// Knows the plugin directories, and says which files in them differ from what is running. It
/// passes over the files of plugins that were unloaded on purpose.
class Discovery {
public:
    Discovery(const Installation& installation, CandidateMaker& maker,
              std::filesystem::path standard)
        : installation_(&installation), maker_(&maker), standard_(std::move(standard)) {}

    /// All of them or none.
    Status addDirectories(std::span<const std::filesystem::path> directories);

    /// Reads the files now. Those that are new or changed get `stake`.
    Intake scan(Arrival::Stake stake);

    /// One file, whatever its content.
    Result<Arrival> take(const std::filesystem::path& path);

    /// The file that a plugin's name, a file's name or a path stands for.
    Result<std::filesystem::path> locate(std::string_view plugin) const;

    /// The file of a standard plugin of that name, if none has ever been loaded under it.
    std::optional<std::filesystem::path> standardFile(std::string_view plugin) const;

    void startWatching();
    /// What the watcher has found since the last call.
    Intake watched();

    /// Keeps a refused build, to try it again with the next that arrives: a dependency may be on
    /// its way, or a plugin that shares a changed type.
    void keepWaiting(const CandidatePtr& candidate) { waiting_[candidate->origin] = candidate; }

private:
    /// A folder is known by the path that first led to it, with its links, so that a link which is
    /// pointed at another build brings that build.
    std::filesystem::path spellingOf(const std::filesystem::path& folder) const;
    std::vector<std::filesystem::path> files() const;
    Result<CandidatePtr> candidateFor(const std::filesystem::path& path) const;
    bool wasUnloaded(const std::filesystem::path& path) const;
    void admit(const std::filesystem::path& path, const Sighting& sighting, Arrival::Stake stake,
               Intake& intake);
    void tellWatcher(const std::filesystem::path& path, const std::optional<FileStamp>& stamp);
    void addWaiting(Intake& intake);

    const Installation* installation_;
    CandidateMaker* maker_;
    std::filesystem::path standard_;
    std::vector<std::filesystem::path> directories_;
    /// The state in which each file was last dealt with, so that its problem is told only once.
    std::map<std::filesystem::path, FileStamp> known_;
    std::map<std::filesystem::path, CandidatePtr> waiting_;
    std::unique_ptr<Watcher> watcher_;
};

}  // namespace graft::host
