#pragma once

#include "reload/running_plugins.hpp"
#include "reload/transaction.hpp"
#include "reload/watcher.hpp"

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <vector>

namespace graft::host {

/// The builds that are ready for a transaction, and the errors of the files that gave no build.
struct ReadyBuilds {
    std::vector<NewBuild> builds;
    std::vector<Report::Refusal> failures;
    /// The standard plugins that have been read for this request.
    std::set<std::string> triedStandard{};
};

/// Knows the plugin directories, and says which files in them differ from what is running. It
/// passes over the files of plugins that were unloaded on purpose.
class Discovery {
public:
    Discovery(const RunningPlugins& plugins, PluginReader& reader, std::filesystem::path standard)
        : plugins_(&plugins), reader_(&reader), standard_(std::move(standard)) {}

    /// Adds all of the directories, or none.
    Status addDirectories(std::span<const std::filesystem::path> directories);

    /// Reads the files now, and gives the builds that are new or changed.
    ReadyBuilds scan(NewBuild::Need need);

    /// Reads one file, even if it has not changed.
    Result<BuildFilePtr> take(const std::filesystem::path& path);

    /// The file that a plugin's name, a file's name or a path stands for.
    Result<std::filesystem::path> locate(std::string_view plugin) const;

    /// The files of the standard plugins, by name, but for names that a plugin has already run
    /// under.
    std::map<std::string, std::filesystem::path> unloadedStandardPlugins() const;

    void startWatching();
    /// What the watcher has found since the last call.
    ReadyBuilds watched();
    void holdLibraries(bool holds) { holdsLibraries_ = holds; }

    /// While libraries are held: the name of a library that `ready` would reload. Otherwise empty.
    std::string heldLibraryOf(const ReadyBuilds& ready) const;

    /// Adds the running plugins that link a library that `ready` would reload.
    void addLibraryUsers(ReadyBuilds& ready);

    /// Keeps refused builds, to try them again with the next new build: a dependency may be on its
    /// way, or a plugin that shares a changed type.
    void keepWaiting(std::span<const NewBuild> builds);

private:
    /// The path that first led to the folder. Its symbolic links stay unresolved, so that pointing
    /// a link at another build reloads the plugins.
    std::filesystem::path knownPathOf(const std::filesystem::path& folder) const;
    std::vector<std::filesystem::path> files() const;
    /// An unchanged build is not probed again, unless `isForced` is to start it beside itself.
    ScannedFile readPlugin(const std::filesystem::path& path, PluginReader::Batch& batch,
                           bool isForced = false) const;
    ScannedFile readAlone(const std::filesystem::path& path, bool isForced = false) const;
    /// The running plugins that link another build of one of this build's libraries.
    std::vector<const Module*> pluginsWithOlderLibrary(const BuildFile& buildFile) const;
    bool areLibrariesDue() const;
    /// The files of the new builds, and of the running plugins whose new builds have failed.
    std::set<std::filesystem::path> filesIn(const ReadyBuilds& ready) const;
    void addWatched(const std::filesystem::path& path, const ScannedFile& scanned,
                    ReadyBuilds& ready);
    void addScanned(const std::filesystem::path& path, const ScannedFile& scanned,
                    NewBuild::Need need, ReadyBuilds& ready);
    void notifyWatcher(const std::filesystem::path& path, const std::optional<FileStamp>& stamp);
    void addWaiting(ReadyBuilds& ready);

    const RunningPlugins* plugins_;
    PluginReader* reader_;
    std::filesystem::path standard_;
    std::vector<std::filesystem::path> directories_;
    /// The state in which each file was last dealt with, so that its problem is reported only once.
    std::map<std::filesystem::path, SourceFiles> known_;
    std::map<std::filesystem::path, BuildFilePtr> waiting_;
    std::unique_ptr<Watcher> watcher_;
    /// Builds with a changed library, for which the other plugins may still be relinked.
    Watcher::ScannedFiles held_;
    std::chrono::steady_clock::time_point heldSince_;
    bool holdsLibraries_ = false;
};

}  // namespace graft::host
