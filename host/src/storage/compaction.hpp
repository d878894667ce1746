#pragma once

#include "storage/storage.hpp"

#include <cstdint>

namespace graft::host {

/// Moves the actors on which something runs to the front of their tables, so that ticks find full
/// tiles. Call it as each frame begins, when no callback holds the address of a component.
///
/// What moves depends only on `frame` and on what a save holds, so a restored World does the same.
/// A table is left alone unless all its columns are plain: moving any other value would run its
/// plugin's code at a moment that nobody can predict.
void compact(Storage& storage, std::uint64_t frame);

}  // namespace graft::host
