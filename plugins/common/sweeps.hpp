#pragma once

#include <graft/graft.hpp>

#include <string>

namespace graft::common {

/// Runs `sweep(World)` wherever a frame may just have moved actors by plain writes.
template <class Sweep>
void addSweeps(Plugin& plugin, const std::string& name, Sweep sweep) {
    for (const auto& [suffix, phase] : {std::pair(".atStart", Phase::frameStart),
                                        {".afterPhysics", Phase::postPhysics},
                                        {".beforeLateUpdate", Phase::lateUpdate},
                                        {".atEnd", Phase::frameEnd}}) {
        plugin.system(name + suffix, {.phase = phase, .whilePaused = true},
                      [sweep](World world, const Tick&) { sweep(world); });
    }
}

}  // namespace graft::common
