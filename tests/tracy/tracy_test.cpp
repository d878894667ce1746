// The adapter with the real Tracy, and a viewer that reads what arrives.
#include "support/stage.hpp"
#include "support/this_process.hpp"
#include "viewer.hpp"

#include <graft/tools/tracy.hpp>

#include <algorithm>
#include <thread>

namespace graft::test {
namespace {

/// Whoever asks first connects it.
TracyViewer& viewer() {
    static TracyViewer connected;
    return connected;
}

class Tracy : public Stage {
protected:
    static std::ptrdiff_t count(const Trace& events, const std::string& beginning) {
        return std::ranges::count_if(
            events, [&](const std::string& event) { return event.starts_with(beginning); });
    }
};

// Tracy keeps its events until a viewer comes. This test is the first, so by then the plugins that
// the events tell of have been unloaded.
TEST_F(Tracy, PluginsUnmapAndALateViewerGetsTheirZonesAndLeavesThemGuarded) {
    const tools::TracyProfiler profiler(runtime());
    load({"herd_v1", "zoned"});
    spawn("herd.Cow");
    step(2);
    EXPECT_TRUE(must(rebuild({"herd_v2"})).plugins.at(0).unmapped);
    step();
    EXPECT_TRUE(must(runtime().unload("herd")).plugins.at(0).unmapped);
    EXPECT_EQ(must(runtime().unload("zoned")).plugins.at(0).keptBecause,
              "Tracy holds an address in it");
    const std::set<std::string> mapped = mappedUnder(temporaries());
    ASSERT_EQ(mapped.size(), 1U);
    EXPECT_TRUE(contains(*mapped.begin(), "zoned"));

    Trace events = viewer().takeEvents();
    EXPECT_EQ(count(events, "frame [graft]"), 3);
    EXPECT_EQ(count(events, "frame/pre_physics/herd.Grazing update [herd]"), 3);
    EXPECT_EQ(count(events, "frame/pre_physics/zoned.think/pathfinding ["), 3);
    EXPECT_EQ(count(events, "mark"), 3);

    load({"faulty_v1"});
    set(spawn("faulty.Mine"), "faulty.Bomb", "fuse", R"({"in": "update", "how": "access"})");
    EXPECT_TRUE(contains(outcome(world().step(0.25)), "bad access"));
    step();
    // The zone of the crash has ended, so the next frame is not inside it.
    events = viewer().takeEvents();
    EXPECT_EQ(count(events, "frame/pre_physics/faulty.Bomb update [faulty]"), 1);
    EXPECT_EQ(count(events, "frame [graft]"), 2);
}

TEST_F(Tracy, CanNameEachActorAndLeaveFramesToTheEngine) {
    load({"herd_v1"});
    const GraftActor daisy = spawn("herd.Cow", "daisy");
    spawn("herd.Cow", std::string(250, 'a'));
    viewer().takeEvents();
    {
        const tools::TracyProfiler profiler(runtime(), {.marksFrames = false, .perActor = true});
        step();
    }
    step();
    const Trace events = viewer().takeEvents();
    const std::string grazing = "frame/pre_physics/herd.Grazing update [herd] ";
    EXPECT_EQ(count(events, grazing + "daisy " + host::formatHandle(daisy)), 1);
    EXPECT_EQ(count(events, grazing + "aaa"), 1);
    EXPECT_EQ(count(events, "mark"), 0);
}

TEST_F(Tracy, MayOutliveItsRuntimeButNotBeginOnAnotherThread) {
    std::optional<tools::TracyProfiler> profiler;
    std::thread([&] { EXPECT_THROW(profiler.emplace(runtime()), std::logic_error); }).join();
    EXPECT_EQ(runtime().profiler(), nullptr);
    auto other = std::make_unique<host::Runtime>();
    profiler.emplace(*other);
    EXPECT_EQ(other->profiler(), &*profiler);
    other.reset();
}

}  // namespace
}  // namespace graft::test
