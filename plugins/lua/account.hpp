#pragma once

#include <cstddef>
#include <cstdint>

namespace graft::lua {

/// What scripts have done in one frame.
struct Work {
    /// Counts the frames as they run, so one that runs again has a new number.
    std::uint64_t turn = 0;
    double instructions = 0;
    double seconds = 0;
};

/// What the scripts of one file use. All files share the limits, so this decides which to stop.
struct Account {
    Work work;
    /// In Lua's heap, with garbage.
    std::size_t heapBytes = 0;
    /// What the scripts have added to the World.
    std::int64_t worldBytes = 0;
};

}  // namespace graft::lua
