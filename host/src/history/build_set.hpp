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

    /// In load order.
    std::vector<Plugin> plugins{};
    std::shared_ptr<const Assets::AssetContents> assets;
    /// Whether a second Runtime could run these builds, with the same results.
    bool canRunTwice = true;
    bool isInexact = false;
};

}  // namespace graft::host
