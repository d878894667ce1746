#include "support/stage.hpp"
#include "support/this_process.hpp"

#include <set>

namespace graft::test {
namespace {

using Reload = Stage;

TEST_F(Reload, KeepsTheHandlesAndValuesOfAHundredThousandActors) {
    load({"crowd_v1"});
    const auto mottoOf = [](std::size_t i) {
        return "too long for a small string " + std::to_string(i);
    };
    std::vector<GraftActor> actors(100'000);
    for (std::size_t i = 0; i < actors.size(); ++i) {
        actors[i] = spawn("crowd.Person");
        must(world().set(actors[i], "crowd.Walker", "",
                         host::Value::Object{{"id", i}, {"steps", 3 * i}, {"motto", mottoOf(i)}}));
    }
    step();
    const std::set<std::string> oldImages = mappedUnder(temporaries());
    ASSERT_EQ(oldImages.size(), 1U);
    ASSERT_EQ(trace().size(), 6 * actors.size());

    const host::Report report = must(rebuild({"crowd_v2"}));
    step();

    EXPECT_EQ(trace(), Trace{});
    EXPECT_EQ(report.migratedValues, actors.size());
    EXPECT_TRUE(report.plugins.at(0).unmapped);
    const std::set<std::string> newImages = mappedUnder(temporaries());
    EXPECT_EQ(newImages.size(), 1U);
    EXPECT_NE(newImages, oldImages);
    EXPECT_EQ(world().count(), actors.size());
    for (std::size_t i = 0; i < actors.size(); ++i) {
        // One step under the old code, and one under the new.
        const host::Value expected = host::Value::Object{
            {"steps", 3 * i + 1 + 200}, {"stamina", 7.5}, {"id", i}, {"motto", mottoOf(i)}};
        ASSERT_TRUE(must(world().get(actors[i], "crowd.Walker")) == expected)
            << i << ": " << get(actors[i], "crowd.Walker");
    }
}

TEST_F(Reload, OfCodeAloneTouchesNoValue) {
    load({"crowd_v1"});
    const GraftActor actor = spawn("crowd.Person");
    set(actor, "crowd.Walker", "motto", R"("kept in place, heap and all")");
    const auto address = [&] {
        GraftWorld* context = world().viewOf("crowd").context();
        void* value = nullptr;
        EXPECT_EQ(context->api->get(context, actor, idOf("crowd.Walker"), &value), GRAFT_OK);
        return value;
    };
    const void* before = address();
    const std::uint64_t hash = world().hash();

    const host::Report report = must(rebuild({"crowd_v3"}));

    EXPECT_EQ(report.migratedValues, 0U);
    EXPECT_TRUE(report.types.empty());
    EXPECT_EQ(address(), before);
    EXPECT_EQ(world().hash(), hash);
    step();
    EXPECT_EQ(get(actor, "crowd.Walker", "steps"), "300");
}

TEST_F(Reload, RunsOnlyItsOwnCallbacksAndReplacesTheObservers) {
    load({"tracer_v1"});
    const GraftActor p = spawn("t.Pair", "p");
    must(world().setActive(p, false));
    trace();

    must(rebuild({"tracer_v2"}));
    step();
    EXPECT_EQ(trace(), (Trace{"onUnload v1", "onLoad v2", "p: A.onReloaded", "p: B.onReloaded"}));
    EXPECT_EQ(plugins(), Trace{"tracer 2 loaded"});
    spawn("", "x");
    EXPECT_EQ(trace(), Trace{"x: created"});
}

TEST_F(Reload, KeepsNamesSwitchesAndOrder) {
    load({"tracer_v1"});
    scene(
        R"({"name": "gone", "archetype": "t.Pair"}, {"name": "q", "archetype": "t.Pair", "components": {"t.C": {}}},
             {"name": "off", "archetype": "t.Pair", "active": false}, {"name": "s", "archetype": "t.Single"})");
    must(world().destroy(named("gone")));
    must(world().setEnabled(spawn("t.Pair", "p"), "t.B", false));
    must(world().remove(named("q"), "t.A"));
    const Trace frame{"p: A.update", "q: B.update", "s: A.update", "q: C.update"};
    trace();
    step();
    ASSERT_EQ(trace(), frame);

    must(rebuild({"tracer_v2"}));
    trace();
    step();
    EXPECT_EQ(trace(), frame);
}

TEST_F(Reload, MigratesQueuedMessagesAndKeepsDeferredWork) {
    load({"tracer_v1"});
    const GraftActor x = spawn("t.Single", "x");
    const GraftActor doomed = spawn("", "doomed");
    during("x: A.onChanged t.A number", [&] {
        must(world().send(
            x, "t.Ping",
            host::Value::Object{{"number", 4}, {"text", " and a long text to go with it"}}));
        must(world().add(doomed, "t.B"));
        must(world().destroy(doomed));
        must(world().spawn({.archetype = "t.Single", .name = "new", .active = false}));
    });
    set(x, "t.A", "number", "1");

    must(rebuild({"tracer_v2"}));
    trace();
    step();
    EXPECT_EQ(trace(), (Trace{"new: A.start", "x: A.onMessage 4 and a long text to go with it",
                              "x: A.update", "doomed: destroyed"}));
}

TEST_F(Reload, LetsHooksVanishAndAppearWithoutReplayingThePast) {
    load({"tracer_v1"});
    must(rebuild({"tracer_v3"}));
    trace();
    const GraftActor x = spawn("t.Single", "x");
    EXPECT_EQ(trace(), (Trace{"x: added A", "x: created"}));

    must(rebuild({"tracer_v1"}));
    step();
    must(world().setActive(x, false));
    EXPECT_EQ(trace(), (Trace{"onUnload v3", "onLoad v1", "x: A.onReloaded", "x: A.update",
                              "x: A.onDisable", "x: A.onDeactivate"}));
}

TEST_F(Reload, BuildsTransientMembersAfreshEvenIfTheLayoutIsEqual) {
    load({"cache_v1"});
    const GraftActor x = spawn("cache.Holder", "x");
    set(x, "cache.Cache", "kept", "9");
    step();
    EXPECT_EQ(trace(), (Trace{"x: sees one, v1", "x: v1 has 1"}));

    EXPECT_TRUE(must(rebuild({"cache_v2"})).plugins.at(0).unmapped);
    step();
    spawn("");
    EXPECT_EQ(trace(), (Trace{"x: empty", "x: v2 has 1", "x: sees one, v2"}));
    EXPECT_EQ(get(x, "cache.Cache"), R"({"kept":9})");

    must(world().destroy(x));
    spawn("");
    EXPECT_EQ(trace(), Trace{});
}

TEST_F(Reload, AppliesToEveryWorldOrToNone) {
    load({"kinds_v1"});
    const GraftActor fine = spawn("k.Thing");
    host::World& second = runtime().createWorld();
    const GraftActor lossy = must(second.spawn({"k.Thing", "giant"}));
    must(second.set(lossy, "k.Everything", "small", 1000));
    const std::pair hashes(world().hash(), second.hash());

    EXPECT_TRUE(contains(outcome(rebuild({"kinds_v3"})), "actor giant"));
    EXPECT_EQ(std::pair(world().hash(), second.hash()), hashes);
    EXPECT_EQ(mappedUnder(temporaries()).size(), 1U);

    EXPECT_EQ(must(rebuild({"kinds_v2"})).migratedValues, 2U);
    EXPECT_EQ(get(fine, "k.Everything", "held.weight"), "1.5");
    EXPECT_EQ(host::toJson(must(second.get(lossy, "k.Everything", "held.weight"))), "1.5");
}

TEST_F(Reload, OfSeveralFilesIsRefusedWholeIfOneIsBroken) {
    load({"crowd_v1", "tracer_v1"});
    const GraftActor actor = spawn("crowd.Person");
    writeText(directory() / "tracer" GRAFT_SUFFIX, "undefined reference to `main'");

    EXPECT_TRUE(
        contains(outcome(rebuild({"crowd_v2"})), "tracer" GRAFT_SUFFIX " is not a shared library"));
    step();
    EXPECT_EQ(get(actor, "crowd.Walker", "steps"), "1");

    must(rebuild({"tracer_v2"}));
    EXPECT_EQ(plugins(), (Trace{"crowd 2 loaded", "tracer 2 loaded"}));
}

TEST_F(Reload, GoesByContentUnlessAPluginIsNamed) {
    load({"crowd_v1"});
    EXPECT_EQ(rebuild({"crowd_v1"}).outcome, host::Report::Outcome::unchanged);
    EXPECT_EQ(runtime().reload({"crowd", "crowd"}).outcome, host::Report::Outcome::applied);
    EXPECT_EQ(plugins(), Trace{"crowd 2 loaded"});
    EXPECT_EQ(outcome(runtime().reload({"crwd"})),
              "unknown_plugin: no plugin \"crwd\" is loaded (did you mean crowd?)");
    must(runtime().unload("crowd"));
    EXPECT_EQ(outcome(runtime().reload({"crowd"})),
              "unknown_plugin: crowd has been unloaded; use load");
}

TEST_F(Reload, RunsTheNewCodeAndSaysSoWhenTheOldStaysMapped) {
    load({"pinned"});
    EXPECT_FALSE(must(runtime().reload({"pinned"})).plugins.at(0).unmapped);
    EXPECT_EQ(trace(), Trace{"once"});
    EXPECT_TRUE(contains(hostLog(), "old code still mapped"));
    const std::set<std::string> images = mappedUnder(temporaries());
    EXPECT_EQ(images.size(), 2U);
    for (const std::string& image : images) {
        EXPECT_TRUE(fs::exists(pathFromUtf8(image))) << image;
    }
}

}  // namespace
}  // namespace graft::test
