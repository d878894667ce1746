#pragma once

#include <cstddef>

namespace graft::host {

/// For each queue of a World, and for its timers: far beyond real use, and well within memory.
inline constexpr std::size_t mostQueued = std::size_t{1} << 22U;

}  // namespace graft::host
