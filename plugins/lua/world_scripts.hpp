#pragma once

#include "common/checks.hpp"

#include <graft/plugins/lua.hpp>

namespace graft::lua {

/// The system that keeps the World's actor and its scripts as WorldScripts says.
struct WorldScriptKeeper {
    void update(World world, const Tick& tick);

    Transient<common::ErrorLog> errors;
};
GRAFT_TYPE(WorldScriptKeeper, "lua.WorldScriptKeeper");

}  // namespace graft::lua
