#pragma once

#include <graft/abi/world.h>

namespace graft::host {

/// The core table, which leads to all others. Its entries expect a GraftWorld that is a Context.
const GraftWorldApi& worldApi();

}  // namespace graft::host
