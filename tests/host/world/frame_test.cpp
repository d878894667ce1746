// The order of a frame: its steps, groups and systems.
#include "support/stage.hpp"

#include <graft/plugin.hpp>

namespace graft::test {
namespace {

struct FrameNote {};
GRAFT_TYPE(FrameNote, "f.Note");

class Frame : public Stage {
protected:
    Frame() {
        load({"frame_v1"});
        must(view().clock().setFixedStep(0.125));
    }

    World view() const { return world().view(); }
    void beLoud() { must(world().setResource("f.Settings", "loud", true)); }
    Actor given(std::string_view archetype, std::string_view name) {
        const Actor made = view().spawn({archetype, name});
        trace();
        return made;
    }
};

TEST_F(Frame, RunsItsStepsInOrder) {
    const Actor late = given("f.Late", "late");
    const Actor middle = given("f.Middle", "middle");
    const Actor early = given("f.Early", "early");
    const Actor wall = given("", "wall");
    must(view().producers().touch({{early}, {wall}}));
    step();
    beLoud();
    trace();

    must(view().producers().endPreview());
    must(view().producers().passMarker(late, "walk", "step"));
    must(world().send(middle.handle(), "f.Note"));
    view().spawn(
        {.archetype = "f.Early", .name = "new", .active = false, .start = Start::nextFrame});
    during("physics", [&] { must(view().producers().touch({{middle}, {wall}})); });
    during("early: lateUpdate", [&] {
        must(world().send(late.handle(), "f.Note"));
        must(early.destroy());
    });
    step();
    // clang-format off
    EXPECT_EQ(trace(), (Trace{
        "new: start",
        "late: onEnvironmentPreview", "middle: onEnvironmentPreview", "early: onEnvironmentPreview",
        "middle: onMessage",
        "first", "second", "third", "early: update", "afterTicks",
        "late: fixedUpdate", "middle: fixedUpdate", "early: fixedUpdate", "physics",
        "middle: enter or exit",
        "late: fixedUpdate", "middle: fixedUpdate", "early: fixedUpdate", "physics",
        "early: stay",
        "middle: update",
        "animation", "late: onAnimationEvent",
        "late: update",
        "late: lateUpdate", "middle: lateUpdate", "early: lateUpdate", "overlay",
        "late: onMessage",
        "early: onDestroy"}));
    // clang-format on
}

TEST_F(Frame, ItsFirstSystemsComeBeforeAllStartsAndItsLastAfterTheTeardown) {
    auto describe = [](Plugin& plugin) {
        plugin.system("edges.start", {Phase::frameStart},
                      [](World world, const Tick&) { world.log("frameStart"); });
        plugin.system("edges.end", {Phase::frameEnd},
                      [](World world, const Tick&) { world.log("frameEnd"); });
    };
    must(runtime().link(makePlugin("edges", "1.0", describe)));
    const Actor late = view().spawn({"f.Early", "late", {}, false});
    const Actor doomed = view().spawn({"f.Early", "doomed", {}, false, Start::nextFrame});
    must(world().loadSceneText(R"({"player": "f.Early", "actors": []})", "level"));
    trace();
    during("doomed: start", [&] { must(doomed.destroy()); });
    during("frameEnd", [&] {
        EXPECT_EQ(world().count(), 2U) << "the player is there";
        must(late.destroy());
        must(view().find("player").setActive(false));
    });
    step();
    EXPECT_EQ(trace(), (Trace{"frameStart", "doomed: start", "doomed: onDestroy", "player: start",
                              "frameEnd"}));
    step();
    EXPECT_EQ(trace(), (Trace{"frameStart", "late: onDestroy", "frameEnd"}));
}

TEST_F(Frame, FlushesAfterEachStepAndEachFixedStep) {
    given("f.Early", "x");
    during("x: update", [&] { view().spawn({"f.Middle", "a"}); });
    during("x: fixedUpdate", [&] { view().spawn({"f.Late", "b"}); });
    step();
    EXPECT_EQ(trace(),
              (Trace{"x: update", "a: start", "x: fixedUpdate", "a: fixedUpdate", "b: start",
                     "x: fixedUpdate", "a: fixedUpdate", "b: fixedUpdate", "a: update", "b: update",
                     "x: lateUpdate", "a: lateUpdate", "b: lateUpdate"}));
}

TEST_F(Frame, FlushesAfterEachKindOfEventAndBetweenPassesOfMessages) {
    must(view().clock().setFixedStep(0));
    const Actor early = given("f.Early", "early");
    const Actor middle = given("f.Middle", "middle");
    const Actor late = given("f.Late", "late");
    const Actor wall = given("", "wall");
    must(view().producers().touch({{early}, {wall}}));
    step();
    trace();

    ASSERT_TRUE(actor("frame", early.handle()).sendAfter(0.125, FrameNote{}));
    must(world().send(middle.handle(), "f.Note"));
    must(view().producers().touch({{late}, {wall}}));
    must(view().producers().passMarker(late, "walk", "step"));
    const auto spawnIdle = [&](std::string_view name) {
        view().spawn({.archetype = "f.Early", .name = name, .active = false});
    };
    during("early: onMessage", [&] { spawnIdle("a"); });
    during("middle: onMessage", [&] {
        must(world().send(late.handle(), "f.Note"));
        spawnIdle("b");
    });
    during("late: enter or exit", [&] { spawnIdle("c"); });
    during("early: stay", [&] { spawnIdle("d"); });
    during("late: onAnimationEvent", [&] { spawnIdle("e"); });
    step();
    // clang-format off
    EXPECT_EQ(trace(), (Trace{
        "early: onMessage", "a: start",
        "middle: onMessage", "b: start", "late: onMessage",
        "early: update",
        "late: enter or exit", "c: start",
        "early: stay", "d: start",
        "middle: update",
        "late: onAnimationEvent", "e: start",
        "late: update",
        "early: lateUpdate", "middle: lateUpdate", "late: lateUpdate"}));
    // clang-format on
}

TEST_F(Frame, WhilePausedFlushesTearsDownAndTicksOnlyWhatIsMarked) {
    const Actor x = given("f.Early", "x");
    const Actor doomed = given("f.Early", "doomed");
    given("f.Menu", "menu");
    must(world().send(x.handle(), "f.Note"));
    must(view().producers().passMarker(x, "walk", "step"));
    must(view().clock().setPaused(true));
    beLoud();
    during("menu: W 1 0.25", [&] {
        view().spawn({"f.Early", "new"});
        must(doomed.destroy());
        must(view().producers().endPreview());
    });
    step(2);
    EXPECT_EQ(trace(), (Trace{"menu: W 1 0.25", "new: start", "overlay", "doomed: onDestroy",
                              "x: onEnvironmentPreview", "new: onEnvironmentPreview",
                              "menu: W 2 0.25", "overlay"}));
    EXPECT_EQ(world().time(), 0);

    must(view().clock().setPaused(false));
    step();
    EXPECT_EQ(trace("x: on"), (Trace{"x: onMessage", "x: onAnimationEvent"}));
}

TEST_F(Frame, AComponentsOwnGroupBeatsItsArchetypesAndAnAttachedOneFollowsItsActor) {
    given("f.LatePair", "pair");
    for (const auto& [archetype, name] : {std::pair("f.Late", "late"), {"f.Early", "early"}}) {
        const GraftActor actor = given(archetype, name).handle();
        must(world().add(actor, "f.P"));
        must(world().add(actor, "f.G"));
    }
    step();
    EXPECT_EQ(trace(" 1 0.25"), (Trace{"early: P 1 0.25", "pair: G 1 0.25", "late: G 1 0.25",
                                       "early: G 1 0.25", "pair: P 1 0.25", "late: P 1 0.25"}));
}

TEST_F(Frame, KeepsItsOrderAcrossAReload) {
    for (const char* archetype : {"f.Late", "f.Early", "f.Middle", "f.Early"}) {
        given(archetype, std::to_string(world().count()));
    }
    beLoud();
    step();
    const Trace before = trace();
    must(rebuild({"frame_v2"}));
    trace();
    step();
    EXPECT_EQ(trace(), before);
}

TEST_F(Frame, ASystemsStateSurvivesAndEachBuildSetsUpAndCleansUpItsOwn) {
    step(3);
    beLoud();
    must(rebuild({"frame_v2"}));
    EXPECT_EQ(trace(), (Trace{"onUnload", "cleanUp 1 3", "setUp 2 3", "onLoad"}));
    step();
    trace();
    must(runtime().endWorld(world()));
    EXPECT_EQ(trace(), (Trace{"onUnload", "cleanUp 2 4"}));
}

TEST_F(Frame, OrdersTheSystemsOfSeveralPluginsAndRefusesWhatCannotBe) {
    const auto link = [&](std::string_view name, const std::function<void(SystemOptions)>& order) {
        auto describe = [&](Plugin& plugin) {
            order(plugin.system(name, {}, [](World world, const Tick&) { world.log("guest"); }));
        };
        return outcome(runtime().link(makePlugin("guest", "1.0", describe)));
    };
    EXPECT_EQ(link("mine", [](SystemOptions system) { system.after("third").before("first"); }),
              "bad_description: the order of systems forms a cycle: third after second after first "
              "after mine after third");
    EXPECT_EQ(link("mine", [](SystemOptions system) { system.after("physics"); }),
              "bad_description: guest: the system physics cannot run before mine, which comes in "
              "an earlier part of the frame");
    EXPECT_EQ(link("first", [](SystemOptions) {}),
              "duplicate: guest: the system first is declared already, by frame");

    EXPECT_EQ(link("mine", [](SystemOptions system) { system.after("first").before("second"); }),
              "ok");
    must(view().clock().setFixedStep(0));
    beLoud();
    step();
    EXPECT_EQ(trace(),
              (Trace{"first", "guest", "second", "third", "afterTicks", "animation", "overlay"}));
}

}  // namespace
}  // namespace graft::test
