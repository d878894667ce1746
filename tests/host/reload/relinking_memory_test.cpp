// What a reload allocates shows which plugins it reads. An allocation that fails must leave nothing
// behind for the next link.
#include "support/counted_heap.hpp"
#include "support/sketches.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

/// The plugin `a` is edited. `b` uses its type, and `z` has nothing to do with either.
class GameWithBystander : public Stage {
public:
    explicit GameWithBystander(int size) : Stage({.faults = {.guard = false}, .probeLimit = 0}) {
        write("marker a.C 1 tunable");
        installSketch(directory(), "b", 1, "needs a; archetype b.A a.C");
        installSketch(directory(), "z", 1, "many " + std::to_string(size));
        must(runtime().loadDirectories({directory()}));
        actor_ = spawn("b.A");
        for (int i = 0; i < size; ++i) {
            spawn("z.A" + std::to_string(i));
        }
    }

    void write(const std::string& script) { installSketch(directory(), "a", 1, script); }
    host::Report reload() { return runtime().reload({"a"}); }

    std::size_t allocationsOfEdit(const std::string& script) {
        write(script);
        const std::size_t before = allocationsSoFar();
        must(reload());
        return allocationsSoFar() - before;
    }

    /// The value of the first actor, and that of a new one.
    Trace values() {
        must(runtime().resume("a"));
        return {get(actor_, "a.C", "x"), get(spawn("b.A"), "a.C", "x")};
    }

private:
    void TestBody() override {}

    GraftActor actor_ = 0;
};

TEST(RelinkingMemory, DoesNotGrowWithTheTypesAndTablesOfAnotherPlugin) {
    const auto allocationsBeside = [](int size) {
        GameWithBystander game(size);
        game.allocationsOfEdit("marker a.C 1 tunable");
        return game.allocationsOfEdit("marker a.C 2 tunable");
    };
    const std::size_t few = allocationsBeside(3);
    // The slack is for the few lists that have a bit or an entry for each type.
    EXPECT_LE(allocationsBeside(300), few + 20);
}

TEST(RelinkingMemory, ThatRunsOutAtAnyPointLeavesNothingForTheNextLink) {
    const std::string before = "marker a.C 1 tunable";
    const std::string after = "marker a.C 2 tunable; archetype a.A a.C; service a.V; system a.S";
    GameWithBystander game(3);
    game.allocationsOfEdit(after);
    game.allocationsOfEdit(before);
    std::size_t turn = game.allocationsOfEdit(after);
    std::size_t refused = 0;
    // Backwards, and only down to the staging: the fixture cannot do without its own allocations.
    for (bool isStaged = true; isStaged && !HasFailure(); --turn) {
        SCOPED_TRACE(turn);
        game.allocationsOfEdit(before);
        EXPECT_EQ(game.values(), (Trace{"1", "1"}));
        game.write(after);
        const host::Report report = [&] {
            const FailingAllocation failing(turn);
            return game.reload();
        }();
        const bool isApplied = report.outcome == host::Report::Outcome::applied;
        EXPECT_EQ(game.values(), Trace(2, isApplied ? "2" : "1"));
        refused += isApplied ? 0 : 1;
        isStaged = report.steps.size() > 1;
        game.write("marker a.C 1 wide");
        EXPECT_TRUE(contains(outcome(game.reload()), "different layouts of a.C"));
    }
    EXPECT_GT(refused, 50U);
}

}  // namespace
}  // namespace graft::test
