// Drawing on other threads while the game goes on.
#include "drawing.hpp"
#include "fixtures/flock.hpp"
#include "support/stage.hpp"

#include <thread>

namespace graft::test {
namespace {

class RenderThreads : public Stage {
protected:
    RenderThreads() { load({"flock_v1"}); }
};

TEST_F(RenderThreads, FollowTheGameThroughReloadsRewindsAndOpens) {
    constexpr std::uint64_t frames = 60;
    const host::RenderSelection birds{.type = "k.Wing",
                                      .numbers = {{"k.Wing", "beats"}, {"k.Feather", "state"}},
                                      .values = {{"k.Ear"}}};
    const auto draw = [](const host::RenderRow& row) { return drawnRow(row, 1); };
    host::RenderFeed feed({birds});
    // By serial. The game thread writes each before it publishes that frame.
    std::vector<Drawing> expected(frames + 1);

    const auto render = [&](const std::stop_token& stop, std::chrono::milliseconds pause) {
        host::RenderFrame drawn;
        Drawing drawing;
        for (bool isLast = false; !isLast; std::this_thread::sleep_for(pause)) {
            isLast = stop.stop_requested();
            const host::RenderFrame frame = feed.latestAfter(drawn, std::chrono::milliseconds(20));
            ASSERT_TRUE(redraw(drawing, frame.list(0).changesSince(drawn.list(0)), draw));
            ASSERT_EQ(drawing, expected[frame.serial()]);
            drawn = frame;
        }
        EXPECT_EQ(drawn.serial(), frames);
    };
    const std::jthread eager(render, std::chrono::milliseconds(0));
    const std::jthread slow(render, std::chrono::milliseconds(40));

    must(world().setResource("k.Rules", "lively", true));
    for (int i = 0; i < 150; ++i) {
        spawn("k.Bird");
    }
    const std::string save = must(world().saveBytes(host::SaveFormat::snapshot));
    must(world().keepHistory({.interval = 4}));
    for (std::uint64_t serial = 1; serial <= frames; ++serial) {
        step();
        if (serial == 15) {
            must(world().rewind(6));
        } else if (serial == 30) {
            must(rebuild({"flock_v2"}));
        } else if (serial == 45) {
            must(world().openBytes(save, "save"));
        }
        host::RenderFeed fresh({birds});
        must(fresh.publish(world()));
        expected[serial] = drawingOf(fresh.latest().list(0), draw);
        EXPECT_GT(expected[serial].size(), 50U);
        must(feed.publish(world()));
    }
    must(runtime().endWorld(world()));
    must(runtime().unload("flock"));
}

}  // namespace
}  // namespace graft::test
