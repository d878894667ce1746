// A call from a hook follows its table's plan where it can. Nothing may tell whether it does.
#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

#include <algorithm>

namespace graft::test {
namespace {

class BustleGame : public Stage {
public:
    BustleGame(int kinds, bool hampered) {
        load({"bustle"});
        const GraftActor driver = spawn("bustle.Driver", "driver");
        set(driver, "bustle.Driver", "kindCount", std::to_string(kinds));
        set(driver, "bustle.Driver", "hampers", hampered ? "true" : "false");
    }

    void addBystanders(int count) {
        for (int i = 0; i < count; ++i) {
            spawn("bustle.Plain");
        }
    }

    Trace frame() {
        step();
        return trace();
    }

private:
    void TestBody() override {}
};

std::ptrdiff_t linesWith(const Trace& lines, std::string_view part) {
    return std::ranges::count_if(
        lines, [&](const std::string& line) { return line.find(part) != std::string::npos; });
}

TEST(Plans, GiveTheSameResultsHooksAndValuesAsTheStepsForAnyActor) {
    Trace all;
    for (int kinds = 1; kinds <= 4; ++kinds) {
        BustleGame planned(kinds, false);
        BustleGame hampered(kinds, true);
        for (int frame = 0; frame < (isShortRun ? 100 : 400); ++frame) {
            const Trace heard = planned.frame();
            ASSERT_EQ(heard, hampered.frame()) << kinds << " kinds, frame " << frame;
            all.insert(all.end(), heard.begin(), heard.end());
        }
    }
    for (const char* part : {"onActivate", "onDisable", ": byte", ": aligned", ": text",
                             "small was", "wide was", "loose 4", "spare 5"}) {
        EXPECT_GT(linesWith(all, part), 0) << part;
    }
    EXPECT_EQ(linesWith(all, "misaligned"), 0);
}

TEST(Plans, GiveTheSameInAWorldSoLargeThatTheQueuesPrefetch) {
    BustleGame planned(4, false);
    BustleGame hampered(4, true);
    planned.addBystanders(33'000);
    hampered.addBystanders(33'000);
    for (int frame = 0; frame < 200; ++frame) {
        ASSERT_EQ(planned.frame(), hampered.frame()) << "frame " << frame;
    }
}

using PlannedCalls = TracerStage;

TEST_F(PlannedCalls, KeepEachPayloadOfAFrameAsTheArenaGrows) {
    load({"bustle"});
    const GraftActor flood = spawn("bustle.Flood");
    set(flood, "bustle.Flood", "count", "3000");
    step();
    EXPECT_EQ(get(flood, "bustle.Flood", "inOrder"), "3000");
    EXPECT_EQ(get(flood, "bustle.Flood", "bytes"), "3000");
}

TEST_F(PlannedCalls, LetAnObserverCancelItselfAndTheNextOne) {
    const Actor x = typed(given("t.Single", "x"));
    std::array<Subscription, 3> subscriptions;
    int number = 0;
    for (Subscription& subscription : subscriptions) {
        subscription =
            typed().onChanged<tracer::A>([line = "observer " + std::to_string(number++)](
                                             Actor actor, const tracer::A&, const tracer::A&) {
                actor.log(line);
                actor.log(line + " ends");
            });
    }
    during("x: observer 0", [&] {
        subscriptions[0].cancel();
        subscriptions[1].cancel();
    });
    must(x.set(tracer::A{.number = 1}));
    must(x.set(tracer::A{.number = 2}));
    EXPECT_EQ(trace("observer"),
              (Trace{"x: observer 0", "x: observer 0 ends", "x: observer 2", "x: observer 2 ends",
                     "x: observer 2", "x: observer 2 ends"}));
}

}  // namespace
}  // namespace graft::test
