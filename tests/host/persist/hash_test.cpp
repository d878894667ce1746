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
