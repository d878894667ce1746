#pragma once

#include "invoke/assets.hpp"

namespace graft::host {

struct BuildFile;

/// The builds and assets that ran some frames. It keeps the builds' private copies on the disk.
struct BuildSet {
    struct Plugin {
        std::string name;
        /// Null for a linked plugin, whose digest is zero.
        std::shared_ptr<const BuildFile> file;
        std::size_t digest = 0;
        bool hasPrivateCopy = false;
        bool suspended = false;
    };

    bool hasSameCode(const BuildSet& other) const;
    /// Whether it differs from `before` only in that more plugins are suspended.
    bool followsByFaults(const BuildSet& before) const;
    bool isSuspended(std::string_view plugin) const;
    /// Whether each plugin of this set is suspended in both sets or in neither.
    bool isSuspendedLike(const BuildSet& other) const;
    bool hasLinked() const;

    /// In load order.
    std::vector<Plugin> plugins{};
    std::shared_ptr<const Assets::AssetContents> assets;
    /// Whether a second Runtime could run these builds.
    bool canRunTwice = true;
    bool isInexact = false;
};

}  // namespace graft::host
