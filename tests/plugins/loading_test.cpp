// When the standard plugins are loaded without being asked for.
#include "support/standard_stage.hpp"

#include <algorithm>

namespace graft::test {
namespace {

using StandardPlugins = StandardStage;

TEST_F(StandardPlugins, AreLoadedForAPluginThatDependsOnThem) {
    EXPECT_EQ(plugins(), Trace{"witness 1 loaded"});
    load({"seekers"});
    EXPECT_EQ(plugins(),
              (Trace{"core 1 loaded", "spatial 1 loaded", "seekers 1 loaded", "witness 1 loaded"}));
}

TEST_F(StandardPlugins, AreLoadedForASceneAndForItsSave) {
    scene(R"({"name": "x", "components": {"animation.Animator": {"speed": 3}}})");
    EXPECT_EQ(plugins(), (Trace{"animation 1 loaded", "witness 1 loaded"}));

    host::Runtime other({.log = [](const host::LogEntry&) {},
                         .standardDirectory = GRAFT_BINARY_DIR "/lib/graft/plugins"});
    host::World& opened = other.createWorld();
    must(opened.openBytes(must(world().saveBytes(host::SaveFormat::snapshot)), "save"));
    EXPECT_EQ(host::toJson(must(opened.get(named("x"), "animation.Animator", "speed"))), "3.0");
}

TEST_F(StandardPlugins, StayAwayOnceTheyAreUnloaded) {
    must(runtime().load("animation"));
    must(runtime().unload("animation"));
    EXPECT_EQ(tryScene(R"({"components": {"animation.Animator": {}}})"), "ok");
    EXPECT_EQ(std::ranges::count(must(world().parked()), host::Parked{"animation.Animator", "", 1}),
              1);
    EXPECT_EQ(plugins().back(), "animation 1 unloaded");
}

}  // namespace
}  // namespace graft::test
