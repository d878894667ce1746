#include "support/backtraces.hpp"
#include "support/sabotage_stage.hpp"
#include "support/this_process.hpp"

namespace graft::test {
namespace {

using Probe = SabotageStage;

TEST_F(Probe, TurnsACrashInAStaticInitialiserIntoARefusalWithItsLine) {
    const std::string refusal = refusalOf("initialiser access 1");
    EXPECT_TRUE(contains(refusal, "saboteur" GRAFT_SUFFIX
                                  " crashed the probe process in a static initialiser: bad "
                                  "access at address 0x10 ("));
    EXPECT_TRUE(
        contains(refusal, markedPlace("strike.hpp", "access") + "); it printed: last words"));
    EXPECT_TRUE(contains(hostLog(), "The old saboteur runs on"));
    expectGoodBuildToLoad();
}

TEST_F(Probe, NamesAnExceptionAnExitAndTheStepThatWentWrong) {
    EXPECT_TRUE(contains(refusalOf("initialiser throw 1"),
                         onWindows    ? "a static initialiser threw an exception"
                         : withLibcxx ? "std::runtime_error: boom"
                                      : "what(): boom"));
    EXPECT_TRUE(contains(refusalOf("initialiser exit 1"),
                         "ended the probe process in a static initialiser, with exit status 3"));
    EXPECT_TRUE(
        contains(refusalOf("description abort 1"), "crashed the probe process in its description"));
    EXPECT_TRUE(
        contains(refusalOf("constructor exit 1"), "ended the probe process in its description"));
    EXPECT_TRUE(contains(refusalOf("finaliser access 1"),
                         "crashed the probe process in a static destructor"));
    expectGoodBuildToLoad();
    EXPECT_FALSE(hasChildProcess()) << "a probe was left behind";
}

TEST_F(Probe, AlsoStandsBeforeInspectAndCheck) {
    const fs::path bad = install("saboteur_v2", temporaries(), "initialiser access 1");
    EXPECT_TRUE(contains(outcome(runtime().inspect(bad)), "crashed the probe process"));
    EXPECT_TRUE(contains(outcome(runtime().check(fixture("saboteur_v1"), bad)),
                         "crashed the probe process"));
}

TEST(ProbeLimit, TurnsAHangIntoARefusal) {
    const Scratch scratch;
    host::Runtime runtime({.log = [](const host::LogEntry&) {}, .probeLimit = 1});
    for (const char* script : {"initialiser sleep 1", "description loop 1"}) {
        const std::string refusal =
            outcome(runtime.load(utf8Of(install("saboteur_v2", scratch.path(), script))));
        EXPECT_TRUE(contains(refusal, "hung the probe process in "));
        EXPECT_TRUE(contains(refusal, ", for more than 1 s"));
    }
    EXPECT_FALSE(hasChildProcess()) << "a probe was left behind";
}

class PatientProbe : public SabotageStage {
protected:
    PatientProbe() : SabotageStage({.probeLimit = 3600}) {}
};

// If the game thread waited for the probe, or the Runtime's end did, this would take an hour.
TEST_F(PatientProbe, OfTheWatcherHoldsUpNeitherTheGameNorItsEnd) {
    runtime().watch();
    build("initialiser sleep 1");
    ASSERT_TRUE(eventually(hasChildProcess));
    for (int frame = 0; frame < 10; ++frame) {
        EXPECT_EQ(harmlessly([&] { return runtime().applyChanges(); }).outcome,
                  host::Report::Outcome::unchanged);
    }
}

TEST_F(Probe, OfTheWatcherRefusesOnceAndTheNextBuildLoads) {
    runtime().watch();
    build("initialiser abort 1");
    ASSERT_TRUE(eventually([&] { return !runtime().applyChanges(); }));
    EXPECT_TRUE(contains(outcome(runtime().lastReport()), "crashed the probe process"));
    build("");
    ASSERT_TRUE(eventually([&] { return !must(runtime().applyChanges()).plugins.empty(); }));
    expectUpgraded();
}

}  // namespace
}  // namespace graft::test
