// Declares every type that the standard plugins of release 1.0.0 share, so that a host refuses it
// if one has changed.
#include <graft/plugins/animation.hpp>
#include <graft/plugins/core.hpp>
#include <graft/plugins/lua.hpp>
#include <graft/plugins/physics.hpp>
#include <graft/plugins/spatial.hpp>

using graft::Vec3;
using graft::physics::RayFilter;
using graft::physics::RayHit;
using graft::spatial::Filter;
using graft::spatial::Found;
using Rays = graft::physics::Queries;
using Places = graft::spatial::Queries;

// The host does not check what services take.
static_assert(sizeof(RayFilter) == 24 && offsetof(RayFilter, mask) == 0 &&
              offsetof(RayFilter, except) == 8 && offsetof(RayFilter, hitsTriggers) == 16);
static_assert(sizeof(RayHit) == 40 && offsetof(RayHit, actor) == 0 &&
              offsetof(RayHit, collider) == 8 && offsetof(RayHit, point) == 12 &&
              offsetof(RayHit, normal) == 24 && offsetof(RayHit, distance) == 36);
static_assert(sizeof(Filter) == 24 && offsetof(Filter, with) == 0 &&
              offsetof(Filter, except) == 8 && offsetof(Filter, includeInactive) == 16);
static_assert(sizeof(Found) == 24 && offsetof(Found, actor) == 0 &&
              offsetof(Found, position) == 8 && offsetof(Found, distance) == 20);
static_assert(offsetof(Rays, castRay) == 0 && offsetof(graft::spatial::Upkeep, refresh) == 0);
static_assert(offsetof(Places, inRadius) == 0 && offsetof(Places, inBox) == 8 &&
              offsetof(Places, nearest) == 16);

template <class Extent>
using Search = std::size_t (*)(GraftWorld*, Vec3, Extent, Filter, Found*, std::size_t);
static_assert(std::is_same_v<decltype(Places::inRadius), Search<float>>);
static_assert(std::is_same_v<decltype(Places::inBox), Search<Vec3>>);
static_assert(std::is_same_v<decltype(Places::nearest), Search<float>>);
static_assert(
    std::is_same_v<decltype(Rays::castRay), RayHit (*)(GraftWorld*, Vec3, Vec3, RayFilter)>);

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
