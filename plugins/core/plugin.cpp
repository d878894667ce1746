#include "common/sweeps.hpp"
#include "family.hpp"
#include "focus.hpp"
#include "hierarchy.hpp"
#include "input.hpp"
#include "sound.hpp"

namespace graft::core {
namespace {

void notifyOfPreview(World world, const Tick& /*tick*/) {
    Environment& environment = *world.resource<Environment>();
    if (environment.preview != environment.announced) {
        environment.announced = environment.preview;
        environment.preview ? world.producers().preview(*environment.preview)
                            : world.producers().endPreview();
    }
}

void observeParents(World world) {
    Hierarchy& hierarchy = hierarchyOf(world);
    world.onAdded<Parent>([&](Actor child, const Parent& parent) { hierarchy.link(child, parent); },
                          Existing::include);
    world.onChanged<Parent>(
        [&](Actor child, const Parent&, const Parent& parent) { hierarchy.link(child, parent); });
    world.onRemoved<Parent>([&](Actor child, const Parent&) { hierarchy.unlink(child); });
    world.onDestroyed([&](Actor actor) {
        hierarchy.destroyDescendants(actor);
        hierarchy.unlink(actor);  // Nobody hears of the removal of a Parent that is parked.
    });
    observeFollowers(world);
}

void relinkParents(World world) {
    Hierarchy& hierarchy = hierarchyOf(world) = Hierarchy();
    world.query().includeInactive().each(
        [&](Actor child, const Parent& parent) { hierarchy.link(child, parent); });
    listenIfFollowed(world);
}

}  // namespace
}  // namespace graft::core

GRAFT_PLUGIN(plugin, "core", "1.0.0") {
    using namespace graft::core;
    using graft::Phase;

    plugin.component<Transform>();
    plugin.component<Parent>().needs<Transform>();
    plugin.resource<Family>();
    plugin.onLoad([](graft::World world) {
        observeParents(world);
        observePeers(world);
    });
    plugin.onRestoredInPlace(relinkParents);
    graft::common::addSweeps(plugin, "core.transforms",
                             [](graft::World world) { hierarchyOf(world).sweep(world); });

    describeFamily(plugin);
    describeFocus(plugin);

    plugin.component<Shape>().needs<Transform>();
    plugin.component<Light>().needs<Transform>();
    plugin.component<Camera>().needs<Transform>();
    plugin.component<Text>().needs<Transform>();
    plugin.component<Sprite>().needs<Transform>();
    plugin.component<ScreenText>();
    plugin.component<ScreenBar>().range("value", 0, 1);

    plugin.message<Look>();
    plugin.resource<Environment>();
    plugin.system("core.preview", {.phase = Phase::frameStart, .whilePaused = true},
                  notifyOfPreview);

    describeInput(plugin);
    describeSound(plugin);
}
