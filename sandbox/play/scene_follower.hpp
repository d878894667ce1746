#pragma once

#include "scene/edits.hpp"

namespace graft::sandbox {

/// Brings the edits of Edit's scene files to a Play that has opened a slot. Such a Play has Edit's
/// scenes as texts with no file, and none of Edit's handles.
class SceneFollower {
public:
    /// Whether Play has that scene as such a text.
    static bool serves(const host::World& play, std::string_view source);

    /// The first call also applies what has changed since the slot was saved.
    host::Status follow(const host::World& edit, const Edits& edits, host::World& play);

private:
    /// Edit's, as they were last applied.
    std::vector<std::shared_ptr<const std::string>> texts_;
};

}  // namespace graft::sandbox
