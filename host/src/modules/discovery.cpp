#include "modules/discovery.hpp"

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
        const fs::path folder = spellingOf(directory);
        if (std::find(directories_.begin(), directories_.end(), folder) == directories_.end()) {
            directories_.push_back(folder);
        }
    }
    if (watcher_) {
        startWatching();
    }
    return {};
}

fs::path Discovery::spellingOf(const fs::path& folder) const {
    std::vector<fs::path> known = directories_;
    for (const PluginStatus& status : installation_->statuses()) {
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
    for (const std::unique_ptr<Module>& module : installation_->modules()) {
        const Candidate* file = module->file();
        if (file != nullptr && std::find(paths.begin(), paths.end(), file->origin) == paths.end()) {
            paths.push_back(file->origin);
        }
    }
    return paths;
}

Result<CandidatePtr> Discovery::candidateFor(const fs::path& path) const {
    const Module* running = installation_->findByFile(path);
    if (running != nullptr && maker_->isInPlace()) {
        return failure(GRAFT_ERROR_UNSUPPORTED, running->name(),
                       " is loaded in place, and so cannot be reloaded");
    }
    return maker_->take(path,
                        running != nullptr ? std::optional(running->file()->digest) : std::nullopt);
}

Intake Discovery::scan(Arrival::Stake stake) {
    Intake intake;
    for (const fs::path& path : files()) {
        const std::optional<FileStamp> stamp = stampOf(path);
        const auto known = known_.find(path);
        const bool dealtWith = known != known_.end() && known->second == stamp;
        const bool isRunning = installation_->findByFile(path) != nullptr;
        if (stamp && !wasUnloaded(path) && (isRunning ? !maker_->isInPlace() : !dealtWith)) {
            admit(path, {*stamp, candidateFor(path)}, stake, intake);
            tellWatcher(path, stamp);
        }
    }
    addWaiting(intake);
    return intake;
}

Intake Discovery::watched() {
    Intake intake;
    if (!watcher_) {
        return intake;
    }
    for (const auto& [path, sighting] : watcher_->take()) {
        // If the file has moved on, a newer sighting follows. A problem may have been told already.
        const auto known = known_.find(path);
        const bool told =
            !sighting.candidate && known != known_.end() && known->second == sighting.stamp;
        if (const std::optional<FileStamp> stamp = stampOf(path); stamp != sighting.stamp) {
            tellWatcher(path, stamp);
        } else if (!told) {
            admit(path, sighting, Arrival::Stake::wanted, intake);
        }
    }
    if (!intake.arrivals.empty()) {
        addWaiting(intake);
    }
    return intake;
}

void Discovery::admit(const fs::path& path, const Sighting& sighting, Arrival::Stake stake,
                      Intake& intake) {
    if (wasUnloaded(path)) {
        return;
    }
    waiting_.erase(path);
    known_[path] = sighting.stamp;
    const Module* running = installation_->findByFile(path);
    if (sighting.candidate) {
        if (running == nullptr || running->file()->digest != (*sighting.candidate)->digest) {
            intake.arrivals.push_back({*sighting.candidate, stake});
        }
        return;
    }
    const Error& error = sighting.candidate.error();
    if (running == nullptr && error.code == GRAFT_ERROR_NOT_A_PLUGIN) {
        installation_->logger().write(LogLevel::warning, concat("skipped: ", error.message));
    } else {
        intake.failures.push_back({error, running != nullptr ? std::vector{running->name()}
                                                             : std::vector<std::string>()});
    }
}

void Discovery::tellWatcher(const fs::path& path, const std::optional<FileStamp>& stamp) {
    if (watcher_) {
        watcher_->noteSeen(path, stamp);
    }
}

void Discovery::addWaiting(Intake& intake) {
    for (const auto& [path, candidate] : std::exchange(waiting_, {})) {
        if (stampOf(path) == candidate->stamp && !wasUnloaded(path)) {
            intake.arrivals.push_back({candidate, Arrival::Stake::waiting});
        }
    }
}

bool Discovery::wasUnloaded(const fs::path& path) const {
    const std::vector<PluginStatus> statuses = installation_->statuses();
    return installation_->findByFile(path) == nullptr &&
           std::any_of(statuses.begin(), statuses.end(),
                       [&](const PluginStatus& status) { return status.file == path; });
}

Result<Arrival> Discovery::take(const fs::path& path) {
    Result<CandidatePtr> candidate = candidateFor(path);
    if (!candidate) {
        return candidate.error();
    }
    waiting_.erase(path);
    known_[path] = (*candidate)->stamp;
    tellWatcher(path, (*candidate)->stamp);
    return Arrival{std::move(*candidate)};
}

Result<fs::path> Discovery::locate(std::string_view plugin) const {
    std::vector<std::string> names;
    for (const PluginStatus& status : installation_->statuses()) {
        if (status.name == plugin && status.file.empty()) {
            return failure(GRAFT_ERROR_UNSUPPORTED, plugin,
                           " is part of the program, and has no file");
        }
        if (status.name == plugin) {
            return status.file;
        }
        names.push_back(status.name);
    }
    const fs::path named = pathFromUtf8(plugin);
    for (const fs::path& path : files()) {
        if (path.stem() == named || path.filename() == named) {
            return path;
        }
    }
    if (const std::optional<fs::path> file = standardFile(plugin)) {
        return *file;
    }
    if (stampOf(named)) {
        return spellingOf(named.parent_path()) / named.filename();
    }
    return failure(GRAFT_ERROR_UNKNOWN_PLUGIN, "there is no plugin or file \"", plugin, "\"",
                   suggestion(plugin, names));
}

std::optional<fs::path> Discovery::standardFile(std::string_view plugin) const {
    const std::vector<PluginStatus> known = installation_->statuses();
    if (standard_.empty() || std::ranges::find(known, plugin, &PluginStatus::name) != known.end()) {
        return std::nullopt;
    }
    const Result<std::vector<fs::path>> listed = listLibraries(standard_);
    for (const fs::path& path : listed ? *listed : std::vector<fs::path>()) {
        if (utf8Of(path.stem()) == plugin) {
            return spellingOf(standard_) / path.filename();
        }
    }
    return std::nullopt;
}

void Discovery::startWatching() {
    if (maker_->isInPlace()) {
        installation_->logger().write(
            LogLevel::warning,
            "plugins are loaded in place, so only scenes and assets are watched");
        return;
    }
    // A file that was being written when it was last read may be finished under the same stamp.
    std::vector<const Candidate*> settled;
    for (const std::unique_ptr<Module>& module : installation_->modules()) {
        if (module->file() != nullptr) {
            settled.push_back(module->file());
        }
    }
    for (const auto& [path, candidate] : waiting_) {
        settled.push_back(candidate.get());
    }
    watcher_.reset();
    watcher_ = std::make_unique<Watcher>(directories_, settled, *maker_);
}

}  // namespace graft::host
