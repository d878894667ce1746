#include "fixtures/backstage.hpp"
#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

using namespace tracer;

class Pools : public TracerStage {
protected:
    Pools() {
        must(typed().pool("shots").create({.archetype = "t.Single", .size = 1}, A{.number = 5}));
    }

    Actor acquire(std::string_view name) { return world().view().acquire("shots", {.name = name}); }
    std::uint32_t idle() { return world().view().pool("shots").idle(); }
};

TEST_F(Pools, AreFilledSilentlyAndAcquiringAndReleasingFollowTheUsualSteps) {
    step();
    EXPECT_EQ(trace(), Trace{});
    EXPECT_EQ(world().count(), 0U);

    const Actor x = typed().acquire("shots", {.name = "x"}, A{.number = 6});
    EXPECT_EQ(trace(), (Trace{"x: A.onAcquire 6", "x: A.awake", "x: added A", "x: created",
                              "x: A.start", "x: A.onActivate", "x: A.onEnable"}));
    must(x.destroy());
    EXPECT_EQ(trace(), (Trace{"x: destroyed", "x: removed A", "x: A.onDisable", "x: A.onDeactivate",
                              "x: A.onDestroy", "x: A.onRelease"}));
    EXPECT_EQ(idle(), 1U);
}

TEST_F(Pools, LeaveNothingOfTheLastLife) {
    const Actor old = typed(acquire("old").handle());
    must(old.set(A{.number = 99}));
    must(old.add<C>());
    must(old.subscribe<Ping>());
    must(old.setEnabled<A>(false));
    must(old.setLevelOfDetail(3));
    ASSERT_TRUE(old.sendAfter(0.1, Ping{}) && old.slots().add(Script{}));
    must(old.destroy());
    trace();

    const Actor next = acquire("next");
    EXPECT_FALSE(old.alive() || typed().find("old") || next == old);
    must(typed().emit(Ping{}));
    step();
    EXPECT_EQ(trace(),
              (Trace{"next: A.onAcquire 5", "next: A.awake", "next: added A", "next: created",
                     "next: A.start", "next: A.onActivate", "next: A.onEnable", "next: A.update"}));
}

TEST_F(Pools, BringBackADeclaredComponentThatWasRemoved) {
    const Actor old = acquire("old");
    must(old.remove<A>());
    must(old.destroy());
    EXPECT_EQ(get(acquire("next").handle(), "t.A", "number"), "5");
}

TEST_F(Pools, KeepTransientMembersAndHeapCapacity) {
    load({"puppet_v1"});
    Trace seen;
    backstage::state().onCall = [&](const backstage::Call& call) {
        if (call.component == 'S') {
            seen.push_back(std::string(call.hook) + " " + std::to_string(call.number));
        }
    };
    must(world().view().pool("p.Bullet").create({.size = 1}));
    for (int life = 0; life < 2; ++life) {
        must(world().view().acquire("p.Bullet").destroy());
    }
    backstage::state().onCall = nullptr;
    EXPECT_EQ(seen,
              (Trace{"lives 1", "size 0", "capacity 0", "lives 2", "size 0", "capacity 100"}));
}

TEST_F(Pools, AnEmptyFixedOneRefusesAndAGrowingOneGrows) {
    const Actor x = acquire("x");
    trace();
    const std::uint64_t hash = world().hash();
    EXPECT_FALSE(acquire("y"));
    EXPECT_EQ(outcome(typed().lastFailure()),
              "pool_empty: all 1 instances of the pool shots are in use");
    EXPECT_EQ(world().hash(), hash);

    during("x: A.update", [&] {
        must(x.destroy());
        EXPECT_FALSE(acquire("too early"));
    });
    step();
    EXPECT_TRUE(acquire("z"));

    const Pool pairs = typed().pool("t.Pair");
    must(pairs.create({.grows = true}));
    EXPECT_TRUE(typed().acquire("t.Pair") && typed().acquire("t.Pair"));
    EXPECT_EQ(pairs.size(), 2U);
}

TEST_F(Pools, TakeBackAnInstanceWhoseAwakeFails) {
    EXPECT_FALSE(typed().acquire("shots", {.name = "x"}, A{.refuseIn = "awake"}));
    EXPECT_EQ(trace(), (Trace{"x: A.onAcquire 0", "x: A.awake", "x: A.onRelease"}));
    EXPECT_EQ(idle(), 1U);
}

TEST_F(Pools, NameWhatIsWrongWithARequest) {
    EXPECT_EQ(outcome(typed().pool("shots").create({"t.Pair"})),
              "duplicate: there is a pool named shots already");
    EXPECT_EQ(typed().pool("t.Nothing").create({}).status(), GRAFT_ERROR_UNKNOWN_ARCHETYPE);
    EXPECT_EQ(typed().pool("t.Pair").create({.size = ~0U}).status(), GRAFT_ERROR_OVER_LIMIT);
    EXPECT_EQ(typed().pool("t.Pair").create({}, Root{}).status(), GRAFT_ERROR_EMBEDDED);
    EXPECT_FALSE(typed().acquire("shot"));
    EXPECT_EQ(outcome(typed().lastFailure()),
              "unknown_pool: there is no pool \"shot\" (did you mean shots?)");
    EXPECT_FALSE(typed().acquire("shots", {.archetype = "t.Pair"}));
    EXPECT_EQ(idle(), 1U);
}

TEST_F(Pools, OnceRemovedTheirActorsEndLikeAnyOther) {
    const Actor x = acquire("x");
    must(typed().pool("shots").remove());
    trace();
    must(x.destroy());
    EXPECT_EQ(trace().back(), "x: A.onDestroy");
    EXPECT_FALSE(acquire("y"));
}

TEST_F(Pools, SurviveAReloadAndAnUnloadWithTheirValues) {
    must(typed().pool("t.Pair").create({.size = 2}));
    const Actor x = acquire("x");
    trace();
    must(rebuild({"tracer_v2"}));
    EXPECT_EQ(trace(), (Trace{"onUnload v1", "onLoad v2", "x: A.onReloaded"}));
    must(x.destroy());
    EXPECT_EQ(trace().back(), "x: A.onRelease");

    must(runtime().unload("tracer"));
    EXPECT_FALSE(acquire("away"));
    must(runtime().load("tracer"));
    step();
    EXPECT_EQ(get(acquire("y").handle(), "t.A"),
              R"({"extra":0.5,"number":5,"refuseIn":"","throwIn":""})");
    EXPECT_EQ(world().view().pool("t.Pair").idle(), 2U);
}

}  // namespace
}  // namespace graft::test
