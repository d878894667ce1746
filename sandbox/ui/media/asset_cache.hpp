#pragma once

#include "ui/media/asset_files.hpp"

#include <map>
#include <memory>
#include <optional>
#include <string>

namespace graft::sandbox {

/// The time by which the window's caches age. It counts the game's frames, or the window's turns
/// while no frames run.
struct CacheClock {
    /// What has not been used for this long is released: about a minute.
    static constexpr std::uint64_t longestIdle = 3600;

    std::uint64_t now = 0;
    /// Rises whenever files are to be compared with what was read.
    std::uint64_t fileCheck = 0;
};

/// The base of what is made of a file.
struct DecodedAsset {
    DecodedAsset() = default;
    DecodedAsset(const DecodedAsset&) = delete;
    DecodedAsset& operator=(const DecodedAsset&) = delete;
    virtual ~DecodedAsset() = default;

    /// The memory that it takes.
    std::size_t bytes = 0;
};

/// Assets of one kind, decoded at their first use and again when their files are saved. Each
/// failure is logged once, and leaves what was there before.
class AssetCache {
public:
    using Asset = std::shared_ptr<DecodedAsset>;
    using Decode = host::Result<Asset> (*)(std::string&& file);

    /// `kind` is a word for messages, such as "image".
    AssetCache(AssetFiles& files, const CacheClock& clock, const char* kind, Decode decode)
        : files_(&files), clock_(&clock), kind_(kind), decode_(decode) {}

    /// Null if there is none. `Decoded` is what `decode` makes.
    template <class Decoded>
    std::shared_ptr<Decoded> find(const std::string& name) {
        return std::static_pointer_cast<Decoded>(use(name));
    }

    /// Counts as a use, but does not look at the file.
    void keep(const std::string& name) { entries_[name].used = clock_->now; }
    /// Call it once in each turn of the window.
    void releaseIdle();

    /// The names of those that are in memory.
    host::Value describe() const;

private:
    static constexpr std::size_t mostBytes = std::size_t{256} << 20U;

    struct Stamp {
        std::filesystem::path file;
        std::filesystem::file_time_type written;
        std::uintmax_t size = 0;

        bool operator==(const Stamp&) const = default;
    };

    struct Entry {
        Asset asset;
        /// Of the file that was last tried.
        Stamp stamp;
        /// What was last logged.
        std::string problem;
        /// Not zero if the file is good, but this much memory was not free.
        std::size_t lacking = 0;
        std::uint64_t used = 0;
        std::optional<std::uint64_t> checked;
    };

    const Asset& use(const std::string& name);
    host::Status follow(const std::string& name, const host::Result<std::filesystem::path>& file,
                        Entry& entry);
    host::Status load(Entry& entry);
    bool makeRoom(std::size_t wanted, const Entry& replaced);

    AssetFiles* files_;
    const CacheClock* clock_;
    const char* kind_;
    Decode decode_;
    std::map<std::string, Entry> entries_;
    /// When `releaseIdle` was last called, and the time before. Those used since are in use.
    std::uint64_t turn_ = 0;
    std::uint64_t previousTurn_ = 0;
};

}  // namespace graft::sandbox
