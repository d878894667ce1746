#include "reload/discovery.hpp"

#include "base/text.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {

namespace fs = std::filesystem;

Status Discovery::addDirectories(std::span<const fs::path> directories) {
    for (const fs::path& directory : directories) {
        if (const Result<std::vector<fs::path>> listed = listLibraries(directory); !listed) {
            return listed.error();
        }
    }
    for (const fs::path& directory : directories) {
        const fs::path folder = knownPathOf(directory);
        if (std::ranges::count(directories_, folder) == 0) {
            directories_.push_back(folder);
        }
    }
    if (watcher_) {
        startWatching();
    }
    return {};
}

fs::path Discovery::knownPathOf(const fs::path& folder) const {
    std::vector<fs::path> known = directories_;
    for (const PluginStatus& status : plugins_->statuses()) {
        if (!status.file.empty()) {
            known.push_back(status.file.parent_path());
        }
    }
    const fs::path absolute = absolutePathOf(folder);
    auto same = std::ranges::find(known, absolute);
    same = same != known.end() ? same : std::ranges::find(known, realPathOf(absolute), realPathOf);
    return same != known.end() ? *same : absolute;
}

std::vector<fs::path> Discovery::files() const {
    std::vector<fs::path> paths;
    for (const fs::path& directory : directories_) {
        if (const Result<std::vector<fs::path>> listed = listLibraries(directory)) {
            paths.insert(paths.end(), listed->begin(), listed->end());
        }
    }
    std::set<fs::path> known(paths.begin(), paths.end());
    for (const BuildFile* file : plugins_->files()) {
        if (known.insert(file->origin).second) {
            paths.push_back(file->origin);
        }
    }
    return paths;
}

ScannedFile Discovery::readPlugin(const fs::path& path, PluginReader::Batch& batch,
                                  bool isForced) const {
    const Module* running = plugins_->findByFile(path);
    if (running != nullptr && reader_->isInPlace()) {
        return {{},
                failure(GRAFT_ERROR_UNSUPPORTED, running->name(),
                        " is loaded in place, and so cannot be reloaded")};
    }
    const bool isTrusted = running != nullptr && (!isForced || running->file()->links.isEmpty());
    return reader_->read(path, batch,
                         isTrusted ? std::optional(running->file()->digest) : std::nullopt);
}

ScannedFile Discovery::readAlone(const fs::path& path, bool isForced) const {
    PluginReader::Batch batch;
    return readPlugin(path, batch, isForced);
}

ReadyBuilds Discovery::scan(NewBuild::Need need) {
    PluginReader::Batch batch;
    Watcher::ScannedFiles found;
    std::vector<fs::path> paths = files();
    std::erase_if(paths, [&](const fs::path& path) {
        const auto known = known_.find(path);
        const bool dealtWith = known != known_.end() && !known->second.haveChanged();
        const bool isRunning = plugins_->findByFile(path) != nullptr;
        return !stampOf(path) || plugins_->wasUnloaded(path) ||
               (isRunning ? reader_->isInPlace() : dealtWith);
    });
    // All files are read first, to learn which are only libraries of the others.
    for (const fs::path& path : paths) {
        found.emplace(path, readPlugin(path, batch));
    }
    ReadyBuilds ready;
    for (const fs::path& path : paths) {
        addScanned(path, found.at(path), need, ready);
        notifyWatcher(path, found.at(path).sources.ownStamp());
    }
    addWaiting(ready);
    return ready;
}

ReadyBuilds Discovery::watched() {
    ReadyBuilds ready;
    if (!watcher_) {
        return ready;
    }
    for (const auto& [path, scanned] : watcher_->take()) {
        held_.erase(path);
        if (scanned.build && !pluginsWithOlderLibrary(**scanned.build).empty()) {
            held_.emplace(path, scanned);
            heldSince_ = std::chrono::steady_clock::now();
        } else {
            addWatched(path, scanned, ready);
        }
    }
    if (!held_.empty() && areLibrariesDue()) {
        for (const auto& [path, scanned] : std::exchange(held_, {})) {
            addWatched(path, scanned, ready);
        }
    }
    if (!ready.builds.empty()) {
        addWaiting(ready);
    }
    return ready;
}

// A compiler's run links a library before its plugins. An old plugin may not fit the new library,
// so the plugins get some time to be relinked.
bool Discovery::areLibrariesDue() const {
    using namespace std::chrono_literals;
    const auto isRebuilt = [&](const Module* running) {
        const auto next = held_.find(running->file()->origin);
        return next != held_.end() &&
               next->second.sources.ownStamp() != running->file()->sources.ownStamp();
    };
    return !holdsLibraries_ &&
           (std::chrono::steady_clock::now() - heldSince_ > 1500ms ||
            std::ranges::all_of(held_, [&](const auto& held) {
                return std::ranges::all_of(pluginsWithOlderLibrary(**held.second.build), isRebuilt);
            }));
}

void Discovery::addWatched(const fs::path& path, const ScannedFile& scanned, ReadyBuilds& ready) {
    // If the file has changed again, the watcher will scan it again. Its problem may have been
    // reported already.
    const auto known = known_.find(path);
    const bool wasReported =
        !scanned.build && known != known_.end() && known->second == scanned.sources;
    if (scanned.sources.haveChanged()) {
        notifyWatcher(path, stampOf(path));
    } else if (scanned.build && (*scanned.build)->usesRetiredCode()) {
        addScanned(path, readAlone(path), NewBuild::Need::optional, ready);
    } else if (!wasReported) {
        addScanned(path, scanned, NewBuild::Need::optional, ready);
    }
}

std::vector<const Module*> Discovery::pluginsWithOlderLibrary(const BuildFile& buildFile) const {
    std::vector<const Module*> users;
    if (buildFile.links.own.empty()) {
        return users;
    }
    for (const std::unique_ptr<Module>& module : plugins_->modules()) {
        if (module->file() != nullptr && !buildFile.conflictWith(*module->file()).empty()) {
            users.push_back(module.get());
        }
    }
    return users;
}

std::string Discovery::heldLibraryOf(const ReadyBuilds& ready) const {
    for (const NewBuild& newBuild : ready.builds) {
        const std::vector<const Module*> users = holdsLibraries_ && newBuild.file
                                                     ? pluginsWithOlderLibrary(*newBuild.file)
                                                     : std::vector<const Module*>();
        if (!users.empty()) {
            return newBuild.file->conflictWith(*users.front()->file());
        }
    }
    return {};
}

std::set<fs::path> Discovery::filesIn(const ReadyBuilds& ready) const {
    std::set<fs::path> paths;
    for (const NewBuild& newBuild : ready.builds) {
        paths.insert(newBuild.file ? newBuild.file->origin : fs::path());
    }
    for (const Report::Refusal& failure : ready.failures) {
        for (const std::string& name : failure.runningOn) {
            const BuildFile* const file = plugins_->find(name)->file();
            paths.insert(file != nullptr ? file->origin : fs::path());
        }
    }
    return paths;
}

void Discovery::addLibraryUsers(ReadyBuilds& ready) {
    std::set<fs::path> tried = filesIn(ready);
    PluginReader::Batch batch;
    // By index, since a build that is added may bring other libraries.
    for (std::size_t i = 0; i < ready.builds.size(); ++i) {
        const BuildFilePtr buildFile = ready.builds[i].file;
        const NewBuild::Need need = ready.builds[i].need;
        for (const Module* user :
             buildFile ? pluginsWithOlderLibrary(*buildFile) : std::vector<const Module*>()) {
            if (const fs::path& path = user->file()->origin; tried.insert(path).second) {
                ScannedFile scanned = readPlugin(path, batch);
                if (!scanned.build) {
                    scanned.build =
                        within(scanned.build.error(), user->name(), " has to reload with ",
                               buildFile->conflictWith(*user->file()), ", but: ");
                }
                if (scanned.build || need != NewBuild::Need::retried) {
                    addScanned(path, scanned, need, ready);
                }
            }
        }
    }
}

void Discovery::addScanned(const fs::path& path, const ScannedFile& scanned, NewBuild::Need need,
                           ReadyBuilds& ready) {
    if (plugins_->wasUnloaded(path)) {
        return;
    }
    waiting_.erase(path);
    known_[path] = scanned.sources;
    const Module* running = plugins_->findByFile(path);
    if (scanned.build) {
        if (running == nullptr || running->file()->digest != (*scanned.build)->digest) {
            ready.builds.push_back({*scanned.build, need});
        }
        return;
    }
    const Error& error = scanned.build.error();
    if (running == nullptr && error.code == GRAFT_ERROR_NOT_A_PLUGIN) {
        if (!reader_->isProjectLibrary(path)) {
            plugins_->logger().write(LogLevel::warning, concat("skipped: ", error.message));
        }
    } else {
        ready.failures.push_back({error, running != nullptr ? std::vector{running->name()}
                                                            : std::vector<std::string>()});
    }
}

void Discovery::notifyWatcher(const fs::path& path, const std::optional<FileStamp>& stamp) {
    if (watcher_) {
        watcher_->noteSeen(path, stamp);
    }
}

void Discovery::addWaiting(ReadyBuilds& ready) {
    for (const auto& [path, buildFile] : std::exchange(waiting_, {})) {
        if (buildFile->sources.haveChanged() || plugins_->wasUnloaded(path)) {
            continue;
        }
        const Result<BuildFilePtr> fresh =
            buildFile->usesRetiredCode() ? readAlone(path).build : buildFile;
        if (fresh) {
            ready.builds.push_back({*fresh, NewBuild::Need::retried});
        }
    }
}

void Discovery::keepWaiting(std::span<const NewBuild> builds) {
    for (const NewBuild& newBuild : builds) {
        if (newBuild.file) {
            waiting_[newBuild.file->origin] = newBuild.file;
        }
    }
}

Result<BuildFilePtr> Discovery::take(const fs::path& path) {
    ScannedFile scanned = readAlone(path, true);
    if (scanned.build) {
        waiting_.erase(path);
        known_[path] = scanned.sources;
        notifyWatcher(path, scanned.sources.ownStamp());
    }
    return std::move(scanned.build);
}

Result<fs::path> Discovery::locate(std::string_view plugin) const {
    if (const std::string name(plugin); plugins_->hasEverRun(name)) {
        if (plugins_->fileOf(name).empty()) {
            return failure(GRAFT_ERROR_UNSUPPORTED, plugin,
                           " is part of the program, and has no file");
        }
        return plugins_->fileOf(name);
    }
    const fs::path named = pathFromUtf8(plugin);
    for (const fs::path& path : files()) {
        if (path.stem() == named || path.filename() == named) {
            return path;
        }
    }
    const std::map<std::string, fs::path> standard = unloadedStandardPlugins();
    if (const auto found = standard.find(std::string(plugin)); found != standard.end()) {
        return found->second;
    }
    if (stampOf(named)) {
        return knownPathOf(named.parent_path()) / named.filename();
    }
    return failure(GRAFT_ERROR_UNKNOWN_PLUGIN, "there is no plugin or file \"", plugin, "\"",
                   suggestion(plugin, allNames(plugins_->statuses())));
}

std::map<std::string, fs::path> Discovery::unloadedStandardPlugins() const {
    std::map<std::string, fs::path> files;
    const Result<std::vector<fs::path>> listed =
        standard_.empty() ? Error() : listLibraries(standard_);
    const fs::path folder = listed ? knownPathOf(standard_) : fs::path();
    for (const fs::path& path : listed ? *listed : std::vector<fs::path>()) {
        if (const std::string name = utf8Of(path.stem()); !plugins_->hasEverRun(name)) {
            files.emplace(name, folder / path.filename());
        }
    }
    return files;
}

void Discovery::startWatching() {
    if (reader_->isInPlace()) {
        plugins_->logger().write(
            LogLevel::warning,
            "plugins are loaded in place, so only scenes and assets are watched");
        return;
    }
    // A file that was being written when it was last read may be finished under the same stamp.
    std::vector<const BuildFile*> settled = plugins_->files();
    for (const auto& [path, buildFile] : waiting_) {
        settled.push_back(buildFile.get());
    }
    watcher_.reset();
    watcher_ = std::make_unique<Watcher>(directories_, settled, *reader_);
}

}  // namespace graft::host
