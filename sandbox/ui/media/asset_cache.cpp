#include "ui/media/asset_cache.hpp"

#include "ui/theme.hpp"

#include <graft/host/text_file.hpp>

#include <algorithm>
#include <vector>

namespace graft::sandbox {

const AssetCache::Asset& AssetCache::use(const std::string& name) {
    Entry& entry = entries_[name];
    entry.used = clock_->now;
    if (const auto file = entry.checked != clock_->fileCheck ? files_->find(name) : std::nullopt) {
        entry.checked = clock_->fileCheck;
        const host::Status status = follow(name, *file, entry);
        if (!status &&
            std::exchange(entry.problem, status.error().message) != status.error().message) {
            constexpr std::size_t longestName = 200;
            files_->log(std::string("the ") + kind_ + " " + oneLine(name, longestName) +
                            " cannot be used: " + entry.problem +
                            (entry.asset ? ". The old one stays" : ""),
                        LogLevel::error);
        }
    }
    return entry.asset;
}

host::Status AssetCache::follow(const std::string& name,
                                const host::Result<std::filesystem::path>& file, Entry& entry) {
    if (!file) {
        // Some editors delete a file as they save it.
        return entry.asset ? host::Status() : file.error();
    }
    // The stamp is taken before the reading, so that a write during it is noticed next time.
    std::error_code ignored;
    const Stamp stamp{*file, std::filesystem::last_write_time(*file, ignored),
                      std::filesystem::file_size(*file, ignored)};
    if (stamp == entry.stamp && (entry.lacking == 0 || !makeRoom(entry.lacking, entry))) {
        return {};
    }
    entry.stamp = stamp;
    const bool isReload = entry.asset || !entry.problem.empty();
    host::Status status = load(entry);
    if (status && isReload) {
        files_->log("reloaded " + name);
    }
    return status;
}

host::Status AssetCache::load(Entry& entry) {
    constexpr std::size_t largestFile = std::size_t{64} << 20U;
    entry.lacking = 0;
    host::Result<std::string> bytes = host::readFile(entry.stamp.file, largestFile);
    host::Result<Asset> decoded = bytes ? decode_(std::move(*bytes)) : bytes.error();
    if (!decoded) {
        return decoded.error();
    }
    if (!makeRoom((*decoded)->bytes, entry)) {
        entry.lacking = (*decoded)->bytes;
        return host::Error{GRAFT_ERROR_OVER_LIMIT,
                           "with the others in use it would take more than " +
                               std::to_string(mostBytes >> 20U) +
                               " MiB; use fewer at once, or smaller ones"};
    }
    entry.asset = std::move(*decoded);
    entry.problem.clear();
    return {};
}

bool AssetCache::makeRoom(std::size_t wanted, const Entry& replaced) {
    std::vector<Entry*> idle;
    std::size_t idleBytes = 0;
    for (auto& [name, entry] : entries_) {
        if (entry.asset && &entry != &replaced) {
            wanted += entry.asset->bytes;
            if (entry.used < previousTurn_) {
                idle.push_back(&entry);
                idleBytes += entry.asset->bytes;
            }
        }
    }
    if (wanted - idleBytes > mostBytes) {
        return false;
    }
    std::ranges::sort(idle, {}, &Entry::used);
    for (auto oldest = idle.begin(); wanted > mostBytes; ++oldest) {
        wanted -= (*oldest)->asset->bytes;
        **oldest = Entry();
    }
    return true;
}

void AssetCache::releaseIdle() {
    previousTurn_ = std::exchange(turn_, clock_->now);
    std::erase_if(entries_, [&](const auto& named) {
        return named.second.used < previousTurn_ &&
               turn_ - named.second.used > CacheClock::longestIdle;
    });
}

host::Value AssetCache::describe() const {
    host::Value::List names;
    for (const auto& [name, entry] : entries_) {
        if (entry.asset) {
            names.emplace_back(name);
        }
    }
    return names;
}

}  // namespace graft::sandbox
