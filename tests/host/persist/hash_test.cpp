#include "fixtures/tools.hpp"
#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

#include <set>

namespace graft::test {
namespace {

using Hash = TracerStage;

TEST_F(Hash, ChangesWithEachKindOfState) {
    GraftActor x = 0;
    const std::vector<std::function<void()>> changes{
        [&] { x = spawn("t.Pair", "x"); },
        [&] { set(x, "t.A", "number", "1"); },
        [&] { set(x, "t.A", "refuseIn", R"("nothing")"); },
        [&] { must(world().add(x, "t.C")); },
        [&] { must(world().remove(x, "t.B")); },
        [&] { must(world().setEnabled(x, "t.A", false)); },
        [&] { must(ping(x, 1)); },
        [&] { must(typed(x).subscribe<tracer::Ping>()); },
        [&] { typed(x).sendAfter(1, tracer::Ping{}); },
        [&] { typed(x).slots().add(tracer::Script{}); },
        [&] { must(typed(x).setLevelOfDetail(1)); },
        [&] { must(typed().pool("t.Pair").create({.size = 1})); },
        [&] {
            must(typed().producers().touch({{typed(x)}, {typed().acquire("t.Pair")}}));
        },
        [&] { must(typed().producers().deliver(Queue::contacts)); },
        [&] { must(typed().producers().passMarker(typed(x), "walk", "step")); },
        [&] { must(typed().producers().endPreview()); },
        [&] { must(typed().clock().setTimeScale(2)); },
        [&] { must(typed().clock().setFixedStep(1)); },
        [&] { must(typed().clock().setStartPolicy(Start::nextFrame)); },
        [&] { must(typed().clock().setPaused(true)); },
        [&] { typed().random().bits(); },
        [&] { load({"tools_v1"}); },
        [&] { must(world().setResource("x.Weather", "wind", 2)); },
        [&] { must(viewOf("tools").swarm<tools::Dust>().add({})); },
        [&] { must(world().setActive(x, false)); },
        [&] { must(world().setPresented("cellar", false)); },
        [&] { step(); },
        [&] { step(); },
    };
    std::set<std::uint64_t> seen{world().hash()};
    for (const std::function<void()>& change : changes) {
        change();
        ASSERT_TRUE(seen.insert(world().hash()).second) << "change " << seen.size();
    }
}

TEST_F(Hash, IsEqualForWorldsThatHadTheSameInputs) {
    host::World& twin = runtime().createWorld();
    for (host::World* each : {&world(), &twin}) {
        must(each->spawn({"t.Pair", "p"}));
        must(each->step(1));
    }
    EXPECT_EQ(twin.hash(), world().hash());
}

}  // namespace
}  // namespace graft::test
