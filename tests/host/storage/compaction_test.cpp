#include "support/herd_stage.hpp"

#include <algorithm>
#include <set>

namespace graft::test {
namespace {

using herd::Brand;
using herd::Grazing;

class Compaction : public HerdStage {
protected:
    static constexpr int count = 3000;
    static constexpr int framesToSettle = 64;

    /// Those with an odd id are switched off.
    std::vector<Actor> halfAsleep(std::string_view archetype = "herd.Cow") const {
        std::vector<Actor> actors = breed(count, archetype);
        for (std::size_t id = 1; id < actors.size(); id += 2) {
            must(actors[id].setActive(false));
        }
        return actors;
    }

    /// How many stretches of neighbours in memory the running actors make.
    std::size_t stretches() const {
        std::size_t found = 0;
        const Grazing* next = nullptr;
        must(typed().each([&](Actor, const Grazing& grazing) {
            found += &grazing != next ? 1 : 0;
            next = &grazing + 1;
        }));
        return found;
    }

    std::vector<int> idsInOrder() const {
        std::vector<int> ids;
        must(typed().each([&](Actor, const Brand& brand) { ids.push_back(brand.id); }));
        return ids;
    }
};

TEST_F(Compaction, BringsRunningActorsTogetherAndKeepsAllThatEachHas) {
    const std::vector<Actor> actors = halfAsleep();
    must(actors[2998].add(herd::Bell{"last"}));
    must(actors[2996].remove<Grazing>());
    must(actors[2994].setEnabled<Grazing>(false));
    EXPECT_GT(stretches(), 1400U);
    step(framesToSettle);
    EXPECT_LT(stretches(), 10U);

    for (const Actor actor : actors) {
        must(actor.setActive(true));
    }
    step();
    for (std::size_t id = 0; id < 2994; ++id) {
        ASSERT_EQ(actors[id].get<Brand>()->id, id);
        ASSERT_EQ(actors[id].get<Grazing>()->ticks, id % 2 == 0 ? framesToSettle + 1 : 1) << id;
    }
    EXPECT_EQ(actors[2998].get<herd::Bell>()->note, "last");
    EXPECT_FALSE(actors[2996].has<Grazing>());
    EXPECT_EQ(actors[2994].get<Grazing>()->ticks, 0);
    EXPECT_EQ(trace(), Trace{});
}

TEST_F(Compaction, ClosesTheHolesOfDestroyedActorsWhoseRowsAreThenUsedAgain) {
    const std::vector<Actor> actors = breed(count);
    for (std::size_t id = 1; id < actors.size(); id += 2) {
        must(actors[id].destroy());
    }
    step(framesToSettle);
    EXPECT_LT(stretches(), 10U);
    const std::vector<Actor> calves = breed(count);
    step();
    for (std::size_t id = 0; id < actors.size(); ++id) {
        ASSERT_EQ(calves[id].get<Grazing>()->ticks, 1);
        ASSERT_EQ(actors[id].alive() ? actors[id].get<Brand>()->id : -1,
                  id % 2 == 0 ? static_cast<int>(id) : -1);
    }
}

TEST_F(Compaction, TakesAlongTheTimeThatASlowActorIsOwed) {
    const std::vector<Actor> actors = halfAsleep();
    const Actor slow = actors[2998];
    must(slow.setLevelOfDetail(5));
    const Grazing* const before = slow.get<Grazing>();
    step(framesToSettle);
    EXPECT_NE(slow.get<Grazing>(), before);
    EXPECT_EQ(slow.get<Grazing>()->ticks, 2);
    EXPECT_EQ(slow.get<Grazing>()->seconds, actors[0].get<Grazing>()->seconds);
    EXPECT_EQ(idsInOrder().size(), count / 2U);
}

TEST_F(Compaction, TakesAlongParkedFields) {
    std::vector<GraftActor> handles;
    std::ranges::transform(halfAsleep(), std::back_inserter(handles), &Actor::handle);
    const std::vector<int> before = idsInOrder();
    must(rebuild({"herd_v3"}));
    step(framesToSettle);
    must(rebuild({"herd_v1"}));
    EXPECT_NE(idsInOrder(), before);
    for (std::size_t id = 0; id < handles.size(); ++id) {
        ASSERT_EQ(actor("herd", handles[id]).get<Brand>()->weight, static_cast<float>(id) / 2);
    }
}

TEST_F(Compaction, LeavesIdleInstancesOfAPoolToIt) {
    const Pool pool = typed().pool("herd.Cow");
    must(pool.create({.size = 300}));
    const std::vector<Actor> actors = halfAsleep();
    const std::vector<int> before = idsInOrder();
    step(framesToSettle);
    EXPECT_NE(idsInOrder(), before);
    for (int id = count; id < count + 300; ++id) {
        ASSERT_TRUE(typed().acquire("herd.Cow", Brand{id}).alive());
    }
    const std::vector<int> ids = idsInOrder();
    EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), count / 2U + 300);
    for (std::size_t id = 0; id < actors.size(); ++id) {
        ASSERT_EQ(actors[id].get<Brand>()->id, id);
    }
}

TEST_F(Compaction, MovesNothingThatIsNotPlain) {
    halfAsleep("herd.Leader");
    const std::vector<int> before = idsInOrder();
    step(framesToSettle);
    EXPECT_EQ(idsInOrder(), before);
}

TEST_F(Compaction, GoesOnAlikeAfterARestoreOrARewindHalfway) {
    halfAsleep();
    must(world().keepHistory({.frames = 100, .interval = 5}));
    step(11);
    const std::vector<int> halfway = idsInOrder();
    const std::string snapshot = must(world().saveBytes(host::SaveFormat::snapshot));
    step(framesToSettle);
    const std::vector<int> settled = idsInOrder();
    EXPECT_NE(settled, halfway);

    must(world().rewind(framesToSettle));
    EXPECT_EQ(idsInOrder(), halfway);
    must(world().replay());
    EXPECT_EQ(idsInOrder(), settled);

    must(world().openBytes(snapshot, "halfway"));
    step(framesToSettle);
    EXPECT_EQ(idsInOrder(), settled);
}

TEST_F(Compaction, DoesNotDependOnEmptyTilesThatASaveLeavesOut) {
    const std::vector<Actor> actors = breed(681);
    must(actors[680].destroy());
    for (std::size_t id = 168; id < 680; ++id) {
        must(id < 424 ? actors[id].destroy() : actors[id].setEnabled<Brand>(false));
    }
    const std::string start = must(world().saveBytes(host::SaveFormat::snapshot));
    step(20);
    EXPECT_LT(stretches(), 10U);
    const std::string unbroken = must(world().saveBytes(host::SaveFormat::json));
    must(world().openBytes(start, "start"));
    step(20);
    EXPECT_TRUE(must(world().saveBytes(host::SaveFormat::json)) == unbroken);
}

}  // namespace
}  // namespace graft::test
