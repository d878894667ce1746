#include "reload/watcher.hpp"

namespace graft::host {
namespace {

using namespace std::chrono_literals;

/// A file that is being written looks broken, so a problem is reported only once it has lasted this
/// long.
constexpr auto patience = 1s;

}  // namespace

Watcher::Watcher(std::vector<std::filesystem::path> directories,
                 std::span<const BuildFile* const> known, PluginReader& reader)
    : directories_(std::move(directories)), reader_(&reader) {
    for (const BuildFile* buildFile : known) {
        files_[buildFile->origin] = {.sources = buildFile->sources, .done = true};
        trusted_[buildFile->origin] = buildFile->digest;
    }
    threads_->add(*this, {directories_, reader.probeLimit()});
}

Watcher::~Watcher() {
    stopping_ = true;
    threads_->remove(*this);
}

Watcher::ScannedFiles Watcher::take() {
    if (!hasScanned_) {
        return {};
    }
    const std::scoped_lock guard(mutex_);
    hasScanned_ = false;
    return std::exchange(scanned_, {});
}

void Watcher::noteSeen(const std::filesystem::path& path, const std::optional<FileStamp>& stamp) {
    const std::scoped_lock guard(mutex_);
    seenByOthers_.emplace_back(path, stamp);
}

void Watcher::forgetOutdated() {
    const std::scoped_lock guard(mutex_);
    for (const auto& [path, stamp] : std::exchange(seenByOthers_, {})) {
        if (const auto file = files_.find(path);
            file != files_.end() && file->second.sources.ownStamp() != stamp) {
            files_.erase(file);
            lastReported_.erase(path);
        }
    }
}

bool Watcher::takeTurn(const WatchThreads::Paths& written, ProbeVerdicts& verdicts) try {
    // The system's notice is trusted over the stamp, which misses two writes within one tick of the
    // clock.
    for (const std::filesystem::path& path : written) {
        files_.erase(path);
    }
    forgetOutdated();
    return scan(verdicts);
} catch (const std::bad_alloc&) {
    files_.clear();  // Whatever was seen in this turn is lost, so all is looked at again.
    lastReported_.clear();
    return false;
}

bool Watcher::scan(ProbeVerdicts& verdicts) {
    bool busy = false;
    ScannedFiles found;
    PluginReader::Batch batch;
    batch.verdicts = &verdicts;
    for (const std::filesystem::path& directory : directories_) {
        // A directory that is missing now may be back after the next build.
        if (const Result<std::vector<std::filesystem::path>> paths = listLibraries(directory)) {
            for (const std::filesystem::path& path : *paths) {
                busy = examine(path, batch, found) || busy;
            }
        }
    }
    const std::scoped_lock guard(mutex_);
    found.merge(scanned_);  // Keeps the newer of two.
    scanned_.swap(found);
    hasScanned_ = !scanned_.empty();
    return busy;
}

bool Watcher::examine(const std::filesystem::path& path, PluginReader::Batch& batch,
                      ScannedFiles& found) {
    if (stopping_ || !stampOf(path)) {
        return false;
    }
    File& file = files_[path];
    if (file.sources.haveChanged()) {
        file = {};
    }
    if (file.done) {
        return false;
    }
    ScannedFile scanned = reader_->read(path, batch, trusted_[path], stopping_);
    const Result<BuildFilePtr>& buildFile = scanned.build;
    file.sources = scanned.sources;
    if (buildFile) {
        trusted_[path] = (*buildFile)->digest;
        file.done = true;
        // One write may bring several notices, and a bad build should be refused only once.
        const std::pair build(file.sources, (*buildFile)->digest);
        if (std::exchange(lastReported_[path], build) != build) {
            found.emplace(path, std::move(scanned));
        }
        return false;
    }
    // A file that has reached its probe was whole, so its failure is reported at once.
    if (buildFile.error().code != GRAFT_ERROR_FAULT && Clock::now() - file.changed < patience) {
        return true;
    }
    // A linker may take any time, and the file is read again once it has been closed.
    if (buildFile.error().message.find(stillBeingWritten) != std::string::npos) {
        return false;
    }
    // Closing a file leaves its stamp alone, so an incomplete one has to be tried again.
    file.done = buildFile.error().code != GRAFT_ERROR_INCOMPLETE_FILE;
    if (!std::exchange(file.reported, true)) {
        lastReported_.erase(path);
        found.emplace(path, std::move(scanned));
    }
    return false;
}

}  // namespace graft::host
