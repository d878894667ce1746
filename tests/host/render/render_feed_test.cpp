// What a feed publishes, and what becomes of its frames.
#include "drawing.hpp"
#include "support/herd_stage.hpp"
#include "support/this_process.hpp"

#include <graft/host/survey.hpp>

#include <algorithm>
#include <array>
#include <random>
#include <thread>

namespace graft::test {
namespace {
namespace rendered {

using host::RenderFeed;
using host::RenderFrame;
using host::RenderRow;
using host::RenderSelection;

/// The engine's own. It has padding.
struct Glow {
    std::uint8_t kind = 0;
    double power = 1;
};
GRAFT_TYPE(Glow, "engine.Glow", kind, power);

struct Lens {
    std::uint32_t tint = 0xff8000ff;
    std::vector<int> stops{};
    Transient<int> cache{};
};
GRAFT_TYPE(Lens, "engine.Lens", tint, stops, cache);

RenderSelection cattle() {
    return {.type = "herd.Brand",
            .numbers = {{"herd.Brand", "id"}, {"herd.Brand", "weight"}},
            .values = {{"herd.Bell", "note"}}};
}

std::string drawCow(const RenderRow& row) {
    return drawnRow(row, 1);
}

class RenderFeeds : public HerdStage {
protected:
    RenderFeeds() {
        auto describe = [](Plugin& plugin) {
            plugin.component<Glow>();
            plugin.resource<Lens>();
        };
        must(runtime().link(makePlugin("engine", "1.0", describe)));
    }

    RenderFrame publish() {
        must(feed_.publish(world()));
        return feed_.latest();
    }
    RenderFeed& feed() { return feed_; }

    std::string problemOf(const RenderSelection& selection) {
        RenderFeed own({cattle(), selection});
        const host::Status status = own.publish(world());
        EXPECT_EQ(own.latest().serial(), 1U);
        return outcome(status);
    }

private:
    RenderFeed feed_{{cattle()}};
};

TEST_F(RenderFeeds, AFrameHasTheChosenFieldsOfTheActorsThatRun) {
    const std::vector<Actor> cows = breed(3);
    const GraftActor leader = spawn("herd.Leader");
    set(leader, "herd.Bell", "note", R"("la")");
    must(cows[0].setActive(false));
    must(world().setEnabled(cows[2].handle(), "herd.Brand", false));
    EXPECT_EQ(feed().latest().list(0).size(), 0U);
    step(2);

    const RenderFrame frame = publish();
    EXPECT_EQ(frame.serial(), 1U);
    EXPECT_EQ(frame.worldFrame(), 2U);
    EXPECT_EQ(frame.worldTime(), 0.5);
    EXPECT_EQ(frame.list(0).size(), 2U);
    EXPECT_EQ(drawingOf(frame.list(0), drawCow),
              (Drawing{{cows[1].handle(), drawnNumber(1) + drawnNumber(0.5) + "null "},
                       {leader, drawnNumber(0) + drawnNumber(0) + "\"la\" "}}));
    EXPECT_FALSE(frame.list(0).find(cows[0].handle()));
    const RenderRow row = frame.list(0).find(leader).value();
    EXPECT_THROW(row.value(1), std::out_of_range);
    EXPECT_THROW(row.get<Glow>(), std::out_of_range);
    EXPECT_THROW(frame.list(1), std::out_of_range);
}

TEST_F(RenderFeeds, ChangesAreExactOverSkippedFrames) {
    const std::vector<Actor> cows = breed(5000);
    step();
    const RenderFrame first = publish();
    cows[1].get<herd::Brand>()->id = -1;
    cows[2].get<herd::Brand>()->id = -2;
    must(cows[3].setActive(false));
    must(cows[4].setActive(false));
    const GraftActor passing = spawn("herd.Cow");
    step();
    publish();
    cows[2].get<herd::Brand>()->id = 2;
    must(cows[4].setActive(true));
    must(world().destroy(passing));
    must(cows[4999].destroy());
    const GraftActor calf = spawn("herd.Cow");
    step();

    const host::RenderChanges changes = publish().list(0).changesSince(first.list(0));
    const auto actorsIn = [](std::span<const RenderRow> rows) {
        std::vector<GraftActor> actors;
        std::ranges::transform(rows, std::back_inserter(actors), &RenderRow::actor);
        return actors;
    };
    EXPECT_EQ(actorsIn(changes.changed()), std::vector{cows[1].handle()});
    EXPECT_EQ(actorsIn(changes.removed()), (std::vector{cows[3].handle(), cows[4999].handle()}));
    EXPECT_EQ(actorsIn(changes.added()), std::vector{calf});
    EXPECT_EQ(first.list(0).find(cows[1].handle())->numbers()[0], 1);
}

TEST_F(RenderFeeds, FramesShareTheMemoryOfWhatHasNotChanged) {
    const std::vector<Actor> cows = breed(1000);
    const RenderFrame first = publish();
    cows[999].get<herd::Brand>()->id = -1;
    step();
    const RenderFrame second = publish();
    const auto copied = std::ranges::count_if(cows, [&](const Actor& cow) {
        return first.list(0).find(cow.handle())->numbers().data() !=
               second.list(0).find(cow.handle())->numbers().data();
    });
    EXPECT_GE(copied, 1);
    EXPECT_LE(copied, 64);
}

TEST_F(RenderFeeds, StructsSwarmsAndResourcesAreListsToo) {
    RenderFeed own({{.type = "herd.Brand", .structs = {RenderSelection::structOf<Glow>()}},
                    {.type = "herd.Fly", .numbers = {{"herd.Fly", "id"}}},
                    {.type = "engine.Lens",
                     .numbers = {{"engine.Lens", "tint"}},
                     .values = {{"engine.Lens", "stops[1]"}}}});
    const std::vector<Actor> cows = breed(2);
    const Actor lit = actor("engine", cows[1].handle());
    must(lit.add(Glow{7, 2.5}));
    must(typed().swarm<herd::Fly>().add({4}));
    must(typed().swarm<herd::Fly>().add({5}));
    must(own.publish(world()));
    const RenderFrame first = own.latest();
    EXPECT_FALSE(first.list(0).find(cows[0].handle())->get<Glow>());
    EXPECT_EQ(first.list(0).find(lit.handle())->get<Glow>()->power, 2.5);
    const auto numbersAlone = [](const RenderRow& row) { return drawnRow(row, 0); };
    EXPECT_EQ(drawingOf(first.list(1), numbersAlone),
              (Drawing{{0, drawnNumber(4)}, {1, drawnNumber(5)}}));
    EXPECT_EQ(drawingOf(first.list(2), drawCow), (Drawing{{0, drawnNumber(0xff8000ff) + "null "}}));

    reinterpret_cast<unsigned char*>(lit.get<Glow>())[1] ^= 0xffU;  // Padding.
    must(typed().swarm<herd::Fly>().remove(0));
    viewOf("engine").resource<Lens>()->stops = {2, 8};
    must(own.publish(world()));
    const RenderFrame second = own.latest();
    EXPECT_TRUE(second.list(0).changesSince(first.list(0)).empty());
    EXPECT_EQ(drawingOf(second.list(1), numbersAlone), (Drawing{{0, drawnNumber(5)}}));
    EXPECT_EQ(second.list(2).changesSince(first.list(2)).changed()[0].value(0), host::Value(8));
    EXPECT_EQ(second.list(1).changesSince(second.list(2)).removed().size(), 1U);
}

TEST_F(RenderFeeds, AMistakeIsNamedAndTheFrameIsPublishedAllTheSame) {
    const auto ofBrand = [&](const RenderSelection::Field& number) {
        return problemOf({.type = "herd.Brand", .numbers = {number}});
    };
    EXPECT_TRUE(contains(problemOf({.type = "herd.Brnd"}),
                         R"(unknown_type: selection 1: there is no component "herd.Brnd")"));
    EXPECT_TRUE(contains(ofBrand({"herd.Bel", "note"}), "herd.Bell"));
    EXPECT_TRUE(contains(ofBrand({"herd.Brand", "wight"}), R"(herd.Brand has no field "wight")"));
    EXPECT_TRUE(contains(ofBrand({"herd.Bell", "note"}), "select it as a value"));
    EXPECT_TRUE(contains(problemOf({.type = "herd.Fly", .values = {{"herd.Bell"}}}),
                         "herd.Fly is a swarm, so its rows have no herd.Bell"));
    EXPECT_TRUE(contains(problemOf({.type = "engine.Lens", .values = {{"engine.Lens", "cache"}}}),
                         "is transient"));
    EXPECT_TRUE(contains(
        problemOf({.type = "herd.Brand", .structs = {RenderSelection::structOf<herd::Brand>()}}),
        "no linked plugin declares or uses herd.Brand"));
    EXPECT_TRUE(contains(problemOf({.type = "engine.Glow", .structs = {{"engine.Glow", 4}}}),
                         "has 16 bytes in the World, but 4"));
    EXPECT_TRUE(
        contains(problemOf({.type = "engine.Lens", .structs = {{"engine.Lens", sizeof(Lens)}}}),
                 "is more than plain data"));
}

TEST_F(RenderFeeds, OnlyTheGameThreadPublishesAndOnlyBetweenFrames) {
    std::thread([&] {
        EXPECT_TRUE(contains(outcome(feed().publish(world())), "wrong_thread"));
    }).join();
    static std::function<void()> inSystem;
    std::string inFrame;
    inSystem = [&] { inFrame = outcome(feed().publish(world())); };
    auto describe = [](Plugin& plugin) {
        plugin.system("eager.system", {}, [](World, const Tick&) { inSystem(); });
    };
    must(runtime().link(makePlugin("eager", "1.0", describe)));
    step();
    EXPECT_EQ(inFrame, "wrong_phase: a frame can be published only between frames");
    EXPECT_EQ(feed().latestAfter({}, std::chrono::milliseconds(1)).serial(), 0U);
}

TEST_F(RenderFeeds, AReloadChangesOnlyTheRowsWhoseValuesItChanges) {
    const GraftActor cow = breed(3, "herd.Leader")[2].handle();
    const RenderFrame first = publish();
    must(rebuild({"herd_v2"}));
    EXPECT_TRUE(publish().list(0).changesSince(first.list(0)).empty());

    must(rebuild({"herd_v3"}));
    EXPECT_TRUE(contains(outcome(feed().publish(world())), R"(has no field "weight")"));
    EXPECT_EQ(drawCow(*feed().latest().list(0).find(cow)), drawnNumber(2) + "none \"\" ");

    must(runtime().unload("herd"));
    EXPECT_TRUE(contains(outcome(feed().publish(world())), "herd.Brand is parked"));
    EXPECT_EQ(feed().latest().list(0).changesSince(first.list(0)).removed().size(), 3U);

    install("herd_v1", directory());
    must(runtime().load("herd"));
    EXPECT_TRUE(publish().list(0).changesSince(first.list(0)).empty());
}

TEST_F(RenderFeeds, ASelectionFollowsARename) {
    must(rebuild({"renamed_v1"}));
    spawn("r.Shop");
    RenderFeed own({{.type = "r.Store", .numbers = {{"r.Store", "count"}}}});
    must(rebuild({"renamed_v2"}));
    EXPECT_EQ(outcome(own.publish(world())), "ok");
    EXPECT_EQ(own.latest().list(0).size(), 1U);
}

TEST_F(RenderFeeds, AFrameOutlastsItsPluginItsRuntimeAndItsFeed) {
    const std::string note(100, 'a');
    std::vector<RenderFrame> frames;
    GraftActor leader = 0;
    {
        RenderFeed own({cattle()});
        // The two Runtimes count their write versions alike.
        for (const int id : {1, 2}) {
            const Scratch copies;
            host::Runtime other({.log = [](const host::LogEntry&) {},
                                 .temporaryDirectory = copies.path(),
                                 .probeLimit = 0});
            must(other.loadDirectories({directory()}));
            host::World& game = other.createWorld();
            leader = must(game.spawn({"herd.Leader"}));
            must(game.set(leader, "herd.Brand", "id", id));
            must(game.set(leader, "herd.Bell", "note", note));
            must(game.step(0.25));
            must(game.step(0.25));
            must(own.publish(game));
            frames.push_back(own.latest());
            must(other.unload("herd"));
            EXPECT_TRUE(mappedUnder(copies.path()).empty());
        }
    }
    const host::RenderChanges changes = frames[1].list(0).changesSince(frames[0].list(0));
    frames.clear();
    ASSERT_EQ(changes.changed().size(), 1U);
    EXPECT_EQ(changes.changed()[0].numbers()[0], 2);
    EXPECT_EQ(changes.changed()[0].value(0), host::Value(note));
}

/// Makes one random edit at a time, since a second edit in the same tile would hide a missed first.
class RandomRendering : public RenderFeeds {
protected:
    /// Returns its kind, if it has had an effect.
    std::optional<std::size_t> edit() {
        const std::vector<GraftActor> actors = host::Survey(world()).search();
        const GraftActor one = actors.empty() ? 0 : actors[below(actors.size())];
        const char* const type = std::array{"herd.Brand", "herd.Bell", "engine.Glow"}[below(3)];
        const char* const layer = std::array{"", "barn"}[below(2)];
        const auto number = static_cast<int>(below(3));
        const bool on = below(3) != 0;
        const auto done = [](const auto& result) { return static_cast<bool>(result); };
        const std::array<std::function<bool()>, kinds> edits{
            [&] { return done(world().spawn({.archetype = "herd.Cow", .layer = layer})); },
            [&] { return done(world().spawn({.archetype = "herd.Leader", .layer = layer})); },
            [&] { return done(world().clone(one)); },
            [&] { return done(world().destroy(one)); },
            [&] { return done(world().setActive(one, on)); },
            [&] { return done(world().setEnabled(one, type, on)); },
            [&] { return done(world().setPresented("barn", on)); },
            [&] { return done(world().add(one, type)); },
            [&] { return done(world().remove(one, type)); },
            [&] { return done(world().set(one, "herd.Brand", "id", number)); },
            [&] { return done(world().set(one, "herd.Bell", "note", std::to_string(number))); },
            [&] { return done(world().set(one, "engine.Glow", "power", number)); },
            [&] { return below(2) == 0 && done(world().rewind(1 + below(6))); },
            [&] { return below(4) == 0 && saveOrOpen(); },
            [&] { return below(8) == 0 && done(rebuild({on ? "herd_v1" : "herd_v2"})); }};
        const std::size_t kind = below(kinds);
        return edits.at(kind)() ? std::optional(kind) : std::nullopt;
    }

    /// What a list should have, read anew by name.
    Drawing expected(const RenderSelection& selection) const {
        host::Survey::Samples running;
        host::Survey(world()).sample(selection.type, {}, running);
        Drawing drawing;
        for (const GraftActor each : running.actors) {
            const auto numberOf = [&](std::string_view type, std::string_view path) {
                return drawnNumber(world().get(each, type, path) ? std::stod(get(each, type, path))
                                                                 : std::nan(""));
            };
            const host::Result<host::Value> note = world().get(each, "herd.Bell", "note");
            drawing[each] = numberOf("herd.Brand", "id") +
                            host::toJson(note ? *note : host::Value()) + " " +
                            numberOf("engine.Glow", "power");
        }
        return drawing;
    }

    std::size_t below(std::size_t limit) { return random_() % limit; }

    static constexpr std::size_t kinds = 15;

private:
    bool saveOrOpen() {
        if (saved_.empty()) {
            saved_ = must(world().saveBytes(host::SaveFormat::snapshot));
            return false;
        }
        must(world().openBytes(std::exchange(saved_, {}), "save"));
        must(world().keepHistory({.interval = 2}));
        return true;
    }

    std::mt19937 random_{22};
    std::string saved_;
};

TEST_F(RandomRendering, ListsAndChangesEqualWhatIsReadAnew) {
    std::vector<RenderSelection> selections;
    for (const char* type : {"herd.Brand", "herd.Bell", "engine.Glow"}) {
        selections.push_back({.type = type,
                              .numbers = {{"herd.Brand", "id"}},
                              .values = {{"herd.Bell", "note"}},
                              .structs = {RenderSelection::structOf<Glow>()}});
    }
    const auto draw = [](const RenderRow& row) {
        return drawCow(row) + drawnNumber(row.get<Glow>().value_or(Glow{0, std::nan("")}).power);
    };
    RenderFeed own(selections);
    for (const Actor& cow : breed(60)) {
        must(world().add(cow.handle(), below(2) == 0 ? "engine.Glow" : "herd.Bell"));
    }
    must(world().keepHistory({.interval = 2}));
    RenderFrame taken;
    std::vector<Drawing> drawings(selections.size());
    std::set<std::size_t> tried;
    for (int turn = 0; turn < (isShortRun ? 300 : 1200); ++turn) {
        if (const std::optional<std::size_t> kind = edit()) {
            tried.insert(*kind);
        }
        step(static_cast<int>(below(3)));
        must(own.publish(world()));
        const RenderFrame frame = own.latest();
        const bool isTaken = below(4) == 0;
        for (std::size_t i = 0; i < selections.size(); ++i) {
            const Drawing wanted = expected(selections[i]);
            ASSERT_EQ(drawingOf(frame.list(i), draw), wanted) << "turn " << turn << ", list " << i;
            ASSERT_EQ(frame.list(i).size(), wanted.size());
            if (isTaken) {
                ASSERT_TRUE(redraw(drawings[i], frame.list(i).changesSince(taken.list(i)), draw));
                ASSERT_EQ(drawings[i], wanted);
            }
        }
        taken = isTaken ? frame : taken;
        step(static_cast<int>(below(2)));
    }
    EXPECT_EQ(tried.size(), kinds);
}

}  // namespace rendered
}  // namespace
}  // namespace graft::test
