#include "fixtures/tools.hpp"
#include "support/stage.hpp"

#include <algorithm>

namespace graft::test {
namespace {

using namespace tools;

class Swarms : public Stage {
protected:
    Swarms() { load({"tools_v1"}); }

    Swarm<Spark> sparks() const { return viewOf("tools").swarm<Spark>(); }
    Swarm<Dust> dust() const { return viewOf("tools").swarm<Dust>(); }
};

TEST_F(Swarms, UpdateOneRowAtATimeOrAllInOneCallEachInItsGroup) {
    for (int i = 0; i < 2000; ++i) {
        must(dust().add({static_cast<float>(i)}));
    }
    must(sparks().add({1, "a"}));
    must(sparks().add({3, "b"}));
    must(sparks().add({2, "c"}));
    step(3);
    EXPECT_EQ(trace(), (Trace{"spark a", "spark b", "spark c", "dust 2000", "spark c", "spark b",
                              "dust 2000", "spark b", "dust 2000"}));
    EXPECT_EQ(dust().rows()[1999].height, 1999.75F);
    EXPECT_EQ(sparks().rows().size(), 0U);
    EXPECT_EQ(world().count(), 0U);
}

TEST_F(Swarms, InACallbackChangeAtTheNextFlushAndNoRowMovesMeanwhile) {
    must(sparks().add({9, "a"}));
    must(sparks().add({9, "b"}));
    during("spark a", [&] {
        const Spark* first = sparks().rows().begin();
        for (int i = 0; i < 100; ++i) {
            ASSERT_EQ(outcome(sparks().add(*first)), "queued");
        }
        must(sparks().remove(1));
        must(sparks().remove(1));
        EXPECT_EQ(sparks().rows().begin(), first);
        EXPECT_EQ(sparks().rows().size(), 2U);
    });
    step();
    EXPECT_EQ(trace(), (Trace{"spark a", "spark b"}));
    step();
    EXPECT_EQ(trace(), Trace(101, "spark a"));
}

TEST_F(Swarms, CanBeClearedAndRefuseARowThatIsNotThere) {
    must(sparks().add({9, "a"}));
    EXPECT_EQ(outcome(sparks().remove(1)),
              "invalid_argument: the swarm x.Spark has no row 1; its size is 1");
    EXPECT_EQ(outcome(viewOf("tools").swarm<Sail>().add({})),
              "unknown_type: x.Sail is not a swarm");
    during("spark a", [&] {
        must(sparks().add({9, "dropped"}));
        must(sparks().clear());
        must(sparks().add({9, "kept"}));
    });
    step(2);
    EXPECT_EQ(trace("spark "), (Trace{"spark a", "spark kept"}));
}

TEST_F(Swarms, RunWhilePausedOnlyIfMarked) {
    must(sparks().add({9, "a"}));
    must(dust().add({}));
    must(world().view().clock().setPaused(true));
    step();
    EXPECT_EQ(trace(), Trace{"dust 1"});
}

TEST_F(Swarms, SurviveAReloadAndAnUnloadWithTheRowsThatWait) {
    must(sparks().add({2, "a label that is too long to be stored in place"}));
    spawn("x.Boat");
    must(viewOf("tools").each([&](Actor, Sail&) { must(sparks().add({1, "waiting"})); }));
    must(rebuild({"tools_v2"}));
    const std::uint64_t hash = world().hash();
    must(runtime().unload("tools"));
    EXPECT_EQ(world().hash(), hash);
    step();
    must(runtime().load("tools"));
    step(3);
    EXPECT_EQ(trace(),
              (Trace{"spark a label that is too long to be stored in place", "spark waiting",
                     "spark a label that is too long to be stored in place"}));
}

TEST_F(Swarms, ARowThatWaitsKeepsItsParkedFieldsWhenItJoins) {
    spawn("x.Boat");
    must(viewOf("tools").each([&](Actor, Sail&) { must(sparks().add({9, "waiting"})); }));
    must(rebuild({"tools_v2"}));
    must(rebuild({"tools_v1"}));
    ASSERT_EQ(sparks().rows().size(), 0U);
    step();
    ASSERT_EQ(sparks().rows().size(), 1U);
    EXPECT_EQ(std::ranges::count(must(world().parked()), host::Parked{"x.Spark", "extra", 1}), 1);
}

TEST_F(Swarms, RefuseAReloadThatWouldLoseAValue) {
    must(sparks().add({1.5F, "a"}));
    const std::uint64_t hash = world().hash();
    EXPECT_TRUE(
        contains(outcome(rebuild({"tools_v3"})), "data_loss: the swarm: x.Spark.life: 1.5"));
    EXPECT_EQ(world().hash(), hash);
}

}  // namespace
}  // namespace graft::test
