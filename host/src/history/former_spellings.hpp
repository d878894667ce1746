#pragma once

#include "history/timeline.hpp"

namespace graft::host {

/// A component and a path, as `World::get` takes them.
struct FieldSpelling {
    std::string component;
    std::string path;

    bool operator==(const FieldSpelling&) const = default;
};

/// `asked` first, and then the other places in which the running builds or those of the timeline
/// have had that field. It follows renames and moves in both directions, since a build may be
/// taken back.
std::vector<FieldSpelling> spellingsOf(const FieldSpelling& asked, const Catalog& running,
                                       const Timeline& timeline);

}  // namespace graft::host
