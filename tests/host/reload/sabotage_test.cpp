// Each call into the new build before the commit is made to fail in its turn.
#include "support/sabotage_stage.hpp"

#include <set>

namespace graft::test {
namespace {

struct Sabotage {
    const char* place;
    const char* how;
    /// Those in which it must have struck.
    std::set<std::string> steps;
};

std::ostream& operator<<(std::ostream& out, const Sabotage& sabotage) {
    return out << sabotage.place << '_' << sabotage.how;
}

/// Without a probe, which would take the first blows.
class EachCallOfTheNewBuild : public SabotageStage, public testing::WithParamInterface<Sabotage> {
protected:
    EachCallOfTheNewBuild() : SabotageStage({.probeLimit = 0}) {}
};

TEST_P(EachCallOfTheNewBuild, CanFailAndChangeNothing) {
    std::set<std::string> steps;
    for (int turn = 1; !HasFailure(); ++turn) {
        build(std::string(GetParam().place) + " " + GetParam().how + " " + std::to_string(turn));
        const host::Report report = harmlessly([&] { return runtime().reload(); });
        if (report) {
            break;
        }
        EXPECT_TRUE(contains(outcome(report), "strike.hpp:"));
        steps.insert(report.steps.back().name);
    }
    EXPECT_EQ(steps, GetParam().steps);
    // The build that got in still has its strike ahead of it.
    build("");
    must(runtime().reload({}, host::Force::yes));
    EXPECT_EQ(plugins(), Trace{"saboteur 3 loaded"});
}

const std::set<std::string> allThree{"stage", "plan", "migrate"};

INSTANTIATE_TEST_SUITE_P(Failures, EachCallOfTheNewBuild,
                         testing::Values(Sabotage{"description", "throw", {"stage"}},
                                         Sabotage{"description", "access", {"stage"}},
                                         Sabotage{"constructor", "throw", allThree},
                                         Sabotage{"constructor", "access", allThree},
                                         Sabotage{"destructor", "access", allThree},
                                         Sabotage{"encode", "throw", allThree},
                                         Sabotage{"encode", "abort", allThree},
                                         Sabotage{"decode", "throw", {"migrate"}},
                                         Sabotage{"decode", "access", {"migrate"}},
                                         Sabotage{"migrate", "throw", {"migrate"}},
                                         Sabotage{"migrate", "divide", {"migrate"}}));

using Sabotaged = SabotageStage;

TEST_F(Sabotaged, InTheLastValueOfTheLastWorldStillLeavesAllAsItWas) {
    EXPECT_TRUE(contains(refusalOf("migrate throw 7"), "migrate of saboteur.Cargo failed: boom"));
    expectGoodBuildToLoad();
}

}  // namespace
}  // namespace graft::test
