// Declares every type that the standard plugins of release 1.0.0 share, so that a host refuses it
// if one has changed.
#include <graft/plugins/animation.hpp>
#include <graft/plugins/core.hpp>
#include <graft/plugins/lua.hpp>
#include <graft/plugins/physics.hpp>
#include <graft/plugins/spatial.hpp>

template <class... Types>
void useOf(graft::Plugin& plugin, std::string_view name) {
    plugin.dependsOn(name, "1.0", graft::Dependency::optional);
    (plugin.uses<Types>(), ...);
}

GRAFT_PLUGIN(plugin, "patron", "1.0.0") {
    using namespace graft;
    useOf<core::Transform, core::Parent, core::Shape, core::Light, core::Camera, core::Text,
          core::Look, core::Environment, core::Input>(plugin, "core");
    useOf<spatial::SpatialIndexed, spatial::Settings>(plugin, "spatial");
    useOf<animation::Animator>(plugin, "animation");
    useOf<physics::Body, physics::Settings>(plugin, "physics");
    useOf<lua::Script, lua::Scripts, lua::Signal, lua::Limits>(plugin, "lua");
}
