#pragma once

#include "game/options.hpp"

namespace graft::sandbox {

ExitStatus run(RunOptions options);

}  // namespace graft::sandbox
