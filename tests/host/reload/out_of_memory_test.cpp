// Each allocation of a reload is made to fail in its turn: the host's, and the plugins' own.
#include "support/counted_heap.hpp"
#include "support/sabotage_stage.hpp"

#include <set>

namespace graft::test {
namespace {

/// Without the guard, whose backtrace for each exception would make this take minutes.
class Starved : public SabotageStage {
public:
    explicit Starved(double probeLimit = 0)
        : SabotageStage({.faults = {.guard = false}, .probeLimit = probeLimit}) {
        build("");
    }

    host::Report reloadFailingAt(std::size_t turn, bool& failed) {
        return harmlessly([&] {
            const FailingAllocation failing(turn);
            host::Report report = runtime().reload();
            failed = FailingAllocation::hasFailed();
            return report;
        });
    }

    void expectUpgradedOnceAwake() {
        must(runtime().resume("saboteur"));
        expectUpgraded();
    }

private:
    void TestBody() override {}
};

TEST(OutOfMemory, AtAnyPointOfAReloadLeavesTheOldBuildOrTheNew) {
    std::set<std::string> refusedIn;
    std::size_t applied = 0;
    auto game = std::make_unique<Starved>();
    bool failed = true;
    for (std::size_t turn = 1; failed && !HasFailure(); ++turn) {
        SCOPED_TRACE(turn);
        const host::Report report = game->reloadFailingAt(turn, failed);
        if (report.outcome == host::Report::Outcome::applied) {
            game->expectUpgradedOnceAwake();
            // First, so that the next Runtime's load unmaps what this one leaves, and not its
            // reload.
            game.reset();
            game = std::make_unique<Starved>();
            ++applied;
        } else {
            EXPECT_FALSE(report);
            refusedIn.insert(report.steps.empty() ? "intake" : report.steps.back().name);
        }
    }
    EXPECT_EQ(refusedIn, (std::set<std::string>{"intake", "stage", "plan", "migrate"}));
    EXPECT_GT(applied, 1U) << "none failed after the commit";
}

TEST(OutOfMemory, WhileProbingLeavesTheOldBuild) {
    Starved game(60);
    bool failed = true;
    std::size_t turn = 1;
    while (!HasFailure() && game.reloadFailingAt(turn, failed).steps.empty()) {
        ++turn;
    }
    EXPECT_TRUE(failed);
    EXPECT_GT(turn, 20U);
}

}  // namespace
}  // namespace graft::test
