// The types that other plugins may use, once they depend on "arena".
#pragma once

#include <graft/graft.hpp>

namespace arena {

/// A fighter's standing. Writes to it are notified, so that others can follow the match.
struct Score {
    int wins = 0;
    int losses = 0;
};
GRAFT_TYPE(Score, "arena.Score", wins, losses);

}  // namespace arena
