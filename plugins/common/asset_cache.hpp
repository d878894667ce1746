#pragma once

#include <graft/graft.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace graft::common {

/// By the names of assets. One that could not be read has no text.
using AssetTexts = std::map<std::string, std::optional<std::string>>;

/// The base of what a plugin makes of an asset.
struct CachedAsset {
    /// Of the source and the parts. Without parts it is `idOf(source)`.
    std::uint64_t digestOfTexts() const {
        std::uint64_t all = idOf(source);
        for (const auto& [name, text] : parts) {
            all = all * GRAFT_ID_PRIME + (text ? idOf(*text) : 0);
        }
        return all;
    }

    std::int64_t bytes() const {
        std::int64_t all = std::ssize(source);
        for (const auto& [name, text] : parts) {
            all += std::ssize(name) + (text ? std::ssize(*text) : 0);
        }
        return all;
    }

    /// Empty if the asset is usable.
    std::string problem;
    std::string source;
    /// The other assets that it is made of.
    AssetTexts parts;
    /// `digestOfTexts()`. Zero with a problem, and until the asset has been loaded.
    std::uint64_t digest = 0;
    /// That of the texts which have last failed to replace it.
    std::uint64_t failedDigest = 0;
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
        const bool isSame = read && source == entry.source && hasSameParts(world, entry);
        if (isSame && entry.digest != 0) {
            entry.failedDigest = 0;
            return;
        }
        Entry next;
        if (!read) {
            next.problem = read.message();
        } else if (isSame && !source.empty() && !entry.problem.empty()) {
            next = entry;
        } else {
            next = owner.make(world, name, source);
        }
        if (!next.problem.empty() && !next.parts.empty() && entry.digest != 0) {
            // An edit of any of the files may mend it, so none of them is refused.
            if (std::exchange(entry.failedDigest, next.digestOfTexts()) != next.digestOfTexts()) {
                world.log("refused: " + next.problem + ". " + Owner::afterRefusal, LogLevel::error);
            }
        } else if (!next.problem.empty() && asset.refuse()) {
            world.log("refused: " + next.problem + ". " + Owner::afterRefusal, LogLevel::error);
            load(world, name, entry);
        } else {
            owner.release(entry);
            entry = std::move(next);
        }
    }

private:
    static bool hasSameParts(World world, const Entry& entry) {
        return std::ranges::all_of(entry.parts, [&](const auto& part) {
            const Asset asset = world.asset(part.first);
            std::string_view text;
            return (asset.*Owner::read)(text) ? part.second == text : !part.second;
        });
    }

    std::map<std::string, Entry> entries_;
    /// Neighbours mostly ask for the same asset.
    std::pair<const std::string, Entry>* latest_ = nullptr;
    std::uint64_t revision_ = 0;
};

}  // namespace graft::common
