// Keeps edits that are about to end unsaved, in a copy of their scene beside its file.
#pragma once

#include "scene/edits.hpp"

#include <map>
#include <set>

namespace graft::tools {

/// The scenes that edits change, as `savescene` would write them.
class Rescue {
public:
    /// For each scene's file, the copy that the next `write` may replace.
    using Copies = std::map<std::filesystem::path, std::filesystem::path>;

    /// Scenes without a file are passed over. With `onlySource`, so are all but that scene.
    Rescue(const host::World& world, const std::vector<host::Survey::SceneInfo>& loaded,
           const std::vector<Edit>& edits, std::string_view onlySource = {});

    /// Writes FILE.unsaved, or FILE.unsaved2 and so on if another text has that name, and warns.
    /// `cause` begins the warning.
    void write(host::World& world, std::string_view cause, Copies* replaceable = nullptr) const;

private:
    std::map<std::filesystem::path, host::Result<std::string>> texts_;
    /// What `savescene` would have left out, or refused.
    std::set<std::string> flaws_;
};

}  // namespace graft::tools
