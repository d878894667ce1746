#include "modules/watcher.hpp"

namespace graft::host {
namespace {

using namespace std::chrono_literals;

constexpr auto idleInterval = 250ms;
constexpr auto busyInterval = 20ms;
/// A file in the making looks broken, so a problem is reported only once it has lasted this long.
constexpr auto patience = 1s;

}  // namespace

Watcher::Watcher(std::vector<std::filesystem::path> directories,
                 std::span<const Candidate* const> known, CandidateMaker& maker)
    : directories_(std::move(directories)), maker_(&maker), watch_(directories_) {
    for (const Candidate* candidate : known) {
        files_[candidate->origin] = {.stamp = candidate->stamp, .done = true};
        trusted_[candidate->origin] = candidate->digest;
    }
    thread_ = std::thread([this] { run(); });
}

Watcher::~Watcher() {
    stopping_ = true;
    watch_.interrupt();
    thread_.join();
}

Watcher::Sightings Watcher::take() {
    if (!hasSightings_) {
        return {};
    }
    const std::scoped_lock guard(mutex_);
    hasSightings_ = false;
    return std::exchange(sightings_, {});
}

void Watcher::noteSeen(const std::filesystem::path& path, const std::optional<FileStamp>& stamp) {
    const std::scoped_lock guard(mutex_);
    seenByOthers_.emplace_back(path, stamp);
}

void Watcher::forgetOutdated() {
    const std::scoped_lock guard(mutex_);
    for (const auto& [path, stamp] : std::exchange(seenByOthers_, {})) {
        if (const auto file = files_.find(path);
            file != files_.end() && file->second.stamp != stamp) {
            files_.erase(file);
            sighted_.erase(path);
        }
    }
}

void Watcher::run() {
    while (!stopping_) {
        try {
            forgetOutdated();
            const bool busy = scan();
            // A notice outranks the stamp, which misses two writes within one tick of the clock.
            for (const std::filesystem::path& written :
                 watch_.wait(busy ? busyInterval : idleInterval)) {
                files_.erase(written);
            }
        } catch (const std::bad_alloc&) {
            files_.clear();  // Whatever was seen in this round is lost, so all is looked at again.
            sighted_.clear();
            std::this_thread::sleep_for(idleInterval);
        }
    }
}

bool Watcher::scan() {
    bool busy = false;
    Sightings found;
    for (const std::filesystem::path& directory : directories_) {
        // A directory that is missing now may be back after the next build.
        if (const Result<std::vector<std::filesystem::path>> paths = listLibraries(directory)) {
            for (const std::filesystem::path& path : *paths) {
                busy = examine(path, found) || busy;
            }
        }
    }
    const std::scoped_lock guard(mutex_);
    found.merge(sightings_);  // Keeps the newer of two.
    sightings_.swap(found);
    hasSightings_ = !sightings_.empty();
    return busy;
}

bool Watcher::examine(const std::filesystem::path& path, Sightings& found) {
    const std::optional<FileStamp> stamp = stampOf(path);
    if (!stamp) {
        return false;
    }
    File& file = files_[path];
    if (file.stamp != *stamp) {
        file = {*stamp};
    }
    if (file.done) {
        return false;
    }
    Result<CandidatePtr> candidate = maker_->take(path, trusted_[path], stopping_);
    if (candidate) {
        trusted_[path] = (*candidate)->digest;
        file = {.stamp = (*candidate)->stamp, .done = true};
        // One write may bring several notices, and a build that is refused is to be so only once.
        const std::pair build(file.stamp, (*candidate)->digest);
        if (std::exchange(sighted_[path], build) != build) {
            found.emplace(path, Sighting{file.stamp, std::move(candidate)});
        }
        return false;
    }
    // One that reached its probe was whole.
    if (candidate.error().code != GRAFT_ERROR_FAULT && Clock::now() - file.changed < patience) {
        return true;
    }
    // Closing a file leaves its stamp alone, so an incomplete one has to be tried again.
    file.done = candidate.error().code != GRAFT_ERROR_INCOMPLETE_FILE;
    if (!std::exchange(file.reported, true)) {
        sighted_.erase(path);
        found.emplace(path, Sighting{file.stamp, std::move(candidate)});
    }
    return false;
}

}  // namespace graft::host
