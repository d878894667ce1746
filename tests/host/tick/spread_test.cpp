#include "support/stage.hpp"

#include <graft/graft.hpp>

#include <algorithm>
#include <array>
#include <map>

namespace spread {

struct Thinker {
    float seconds = 0;
    std::uint64_t latest = 0;

    void update(graft::Actor /*self*/, const graft::Tick& tick) {
        seconds += tick.dt;
        latest = tick.frame;
    }
};
GRAFT_TYPE(Thinker, "s.Thinker");

}  // namespace spread

namespace graft::test {
namespace {

using Spread = Stage;
using spread::Thinker;

TEST_F(Spread, ActorsTakeTurnsAndEachGetsAllItsTime) {
    static auto describe = [](Plugin& plugin) {
        plugin.archetype<Thinker>("s.Mind");
        plugin.component<Thinker>().every(4).spread();
    };
    must(runtime().link(makePlugin("s", "1.0", describe)));
    for (int index = 0; index < 400; ++index) {
        must(viewOf("s").spawn("s.Mind").setLevelOfDetail(index < 200 ? 0 : 1));
        viewOf("s").spawn({});  // So that the others have every second index.
    }
    for (int frame = 0; frame < 16; ++frame) {
        must(world().step(0.25));
    }
    std::array<std::map<std::uint64_t, int>, 2> turns;
    viewOf("s").each([&](Actor actor, const Thinker& thinker) {
        ++turns.at(actor.levelOfDetail())[thinker.latest];
        EXPECT_EQ(thinker.seconds, 0.25F * static_cast<float>(thinker.latest));
    });
    for (const std::size_t level : {0U, 1U}) {
        ASSERT_EQ(turns.at(level).size(), 4U << level);
        for (const auto& [frame, count] : turns.at(level)) {
            EXPECT_NEAR(count, 50 >> level, 5) << frame;
        }
    }
}

}  // namespace
}  // namespace graft::test
