#pragma once

#include <graft/abi/layers.h>
#include <graft/abi/world.h>

namespace graft::host {

/// The core table. Its entries expect a GraftWorld that is a Context.
const GraftWorldApi& worldApi();

const GraftLayersApi& layersApi();

}  // namespace graft::host
