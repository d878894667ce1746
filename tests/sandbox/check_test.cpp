#include "support/checks.hpp"
#include "support/process.hpp"

#include <graft/host/json.hpp>

namespace graft::test {
namespace {

std::string checked(const fs::path& before, const fs::path& after) {
    return outcomeOf({"check", before, after});
}

std::string checkedFixtures(const char* before, const char* after) {
    return checked(fixture(before), fixture(after));
}

TEST(Check, PrintsThePlanOfASafeReloadAndRunsNoCallback) {
    EXPECT_EQ(checkedFixtures("evolving_v1", "evolving_v4"), R"(exit 0
would reload evolving 1.0.0
e.Stats migrated (hp added, hitPoints parked)
e.Knight gains e.Cape, parks e.Shield
no refusal is foreseen
)");
    const std::string tracers = checkedFixtures("tracer_v1", "tracer_v2");
    EXPECT_TRUE(tracers.starts_with("exit 0\n")) << tracers;
    EXPECT_FALSE(contains(tracers, "onLoad"));
}

TEST(Check, PlansWhatTheReloadThenReports) {
    for (const auto& [before, after] : {std::pair("kinds_v1", "kinds_v2"),
                                        {"evolving_v1", "evolving_v2"},
                                        {"evolving_v1", "evolving_v3"},
                                        {"versioned_v1", "versioned_v2"}}) {
        const Scratch plugins;
        install(before, plugins.path());
        Process game(sandbox({"run", plugins.path(), "--console", "--no-watch"}));
        game.ask("step");
        install(after, plugins.path());
        const host::Value report = *must(host::parseJson(game.ask("reload"))).find("value");

        const host::Value plan = must(host::parseJson(
            mustRun(sandbox({"check", fixture(before), fixture(after), "--json"}))));
        EXPECT_NE(host::toJson(*plan.find("types")), "[]");
        for (const char* part : {"types", "archetypes"}) {
            EXPECT_EQ(host::toJson(*plan.find(part)), host::toJson(*report.find(part)));
        }
    }
}

TEST(Check, FailsAndNamesEachFieldThatSomeValueWouldNotFit) {
    const std::string text = checkedFixtures("kinds_v1", "kinds_v3");
    EXPECT_TRUE(text.starts_with("exit 1\n"));
    EXPECT_TRUE(text.ends_with(R"(could be refused: k.Everything.small: not every int32 fits in int8
could be refused: k.Everything.colour: the member blue is gone
could be refused: k.Everything.palettes: the member blue is gone
)")) << text;
}

TEST(Check, TriesAMigrationFunctionAndTrustsItWithWhatItReads) {
    EXPECT_TRUE(
        contains(checkedFixtures("versioned_v1", "versioned_v3"),
                 "could be refused: v.Health: for the old default, migrate of v.Health failed"));
    EXPECT_TRUE(contains(checkedFixtures("versioned_v1", "versioned_v4"),
                         "could be refused: v.Health.shield: not every float fits in int32"));
    EXPECT_TRUE(contains(checkedFixtures("versioned_v2", "versioned_v1"),
                         "could be refused: v.Health: its version falls from 3 to 1"));
}

TEST(Check, FailsForABuildThatCannotLoad) {
    EXPECT_TRUE(contains(checkedFixtures("crowd_v1", "unresolved"), "exit 1\nwould be refused: "));
    EXPECT_TRUE(contains(checked("nowhere" GRAFT_SUFFIX, fixture("crowd_v1")),
                         "exit 1\nwould be refused: cannot open nowhere" GRAFT_SUFFIX));
    EXPECT_TRUE(outcomeOf({"check", fixture("crowd_v1")}).starts_with("exit 2\nNEW is required"));
}

TEST(Check, JudgesAFileAloneAndADirectoryWhole) {
    EXPECT_TRUE(checkedFixtures("addon_v1", "addon_v1").starts_with("exit 0"));
    EXPECT_TRUE(contains(checkedFixtures("addon_v1", "addon_v2"),
                         "could be refused: base.Wallet has changed"));

    const Scratch scratch;
    for (const char* folder : {"old", "new"}) {
        install("base_v1", scratch / folder);
        install("addon_v1", scratch / folder);
    }
    install("base_v3", scratch / "new");
    EXPECT_TRUE(contains(checked(scratch / "old", scratch / "new"),
                         "addon needs base 1.1, but its version is 2.0.0"));
    install("base_v2", scratch / "new");
    EXPECT_TRUE(contains(checked(scratch / "old", scratch / "new"), "The change waits for addon"));
    install("addon_v2", scratch / "new");
    EXPECT_TRUE(checked(scratch / "old", scratch / "new").starts_with("exit 0"));
}

}  // namespace
}  // namespace graft::test
