#pragma once

#include "modules/installation.hpp"

namespace graft::host {

/// The builds and assets that ran some frames. It keeps the builds' private copies on the disk.
struct Cast {
    struct Member {
        std::string name;
        /// Null for a linked plugin.
        CandidatePtr file;
        bool suspended = false;
    };

    explicit Cast(const Installation& installation);

    /// Whether these very builds run now, and the same ones are suspended.
    bool isOnStage(const Installation& installation) const;
    bool hasSameCode(const Cast& other) const;
    /// Whether it is `before` but for more suspended plugins.
    bool followsByFaults(const Cast& before) const;
    bool isSuspended(std::string_view plugin) const;

    /// In load order.
    std::vector<Member> members;
    std::shared_ptr<const Assets::Edition> assets;
    /// Whether a second Runtime could run them, and get what they got.
    bool canBeDoubled = true;
    bool isInexact = false;
};

}  // namespace graft::host
