#pragma once

#include "invoke/context.hpp"

namespace graft::host {

/// Their entries expect a GraftWorld that is a Context.
const WorldTables& worldTables();

}  // namespace graft::host
