#include "support/standard_stage.hpp"

#include <graft/host/survey.hpp>
#include <graft/plugins/animation.hpp>

namespace graft::test {
namespace {

using animation::Animator;
using animation::Repeat;

/// A `step` is a quarter of a second, and the clip lasts one.
class Animation : public StandardStage {
protected:
    Animation() {
        linkEngine<Animator>({"animation"});
        asset("walk.json", R"({
            "tracks": [{"component": "w.Stats", "field": "hp", "keys": [[0, 0], [1, 100]]}],
            "markers": [{"time": 1, "name": "end"}, {"time": 0, "name": "begin"},
                        {"time": 0.5, "name": "left"}, {"time": 0.6, "name": "right"}]})");
    }

    Actor play(const Animator& animator) {
        scene(R"({"name": "x", "components": {"w.Ears": {}, "w.Stats": {"bag": [{}]}}})");
        const Actor made = engine().find("x");
        must(made.add(animator));
        return made;
    }

    /// The markers since the last call.
    std::string markers() {
        std::string all;
        for (const std::string& line : trace()) {
            all += (all.empty() ? "" : " ") + line.substr(line.starts_with("x: ") ? 3 : 0);
        }
        return all;
    }

    std::string after(int steps) {
        step(steps);
        return markers();
    }

    static double hpOf(Actor actor) { return actor.fields().read("w.Stats", "hp").number(); }
};

TEST_F(Animation, WritesAnyNumericFieldWithItsEasing) {
    asset("all.json", R"({"tracks": [
        {"component": "w.Stats", "field": "hp", "ease": "smooth", "keys": [[0, 0], [1, 64]]},
        {"component": "w.Stats", "field": "level", "keys": [[0, 0], [1, 7]]},
        {"component": "w.Stats", "field": "bag[0].weight", "ease": "step",
         "keys": [[0.3, 5], [0.75, 9]]}]})");
    const GraftActor x = play({.clip = "all.json"}).handle();
    Trace poses;
    for (int frame = 0; frame < 5; ++frame) {
        step();
        poses.push_back(get(x, "w.Stats", "hp") + " " + get(x, "w.Stats", "level") + " " +
                        get(x, "w.Stats", "bag[0].weight"));
    }
    EXPECT_EQ(poses, (Trace{"10.0 2 5.0", "32.0 4 5.0", "54.0 5 9.0", "64.0 7 9.0", "64.0 7 9.0"}));
    EXPECT_EQ(get(x, "animation.Animator", "finished"), "true");
}

TEST_F(Animation, EachMarkerFiresOnceAlsoWhereAFrameEndsOnIt) {
    play({.clip = "walk.json"});
    Trace each;
    for (int frame = 0; frame < 6; ++frame) {
        each.push_back(after(1));
    }
    EXPECT_EQ(each, (Trace{"begin", "left", "right", "end", "", ""}));
}

TEST_F(Animation, EachMarkerFiresOnceAPassOfALoop) {
    play({.clip = "walk.json", .repeat = Repeat::loop});
    EXPECT_EQ(after(9), "begin left right end begin left right end begin");
}

TEST_F(Animation, ALongFrameFiresThoseOfAllItsPassesInOrder) {
    const Actor x = play({.clip = "walk.json", .repeat = Repeat::loop});
    must(world().step(2.5));
    EXPECT_EQ(markers(), "begin left right end begin left right end begin left");
    EXPECT_EQ(hpOf(x), 50);
}

TEST_F(Animation, InReverseItStartsAtTheEnd) {
    const Actor x = play({.clip = "walk.json", .repeat = Repeat::loop, .speed = -1});
    EXPECT_EQ(after(5), "end right left begin end");
    EXPECT_EQ(hpOf(x), 75);
}

TEST_F(Animation, TurningOnAMarkerDoesNotRepeatIt) {
    const Actor x = play({.clip = "walk.json", .repeat = Repeat::backAndForth});
    EXPECT_EQ(after(10), "begin left right end right left begin left");
    x.get<Animator>()->speed = -1;
    EXPECT_EQ(after(2), "begin");
}

TEST_F(Animation, NeitherAReloadNorARestoreRepeatsOrLosesAMarker) {
    play({.clip = "walk.json", .repeat = Repeat::loop});
    for (int frame = 0; frame < 8; ++frame) {
        reload("animation");
        restore(host::SaveFormat::json);
        step();
    }
    EXPECT_EQ(markers(), "begin left right end begin left right end");
}

TEST_F(Animation, FramesOfAnyLengthGiveTheSameMarkers) {
    play({.clip = "walk.json", .repeat = Repeat::loop});
    frames(60 * 50 + 10);
    const Trace all = trace();
    const Trace pass{"x: begin", "x: left", "x: right", "x: end"};
    ASSERT_EQ(all.size(), 201U);
    for (std::size_t i = 0; i < all.size(); ++i) {
        ASSERT_EQ(all[i], pass[i % 4]);
    }
}

TEST_F(Animation, WaitsWhileItsActorIsNotLiveAndJumpsPastMarkers) {
    const Actor x = play({.clip = "walk.json"});
    must(x.setActive(false));
    EXPECT_EQ(after(2), "");
    must(x.setActive(true));
    EXPECT_EQ(after(1), "begin");
    x.get<Animator>()->time = 0.75;
    EXPECT_EQ(after(1), "end");
    must(x.set(Animator{.clip = "walk.json"}));
    EXPECT_EQ(after(1), "begin");
}

TEST_F(Animation, FollowsItsFileAndKeepsTheOldClipForOneWithAMistake) {
    const Actor x = play({.clip = "walk.json"});
    after(1);
    asset("walk.json", R"({"tracks": [{"component": "w.Stats", "field": "hp",
                                       "keys": [[0, 0], [1, 8]]}]})");
    EXPECT_EQ(after(1), "reloaded walk.json");
    EXPECT_EQ(hpOf(x), 4);
    asset("walk.json", "{\n\"traks\": []}");
    EXPECT_TRUE(contains(after(1), "refused: walk.json:2: "));
    reload("animation");
    EXPECT_EQ(after(1), "");
    EXPECT_EQ(hpOf(x), 8);
}

TEST_F(Animation, AClipThatTurnsBadAgainBetweenTwoFramesIsLoggedAndTheGoodOnePlays) {
    const std::string good = readText(directory() / "walk.json");
    const std::string bad = R"({"traks": []})";
    asset("walk.json", bad);
    const Actor x = play({});
    EXPECT_FALSE(x.set(Animator{.clip = "walk.json"}));
    asset("walk.json", good);
    std::string_view accepted;
    must(engine().asset("walk.json").read(accepted));
    asset("walk.json", bad);
    EXPECT_TRUE(contains(after(1), "refused: walk.json:1: "));
    must(x.set(Animator{.clip = "walk.json"}));
    after(1);
    EXPECT_EQ(hpOf(x), 25);
}

TEST_F(Animation, OneThatHasFinishedGoesOnInReverseOrWithAnotherClip) {
    asset("wave.json", R"({"duration": 1, "markers": [{"time": 0, "name": "hello"}]})");
    const Actor x = play({.clip = "walk.json"});
    after(6);
    set(x.handle(), "animation.Animator", "speed", "-1");
    EXPECT_EQ(after(6), "right left begin");
    set(x.handle(), "animation.Animator", "", R"({"clip": "wave.json", "speed": 1})");
    EXPECT_EQ(after(6), "hello");
    set(x.handle(), "animation.Animator", "", R"({"time": 0, "begun": ""})");
    EXPECT_EQ(after(6), "hello");
}

TEST_F(Animation, AClipThatIsShortenedToBeforeItsTimeStillEnds) {
    play({.clip = "walk.json"});
    after(3);
    asset("walk.json", R"({"markers": [{"time": 0.5, "name": "end"}]})");
    EXPECT_EQ(after(3), "reloaded walk.json end");
}

TEST_F(Animation, ATrackWhoseValuesAreRefusedIsLoggedOnce) {
    asset(
        "low.json",
        R"({"tracks": [{"component": "w.Stats", "field": "level", "keys": [[0, 300], [9, 900]]}]})");
    play({.clip = "low.json"});
    step(20);
    EXPECT_EQ(trace().size(), 1U);
}

TEST_F(Animation, NamesTheActorAndTheFieldOfABadValue) {
    const Actor x = play({});
    EXPECT_TRUE(contains(outcome(x.set(Animator{.clip = "run.json"})),
                         "x: animation.Animator: clip: there is no asset \"run.json\""));
    asset("run.json",
          R"({"tracks": [{"component": "c", "field": "f", "keys": [[1, 0], [0, 0]]}]})");
    EXPECT_TRUE(contains(outcome(x.set(Animator{.clip = "run.json"})),
                         "run.json: tracks[0].keys[1]: times must rise"));
    asset("run.json", R"({"tracks": [{"component": "w.Stats", "field": "mood", "keys": [[1, 0]]},
                                     {"component": "w.Stats", "field": "hp", "keys": [[1, 3]]}]})");
    must(x.set(Animator{.clip = "run.json"}));
    step(3);
    EXPECT_EQ(trace("x: "),
              Trace{"x: animation.Animator: clip: run.json: tracks[0]: w.Stats.mood is "
                    "not a number"});
    EXPECT_EQ(hpOf(x), 3);
}

TEST_F(Animation, ASpeedThatNoFrameCouldFollowIsCutShortAndSaid) {
    play({.clip = "walk.json", .repeat = Repeat::loop, .speed = 1e6F});
    step();
    EXPECT_EQ(trace("speed"),
              Trace{"x: animation.Animator: speed: only 4096 passes are played in a frame"});
}

TEST_F(Animation, AClipHasALimitedNumberOfMarkers) {
    const Actor x = play({});
    const auto tryClip = [&](const std::string& name, int count) {
        std::string list = R"({"time": 1, "name": "m"})";
        for (int i = 1; i < count; ++i) {
            list += R"(, {"time": 1, "name": "m"})";
        }
        asset(name, R"({"markers": [)" + list + "]}");
        return outcome(x.set(Animator{.clip = name}));
    };
    EXPECT_TRUE(contains(tryClip("over.json", 4097),
                         "over.json: a clip has at most 4096 tracks, and as many markers"));
    EXPECT_EQ(tryClip("full.json", 4096), "ok");
}

TEST_F(Animation, ATrackWritesOnlyWhenItsFieldDiffers) {
    asset("hold.json", R"({"tracks": [
        {"component": "w.Odd", "field": "pair[0]", "keys": [[0, 3], [2, 3], [2.25, 4]]}]})");
    const Actor x = play({.clip = "hold.json"});
    must(x.fields().add("w.Odd"));
    EXPECT_EQ(after(4), "changed pair[0]");
    must(x.fields().write("w.Odd", "pair[0]", 9));
    EXPECT_EQ(after(4), "changed pair[0] changed pair[0]");
    EXPECT_EQ(get(x.handle(), "w.Odd", "pair[0]"), "3");
    EXPECT_EQ(after(1), "changed pair[0]");
}

TEST_F(Animation, OneThatStandsStillChangesNothing) {
    asset("tenth.json", R"({"tracks": [
        {"component": "w.Stats", "field": "hp", "keys": [[0, 0.1], [1, 0.1]]}]})");
    for (const Animator& still :
         {Animator{.clip = "tenth.json", .speed = 0}, Animator{.clip = "tenth.json", .speed = 100},
          Animator{.clip = "tenth.json", .playing = false}}) {
        const Actor x = play(still);
        step(2);
        const Moment moment = engine().now();
        step(2);
        EXPECT_EQ(hpOf(x), still.playing ? 0.1F : 10);
        for (const char* type : {"w.Stats", "animation.Animator"}) {
            EXPECT_EQ(host::Survey(world()).changedSince(type, moment).size(), 0U) << type;
        }
        must(x.destroy());
        step();
    }
}

TEST_F(Animation, WakesFromRestWhateverSetsItGoing) {
    const Actor x = engine().spawn({.name = "x", .layer = "stage"}, Animator{.clip = "walk.json"});
    must(x.fields().add("w.Ears"));
    must(x.fields().add("w.Stats"));
    const auto rewindSilently = [&] { *x.get<Animator>() = {.clip = "walk.json"}; };
    EXPECT_EQ(after(8), "begin left right end");
    rewindSilently();
    EXPECT_EQ(after(8), "begin left right end");

    const std::vector<std::function<Result(bool)>> switches{
        [&](bool on) { return x.setActive(on); },
        [&](bool on) { return x.setEnabled<Animator>(on); },
        [&](bool on) { return engine().setPresented("stage", on); },
        [&](bool on) { return on ? x.add(Animator{.clip = "walk.json"}) : x.remove<Animator>(); }};
    for (const auto& turn : switches) {
        rewindSilently();
        must(turn(false));
        EXPECT_EQ(after(3), "");
        must(turn(true));
        EXPECT_EQ(after(8), "begin left right end");
    }

    asset("walk.json", R"({"markers": [{"time": 2, "name": "later"}]})");
    EXPECT_EQ(after(8), "reloaded walk.json later");
}

TEST_F(Animation, PlaysAgainAfterARewindFromRest) {
    const GraftActor x = play({.clip = "walk.json"}).handle();
    must(world().keepHistory());
    step(8);
    must(world().rewind(7));
    EXPECT_EQ(get(x, "w.Stats", "hp"), "25.0");
    EXPECT_FALSE(must(world().replay()).difference);
    EXPECT_EQ(get(x, "w.Stats", "hp"), "100.0");
}

}  // namespace
}  // namespace graft::test
