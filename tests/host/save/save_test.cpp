// Saves in both formats: what they keep, and how other builds open them.
#include "host/types/every_kind.hpp"
#include "support/stage.hpp"

#include <bit>
#include <cmath>
#include <random>

namespace graft::test {
namespace {

using host::SaveFormat;
using host::Value;

class Saves : public Stage, public testing::WithParamInterface<SaveFormat> {
protected:
    std::string saved() const { return must(world().saveBytes(GetParam())); }
    host::Report open(const std::string& bytes, host::Force force = host::Force::no) const {
        return world().openBytes(bytes, "save", force);
    }

    /// The hashes of the coming frames.
    std::vector<std::uint64_t> course(int frames) {
        std::vector<std::uint64_t> hashes{world().hash()};
        for (int frame = 0; frame < frames; ++frame) {
            step();
            hashes.push_back(world().hash());
        }
        return hashes;
    }

    /// Saves, plays on, and then does the same from the save.
    void expectTheSameCourse() {
        const std::string bytes = saved();
        const std::vector<std::uint64_t> first = course(12);
        const std::string later = saved();
        must(open(bytes));
        EXPECT_EQ(saved(), bytes);
        EXPECT_EQ(course(12), first);
        EXPECT_EQ(saved(), later);
    }
};

INSTANTIATE_TEST_SUITE_P(Formats, Saves, testing::Values(SaveFormat::json, SaveFormat::snapshot),
                         [](const auto& each) {
                             return each.param == SaveFormat::json ? "Json" : "Snapshot";
                         });

TEST_P(Saves, KeepAGameWithPoolsTimersContactsScriptsAndSwarmsOnItsCourse) {
    load({"steady"});
    for (int i = 0; i < 50; ++i) {
        spawn("s.Turret", "turret");
    }
    must(actor("steady", named("turret")).setLevelOfDetail(2));
    step(7);
    must(world().destroy(named("turret")));
    must(world().setActive(named("turret"), false));
    expectTheSameCourse();
    EXPECT_NE(host::toJson(must(world().getResource("s.Counts", "stays"))), "0");
}

TEST_P(Saves, KeepWhatWaitsForTheNextFrame) {
    load({"steady", "level_v1"});
    must(world().loadSceneText(R"({"player": "Wolf", "layers": {"cave": {"presented": false}},
        "prefabs": {"Wolf": {"archetype": "l.Beast", "components": {"l.Body": {"hp": 30}}}},
        "actors": [{"archetype": "Wolf", "layer": "cave"}, {"archetype": "Wolf"}]})",
                               "level"));
    const Actor first = actor("steady", spawn("s.Turret"));
    const Actor second = actor("steady", spawn("s.Turret"));
    must(world().spawn({.archetype = "s.Turret", .start = Start::nextFrame}));
    must(world().send(first.handle(), "s.Hit"));
    must(world().emit("s.Hit", Value::Object{{"alarm", true}}, 7));
    must(world().preview("s.Hit", Value::Object{}));
    must(world().view().producers().touch({{first}, {second}}));
    must(world().view().producers().passMarker(first, "clip", "\xff"));
    must(world().view().clock().setTimeScale(0.75));
    expectTheSameCourse();

    EXPECT_EQ(must(world().count("Wolf")), 3U);
    must(world().setPresented("cave", true));
    EXPECT_EQ(trace("start").size(), 4U)
        << "one at once, the player twice, and the one in the cave";
    must(world().unloadScene("level"));
    EXPECT_EQ(must(world().count("Wolf")), 0U);
}

TEST_P(Saves, KeepEveryKindOfField) {
    load({"kinds_v1"});
    const GraftActor thing = spawn("k.Thing");
    set(thing, "k.Everything", "", everyKind);
    must(world().add(thing, "k.Tag"));
    must(world().add(thing, "k.Aligned"));
    expectTheSameCourse();
    EXPECT_EQ(get(thing, "k.Everything"), everyKind);
    EXPECT_EQ(must(world().components(thing)),
              (std::vector<std::string_view>{"k.Everything", "k.Tag", "k.Aligned"}));
}

TEST_P(Saves, KeepEveryBitOfNumbersAndEveryByteOfTexts) {
    load({"saga_v1"});
    Value::List floats{-0.0F, INFINITY, -INFINITY, NAN, -NAN, std::bit_cast<float>(0x7f800001U)};
    Value::List doubles{-0.0,   1e17,   0x1p63,
                        0x1p64, 5e-324, std::bit_cast<double>(0xfff0000000000001U)};
    std::mt19937_64 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat
    for (int i = 0; i < 20'000; ++i) {
        floats.emplace_back(std::bit_cast<float>(static_cast<std::uint32_t>(random())));
        doubles.emplace_back(std::bit_cast<double>(random()));
        doubles.emplace_back(static_cast<double>(random() >> (i % 12)));
    }
    const GraftActor holder = spawn("", "\xc3(");
    must(world().add(holder, "g.Numbers"));
    must(world().set(holder, "g.Numbers", "",
                     Value::Object{{"floats", floats},
                                   {"doubles", doubles},
                                   {"low", INT64_MIN + 1},
                                   {"high", UINT64_MAX - 1},
                                   {"text", std::string("a\0\xff\"", 4)}}));
    const std::uint64_t hash = world().hash();
    must(open(saved()));
    EXPECT_EQ(world().hash(), hash);
    EXPECT_EQ(std::bit_cast<std::uint32_t>(
                  *must(world().get(holder, "g.Numbers", "floats[5]")).as<float>()),
              0x7f800001U);
    EXPECT_EQ(named("\xc3("), holder);
}

TEST_P(Saves, AreRestoredWithNoHookButOnReloaded) {
    load({"saga_v1"});
    spawn("g.Hero", "hero");
    const std::string bytes = saved();
    const GraftActor latecomer = spawn("g.Hero", "latecomer");
    int created = 0;
    const World view = world().view();
    view.onCreated([&](Actor) { ++created; });
    trace();

    must(open(bytes));
    EXPECT_EQ(trace(), Trace{"hero: onReloaded"});
    EXPECT_EQ(world().count(), 1U);
    EXPECT_TRUE(contains(outcome(world().destroy(latecomer)), "stale_handle"));
    EXPECT_EQ(created, 0);
    view.spawn("g.Hero");
    EXPECT_EQ(created, 1) << "the engine's view and its subscription outlast a restore";
}

TEST_P(Saves, KeepWhichOfSeveralNamesakesIsTheOldest) {
    load({"saga_v1"});
    const GraftActor gone = spawn("g.Hero", "twin");
    const GraftActor elder = spawn("g.Hero", "twin");
    must(world().destroy(gone));
    spawn("g.Hero", "twin");
    must(open(saved()));
    EXPECT_EQ(named("twin"), elder);
    EXPECT_FALSE(world().find(host::formatHandle(gone)));
}

TEST_P(Saves, AreTheSameAfterAReload) {
    load({"steady", "kinds_v1"});
    set(spawn("k.Thing"), "k.Everything", "", everyKind);
    spawn("s.Turret");
    step(6);
    const std::string bytes = saved();
    must(runtime().reload({"steady", "kinds"}));
    EXPECT_EQ(saved(), bytes);
}

TEST_P(Saves, OfAnOlderBuildFollowRenamesOfFieldsTypesAndArchetypes) {
    load({"evolving_v1"});
    set(spawn("e.Knight", "knight"), "e.Stats", "hitPoints", "3");
    const std::string bytes = saved();

    host::Runtime later({.log = [](const host::LogEntry&) {}});
    must(later.load(utf8Of(fixture("evolving_v2"))));
    host::World& other = later.createWorld();
    const host::Report report = must(other.openBytes(bytes, "save"));
    EXPECT_EQ(describe(report),
              (Trace{"e.Attributes migrated (renamed from e.Stats, hp renamed from hitPoints)",
                     "e.Paladin renamed from e.Knight"}));
    EXPECT_EQ(must(other.get(must(other.find("knight")), "e.Attributes", "hp")), 3);
    EXPECT_EQ(must(other.count("e.Paladin")), 1U);

    must(open(must(other.saveBytes(GetParam()))));
    EXPECT_EQ(saved(), bytes) << "and the older build opens the newer one's";
}

TEST_P(Saves, GiveTunablesTheirNewDefaults) {
    load({"evolving_v1"});
    const GraftActor boss = spawn("e.Boss");
    const GraftActor tuned = spawn("e.Knight");
    set(tuned, "e.Stats", "speed", "9");
    const std::string bytes = saved();
    must(rebuild({"evolving_v3"}));
    must(open(bytes));
    EXPECT_EQ(get(boss, "e.Stats"), R"({"hitPoints":10,"speed":30,"luck":1})");
    EXPECT_EQ(get(tuned, "e.Stats", "speed"), "9");
}

TEST_P(Saves, ParkWhatABuildHasLostAndKeepItForOneThatHasItAgain) {
    load({"evolving_v1"});
    const GraftActor knight = spawn("e.Knight", "knight");
    set(knight, "e.Stats", "hitPoints", "3");
    set(knight, "e.Shield", "strength", "8");
    const std::string bytes = saved();
    must(rebuild({"evolving_v4"}));
    must(open(bytes));
    step();
    EXPECT_EQ(trace(),
              (Trace{"knight: Cape.awake", "knight: Cape.start", "knight: Cape.onEnable"}));
    EXPECT_EQ(must(world().parked()),
              (std::vector<host::Parked>{{"e.Shield", "", 1}, {"e.Stats", "hitPoints", 1}}));
    expectTheSameCourse();

    const std::string withParked = saved();
    must(rebuild({"evolving_v5"}));
    must(open(withParked));
    EXPECT_EQ(get(knight, "e.Stats", "hp") + get(knight, "e.Shield", "strength"), "38");
}

TEST_P(Saves, KeepAllThatNoLoadedPluginKnows) {
    load({"steady", "kinds_v1"});
    set(spawn("k.Thing"), "k.Everything", "", everyKind);
    spawn("s.Turret");
    step(6);
    const std::string bytes = saved();
    const std::vector<std::uint64_t> first = course(5);

    host::Runtime bare({.log = [](const host::LogEntry&) {}});
    host::World& other = bare.createWorld();
    EXPECT_TRUE(contains(summarise(must(other.openBytes(bytes, "save"))), "k.Everything parked"));
    EXPECT_EQ(other.hash(), first.front());
    must(open(must(other.saveBytes(GetParam()))));
    EXPECT_EQ(course(5), first);

    must(bare.loadDirectories({directory()}));
    for (int frame = 0; frame < 5; ++frame) {
        must(other.step(0.25));
    }
    EXPECT_EQ(host::toJson(must(other.getResource("s.Counts"))),
              host::toJson(must(world().getResource("s.Counts"))));
    EXPECT_EQ(host::toJson(must(other.get(must(other.find("#0:1")), "k.Everything"))), everyKind);
}

TEST_P(Saves, ReclaimATypeWhoseFormerNameWasDeclaredLate) {
    load({"evolving_v1"});
    const GraftActor knight = spawn("e.Knight");
    set(knight, "e.Stats", "hitPoints", "3");
    must(rebuild({"evolving_v6"}));
    spawn("e.Paladin");
    const std::string bytes = saved();
    must(rebuild({"evolving_v2"}));
    must(open(bytes));
    EXPECT_EQ(get(knight, "e.Attributes", "hp"), "3");
    EXPECT_EQ(must(world().count("e.Paladin")), 2U);
    expectTheSameCourse();
}

TEST_P(Saves, ThatWouldLoseAValueAreRefusedUnlessForced) {
    load({"kinds_v1"});
    const GraftActor thing = spawn("k.Thing", "thing");
    set(thing, "k.Everything", "small", "1000");
    set(thing, "k.Everything", "text", R"("kept")");
    const std::string bytes = saved();
    must(world().destroy(thing));
    must(rebuild({"kinds_v3"}));
    const std::uint64_t hash = world().hash();

    EXPECT_TRUE(contains(outcome(open(bytes)),
                         "data_loss: save: actor thing: k.Everything.small: 1000 does not fit"));
    EXPECT_EQ(world().hash(), hash);
    EXPECT_TRUE(contains(summarise(must(open(bytes, host::Force::yes))), "small reset in 1 value"));
    EXPECT_EQ(get(thing, "k.Everything", "text"), R"("kept")");
}

TEST_P(Saves, AreNeitherMadeNorOpenedInACallback) {
    load({"saga_v1"});
    const std::string bytes = saved();
    during("hero: start", [&] {
        EXPECT_EQ(outcome(world().saveBytes(GetParam())),
                  "wrong_phase: a World can be saved only between frames");
        EXPECT_EQ(outcome(open(bytes)), "wrong_phase: a save can be opened only between frames");
    });
    spawn("g.Hero", "hero");
}

using Play = Stage;

TEST_F(Play, IsACopyThatLeavesEditAsItWas) {
    load({"saga_v1"});
    const GraftActor hero = spawn("g.Hero", "hero");
    must(world().send(hero, "g.Gift"));
    const std::string edit = must(world().saveBytes(SaveFormat::json));
    trace();

    host::World& play = *must(runtime().copyWorld(world()));
    EXPECT_EQ(play.hash(), world().hash());
    must(play.step(1));
    EXPECT_EQ(host::toJson(must(play.get(hero, "g.Bag"))), R"({"items":["coin"]})");
    must(runtime().endWorld(play));
    EXPECT_EQ(trace(), (Trace{"hero: onReloaded", "hero: onDestroy"}));
    EXPECT_EQ(must(world().saveBytes(SaveFormat::json)), edit);
}

}  // namespace
}  // namespace graft::test
