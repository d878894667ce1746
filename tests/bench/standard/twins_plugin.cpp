#include "twins.hpp"

#include <graft/plugins/animation.hpp>
#include <graft/plugins/lua.hpp>
#include <graft/plugins/physics.hpp>
#include <graft/plugins/spatial.hpp>

GRAFT_PLUGIN(plugin, "twins", "1.0.0") {
    using namespace graft;
    using namespace twins;

    for (const char* name : {"core", "spatial", "physics", "animation", "lua"}) {
        plugin.dependsOn(name, "1.0");
    }
    plugin.uses<Transform>();
    plugin.uses<core::Parent>();
    plugin.uses<spatial::SpatialIndexed>();
    plugin.uses<physics::Body>();
    plugin.uses<animation::Animator>();
    plugin.uses<lua::Script>();

    plugin.component<Drifter>();
    plugin.component<Slider>();
    plugin.component<Walker>();
    plugin.script<Idler>();

    plugin.actor<Transform>("twins.Still");
    plugin.actor<Transform, Drifter>("twins.Drifting");
    plugin.actor<Transform, Slider>("twins.Sliding");
    plugin.actor<Transform, Walker>("twins.Walking");
    plugin.actor<Transform, core::Parent>("twins.StillChild");
    plugin.actor<Transform, core::Parent, Drifter>("twins.DriftingChild");
    plugin.actor<Transform, spatial::SpatialIndexed>("twins.StillIndexed");
    plugin.actor<Transform, spatial::SpatialIndexed, Drifter>("twins.DriftingIndexed");
    plugin.actor<Transform, physics::Body>("twins.Solid");
    plugin.actor<Transform, animation::Animator>("twins.Animated");
}
