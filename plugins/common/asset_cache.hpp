#pragma once

#include <graft/graft.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace graft::common {

/// The base of what a plugin makes of an asset.
struct CachedAsset {
    /// Empty if the asset is usable.
    std::string problem;
    std::string source;
    /// `idOf(source)`. Zero with a problem, and until the asset has been loaded.
    std::uint64_t digest = 0;
};

/// The requested assets, kept up to date with their files. `Owner` derives from this class, and
/// provides:
///
/// - `read`: `&Asset::read` or `&Asset::readText`.
/// - `Entry make(World, name, source)`, which fills in all of `CachedAsset` too.
/// - `void release(Entry&)`, for an entry that is about to be replaced.
/// - `afterRefusal`, such as "The old clip plays on".
template <class Owner, class Entry>
class AssetCache {
public:
    /// Reloads the files that have changed, and returns their names. A file with a mistake is
    /// logged, and its old entry stays.
    std::vector<std::string> refresh(World world) {
        std::vector<std::string> changed;
        if (revision_ != world.assetRevision()) {
            for (auto& [name, entry] : entries_) {
                const std::uint64_t before = entry.digest;
                load(world, name, entry);
                if (entry.digest != before && entry.problem.empty()) {
                    world.log("reloaded " + name);
                    changed.push_back(name);
                }
            }
            revision_ = world.assetRevision();
        }
        return changed;
    }

protected:
    std::map<std::string, Entry>& entries() { return entries_; }

    /// Null if the asset has not been requested. An entry lasts as long as the cache.
    Entry* findEntry(const std::string& name) {
        if (latest_ == nullptr || latest_->first != name) {
            const auto found = entries_.find(name);
            latest_ = found != entries_.end() ? &*found : nullptr;
        }
        return latest_ != nullptr ? &latest_->second : nullptr;
    }

    void load(World world, const std::string& name, Entry& entry) {
        auto& owner = static_cast<Owner&>(*this);
        const Asset asset = world.asset(name);
        std::string_view source;
        const Result read = (asset.*Owner::read)(source);
        if (read && source == entry.source && entry.digest != 0) {
            return;
        }
        Entry next;
        if (!read) {
            next.problem = read.message();
        } else if (source == entry.source && !source.empty() && !entry.problem.empty()) {
            next = entry;
        } else {
            next = owner.make(world, name, source);
        }
        if (!next.problem.empty() && asset.refuse()) {
            world.log("refused: " + next.problem + ". " + Owner::afterRefusal, LogLevel::error);
            load(world, name, entry);
        } else {
            owner.release(entry);
            entry = std::move(next);
        }
    }

private:
    std::map<std::string, Entry> entries_;
    /// Neighbours mostly ask for the same asset.
    std::pair<const std::string, Entry>* latest_ = nullptr;
    std::uint64_t revision_ = 0;
};

}  // namespace graft::common
