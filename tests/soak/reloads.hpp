#pragma once

#include <cstdint>

namespace graft::test {

/// Changes the layout of 2,000 actors that many times in the sandbox: first on command, and then in
/// another run through the watcher, with history on. Gives whether neither came to hold more.
bool soakReloads(std::uint64_t count);

/// The warm-up is the first tenth of the reloads, and at least this many. That fills all that is
/// bounded, such as the history and the list of retired builds.
inline constexpr std::uint64_t leastWarmUp = 100;

}  // namespace graft::test
