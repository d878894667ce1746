// `resume` wakes a plugin as a reload does.
#include "support/listener_stage.hpp"

#include <set>

namespace graft::test {
namespace {

class Resume : public ListenerStage {
protected:
    using ListenerStage::ListenerStage;

    std::string index(std::string_view field) const {
        return host::toJson(must(world().getResource("right.Index", field)));
    }
};

TEST_F(Resume, RunsAFreshCopyOfTheSameBuildWhateverItsFileHasBecome) {
    crash();
    install("right_v2", directory());
    const host::Report report = must(runtime().resume("right"));
    EXPECT_EQ(report.plugins.at(0).action, host::Report::PluginChange::Action::resumed);
    EXPECT_EQ(plugins(), (Trace{"left 1 loaded", "right 2 loaded"}));
    step();
    EXPECT_EQ(get(named("x"), "right.Ear", "updates"), "1");

    crash();
    const fs::path file = runtime().plugins().back().file;
    fs::remove(file);
    must(runtime().resume("right"));
    step();
    EXPECT_EQ(get(named("x"), "right.Ear", "updates"), "2");

    must(rebuild({"right_v3"}));
    EXPECT_EQ(get(named("x"), "right.Lobe", "updates"), "2");
}

TEST_F(Resume, ChangesNothingForAPluginThatRuns) {
    EXPECT_TRUE(must(runtime().resume("right")).plugins.empty());
    EXPECT_EQ(plugins(), (Trace{"left 1 loaded", "right 1 loaded"}));
}

TEST_F(Resume, RebuildsAnIndexThatMissedChanges) {
    spawnListener("a");
    spawnListener("b");
    crash();
    must(world().destroy(named("a")));
    must(world().destroy(named("b")));
    spawnListener("c");
    afterResuming();
    EXPECT_EQ(index("size"), "2");
}

#ifndef _WIN32  // There a mapped file cannot be deleted.
TEST_F(Resume, IsRefusedIfThePrivateCopyIsGoneAndAReloadStillWorks) {
    crash();
    fs::remove_all(temporaries());
    fs::create_directory(temporaries());
    EXPECT_TRUE(contains(outcome(runtime().resume("right")), "right cannot be resumed: "));
    EXPECT_EQ(plugins(), (Trace{"left 1 loaded", "right 1 suspended"}));
    must(runtime().reload({"right"}));
    step();
}
#endif

TEST_F(Resume, IsRepeatedByARecordingWithNoDifference) {
    const fs::path file = directory() / "run";
    spawnListener("a");
    must(world().record(file));
    step(2);
    crash();
    must(world().destroy(named("a")));
    must(x().send(Mail{1}));
    step();
    afterResuming();
    must(world().stopRecording());

    must(world().openRecording(file));
    EXPECT_TRUE(contains(outcome(world().replay()), "right crashed in update"));
    trace();
    EXPECT_FALSE(must(world().replay()).difference);
    EXPECT_EQ(trace("right mail"), Trace{"x: right mail 1"});
    EXPECT_EQ(get(named("x"), "right.Ear", "updates"), "4");
}

TEST_F(Resume, ARewindDoesNotRunTheCrashedCopyAgain) {
    must(world().keepHistory({.frames = 100, .interval = 50}));
    step(5);
    crash();
    must(world().rewind(3));
    EXPECT_EQ(get(named("x"), "right.Ear", "updates"), "3");
    EXPECT_EQ(plugins(), (Trace{"left 1 loaded", "right 1 suspended"}));
}

TEST_F(Resume, NorWhereAMappedPluginKeepsASecondRuntimeFromPlayingThoseFrames) {
    auto describe = [](Plugin& plugin) { plugin.stayMapped(); };
    must(runtime().link(makePlugin("engine", "1.0", describe)));
    must(world().keepHistory({.frames = 100, .interval = 50}));
    step(5);
    crash();
    must(world().rewind(3));
    EXPECT_EQ(get(named("x"), "right.Ear", "updates"), "3");
    EXPECT_EQ(plugins().back(), "right 2 suspended");
    EXPECT_EQ(runtime().plugins().back().fault.value_or(host::Fault()).callback, "update");
}

TEST_F(Resume, ARewindIntoTheSuspensionLeavesTheIndexRight) {
    spawnListener("a");
    must(world().keepHistory({.frames = 100, .interval = 50}));
    crash();
    step();
    must(world().destroy(named("a")));
    step(3);
    afterResuming();
    must(world().rewind(3));
    EXPECT_EQ(index("size"), "1");
}

struct Roster {
    int size = 0;
    bool throws = false;
    Transient<std::multiset<GraftActor>> actors;
};
GRAFT_TYPE(Roster, "engine.Roster", size, throws, actors);

struct Spark {
    Transient<int> cache;
};
GRAFT_TYPE(Spark, "engine.Spark", cache);

struct Badge {};
GRAFT_TYPE(Badge, "engine.Badge");

class ResumeLinked : public Stage {
protected:
    ResumeLinked() {
        auto describe = [](Plugin& plugin) {
            plugin.resource<Roster>();
            plugin.swarm<Spark>();
            plugin.component<Badge>();
            plugin.actor<Badge>("engine.Guard");
            plugin.system("engine.count", {}, count);
            plugin.onUnload([](World world) { world.log("onUnload"); });
            plugin.onLoad(enter);
        };
        must(runtime().link(makePlugin("engine", "1.0", describe)));
    }

    void suspend() {
        must(world().setResource("engine.Roster", "throws", true));
        EXPECT_FALSE(world().step(1));
    }

private:
    static void count(World world, const Tick& /*tick*/) {
        Roster& roster = *world.resource<Roster>();
        if (std::exchange(roster.throws, false)) {
            throw std::runtime_error("boom");
        }
        roster.size = static_cast<int>(roster.actors->size());
    }

    static void enter(World world) {
        world.log("onLoad");
        const auto actorsOf = [](Actor actor) -> auto& {
            return *actor.world().resource<Roster>()->actors;
        };
        world.onAdded<Badge>(
            [=](Actor actor, const Badge&) { actorsOf(actor).insert(actor.handle()); },
            Existing::include);
        world.onRemoved<Badge>(
            [=](Actor actor, const Badge&) { actorsOf(actor).erase(actor.handle()); });
    }
};

TEST_F(ResumeLinked, LeavesAndEntersWithNewTransientsAndKeepsTheEnginesView) {
    const World view = viewOf("engine");
    const GraftActor gone = spawn("engine.Guard");
    spawn("engine.Guard");
    suspend();
    must(world().destroy(gone));
    spawn("engine.Guard");
    trace();

    must(runtime().resume("engine"));
    EXPECT_EQ(trace("oad"), (Trace{"onUnload", "onLoad"}));
    step();
    EXPECT_EQ(view.resource<Roster>()->size, 2);
    EXPECT_EQ(plugins(), Trace{"engine 1 loaded"});
}

TEST_F(ResumeLinked, GivesTheRowsOfASwarmNewTransientsToo) {
    const auto sparks = viewOf("engine").swarm<Spark>();
    must(sparks.add({}));
    *sparks.rows().begin()->cache = 7;
    suspend();
    must(runtime().resume("engine"));
    EXPECT_EQ(*sparks.rows().begin()->cache, 0);
}

TEST_F(ResumeLinked, RightAfterTheFaultIsInTheRecording) {
    const fs::path file = directory() / "run";
    must(world().record(file));
    suspend();
    must(runtime().resume("engine"));
    spawn("engine.Guard");
    step();
    const std::uint64_t hash = world().hash();
    must(world().stopRecording());

    must(world().openRecording(file));
    EXPECT_FALSE(world().replay());
    EXPECT_FALSE(must(world().replay()).difference);
    EXPECT_EQ(world().hash(), hash);
}

TEST(ResumeLoadedInPlace, KeepsItsCodeAndEntersAnew) {
    Trace log;
    host::Runtime runtime(host::forShipping(
        {.log = [&](const host::LogEntry& entry) { log.emplace_back(entry.text); }}));
    must(runtime.load(utf8Of(fixture("tracer_v1"))));
    host::World& world = runtime.createWorld();
    const GraftActor x = must(world.spawn({"t.Single", "x"}));
    must(world.set(x, "t.A", "throwIn", "update"));
    EXPECT_FALSE(world.step(1));
    log.clear();
    must(runtime.resume("tracer"));
    EXPECT_EQ(log, (Trace{"onUnload v1", "onLoad v1", "x: A.onReloaded",
                          "resumed tracer 1.0.0 (generation 1)"}));
}

}  // namespace
}  // namespace graft::test
