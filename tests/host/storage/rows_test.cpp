#include "support/herd_stage.hpp"

namespace graft::test {
namespace {

using Rows = HerdStage;

TEST_F(Rows, AreUsedAgainFromTheLowestUpInWhateverOrderTheyWereFreed) {
    const std::vector<Actor> actors = breed(6000);
    const auto placeOf = [&](std::size_t id) { return actors[id].get<herd::Brand>(); };
    const std::vector<herd::Brand*> places{placeOf(3), placeOf(70), placeOf(5000)};
    for (const std::size_t id : {70U, 5000U, 3U}) {
        must(actors[id].destroy());
    }
    for (const herd::Brand* place : places) {
        EXPECT_EQ(typed().spawn("herd.Cow").get<herd::Brand>(), place);
    }
}

TEST_F(Rows, OfAnAttachedComponentAreFoundBeyondSixteenBits) {
    constexpr int count = 66'000;
    std::vector<Actor> goats(count);
    for (Actor& goat : goats) {
        goat = typed().spawn("herd.Goat");
    }
    // The first actor gets the last row, so its neighbours' low rows share a page with a high one.
    for (int id = 1; id <= count; ++id) {
        must(goats[static_cast<std::size_t>(id % count)].add(herd::Brand{id % count}));
    }
    for (std::size_t id = 0; id < goats.size(); ++id) {
        ASSERT_EQ(goats[id].get<herd::Brand>()->id, id);
    }
    must(goats[0].remove<herd::Brand>());
    must(goats[0].add(herd::Bell{}));
    EXPECT_FALSE(goats[0].has<herd::Brand>());
}

TEST_F(Rows, GoToTheArchetypeThatIsNamedEvenIfAnotherLooksAlike) {
    for (int twice = 0; twice < 2; ++twice) {
        EXPECT_EQ(
            typed().spawn("herd.LongA-and-then-some-more-words-that-go-on").get<herd::Brand>()->id,
            1);
        EXPECT_EQ(
            typed().spawn("herd.LongB-and-then-some-more-words-that-go-on").get<herd::Brand>()->id,
            2);
        EXPECT_FALSE(typed().spawn("herd.LongC-and-then-some-more-words-that-go-on").alive());
    }
}

}  // namespace
}  // namespace graft::test
