#pragma once

#include <graft/host/survey.hpp>

#include <set>
#include <vector>

namespace graft::sandbox {

struct ActorRow {
    GraftActor actor = 0;
    unsigned depth = 0;
    bool hasChildren = false;
};

/// Puts each actor below its parent, if that is among them. The children of the `folded` actors are
/// left out.
std::vector<ActorRow> rowsOf(const host::Survey& survey, const std::vector<GraftActor>& actors,
                             const std::set<GraftActor>& folded);

}  // namespace graft::sandbox
