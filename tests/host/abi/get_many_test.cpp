#include "support/herd_stage.hpp"

#include <algorithm>

namespace graft::test {
namespace {

class GetMany : public HerdStage {
protected:
    herd::Brand stray;
};

TEST_F(GetMany, GivesWhatGetGivesForEachKindOfHandle) {
    const std::vector<Actor> cows = breed(700);
    const std::vector<Actor> leaders = breed(2, "herd.Leader");
    const Actor branded = typed().spawn("herd.Goat", herd::Brand{9});
    must(cows[300].destroy());
    must(cows[301].destroy());
    const Actor successor = typed().spawn("herd.Cow");
    must(cows[10].remove<herd::Brand>());
    std::vector<ActorRef> actors(cows.begin(), cows.end());
    for (const Actor other :
         {leaders[0], cows[1], leaders[1], branded, typed().spawn("herd.Goat"), successor, Actor(),
          cows[2], actor("herd", cows[3].handle() + 0xffffff), cows[3]}) {
        actors.emplace_back(other);
    }

    std::vector<const herd::Brand*> values(actors.size(), &stray);
    must(typed().getMany(actors.data(), actors.size(), values.data()));
    for (std::size_t i = 0; i < actors.size(); ++i) {
        ASSERT_EQ(values[i], actors[i].in(typed()).get<herd::Brand>()) << i;
    }
    EXPECT_EQ(std::ranges::count(values, nullptr), 6);
}

TEST_F(GetMany, RefusesNullArraysUnlessTheyAreEmpty) {
    const ActorRef cow = breed(1).front();
    herd::Brand* value = nullptr;
    EXPECT_EQ(outcome(typed().getMany<herd::Brand>(nullptr, 1, &value)),
              "invalid_argument: the argument actors is null");
    EXPECT_EQ(outcome(typed().getMany<herd::Brand>(&cow, 1, nullptr)),
              "invalid_argument: the argument values is null");
    EXPECT_EQ(outcome(typed().getMany<herd::Brand>(nullptr, 0, nullptr)), "ok");
}

TEST_F(GetMany, GivesOnlyNullsIfTheTypeIsNotTheCallersOrThereIsNoWorld) {
    load({"plain_c"});
    const ActorRef cow = breed(1).front();
    for (const World world : {viewOf("plain_c"), World(nullptr)}) {
        herd::Brand* value = &stray;
        EXPECT_FALSE(world.getMany(&cow, 1, &value));
        EXPECT_EQ(value, nullptr);
    }
}

}  // namespace
}  // namespace graft::test
