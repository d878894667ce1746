// Each allocation of publishing a frame is made to fail in its turn.
#include "drawing.hpp"
#include "support/counted_heap.hpp"
#include "support/herd_stage.hpp"

namespace graft::test {
namespace {

using StarvedFeed = HerdStage;

TEST_F(StarvedFeed, PublishesNothingAndItsNextFrameIsWhole) {
    const host::RenderSelection leaders{
        .type = "herd.Brand", .numbers = {{"herd.Brand", "id"}}, .values = {{"herd.Bell", "note"}}};
    const auto draw = [](const host::RenderRow& row) { return drawnRow(row, 1); };
    host::RenderFeed feed({leaders, leaders});
    std::vector<Actor> herd = breed(3, "herd.Leader");
    std::size_t turn = 1;
    for (;; ++turn) {
        must(feed.publish(world()));
        const host::RenderFrame before = feed.latest();
        const Drawing drawn = drawingOf(before.list(0), draw);
        must(herd[turn % 3].destroy());
        herd[turn % 3] = breed(1, "herd.Leader")[0];
        herd[0].get<herd::Bell>()->note = "too long to be kept in place " + std::to_string(turn);
        step();
        host::Status status;
        {
            const FailingAllocation failing(turn);
            status = feed.publish(world());
            if (!FailingAllocation::hasFailed()) {
                break;
            }
        }
        ASSERT_TRUE(contains(outcome(status), "out_of_memory"));
        ASSERT_EQ(feed.latest().serial(), before.serial());
        step();
        host::RenderFeed fresh({leaders});
        must(fresh.publish(world()));
        must(feed.publish(world()));
        for (const std::size_t list : {0U, 1U}) {
            ASSERT_EQ(drawingOf(feed.latest().list(list), draw),
                      drawingOf(fresh.latest().list(0), draw));
        }
        ASSERT_EQ(drawingOf(before.list(0), draw), drawn);
    }
    EXPECT_GT(turn, 20U);
    EXPECT_FALSE(world().hasFaulted());
}

}  // namespace
}  // namespace graft::test
