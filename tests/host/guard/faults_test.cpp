#include "support/fault_stage.hpp"

#ifdef __aarch64__
#include <fpu_control.h>
#else
#include <xmmintrin.h>
#endif

#include <cfenv>
#include <cstdio>
#include <thread>

namespace graft::test {
namespace {

using Kind = host::Fault::Kind;

struct Strike {
    const char* how;
    Kind kind;
    const char* cause;
    const char* mark;
};

std::ostream& operator<<(std::ostream& out, const Strike& strike) {
    return out << strike.how;
}

/// Each with the build of one compiler, and then with that of the other.
class EachFault : public FaultStage, public testing::WithParamInterface<Strike> {};

TEST_P(EachFault, IsReportedWithItsLineAndCostsOnlyItsPlugin) {
    const GraftActor bomb = arm("onMessage", GetParam().how);
    for (const char* next : {"faulty_v2", "faulty_v1"}) {
        must(world().send(bomb, "faulty.Poke"));
        const std::string ticks = get(bomb, "faulty.Bomb", "ticks");
        const std::string result = outcome(world().step(1));
        step();

        EXPECT_TRUE(contains(result, " in onMessage of faulty.Bomb on actor bomb: "));
        EXPECT_TRUE(contains(result, GetParam().cause));
        EXPECT_EQ(fault().kind, GetParam().kind);
        EXPECT_TRUE(passesThrough(fault(), "strike.hpp", GetParam().mark));
        EXPECT_TRUE(contains(hostLog(), markedPlace("strike.hpp", GetParam().mark)));
        EXPECT_EQ(get(bomb, "faulty.Bomb", "ticks"), ticks);

        must(rebuild({next}));
        step();
        EXPECT_EQ(get(bomb, "faulty.Bomb", "ticks"), std::to_string(std::stoi(ticks) + 1));
    }
    EXPECT_EQ(framesOfBystander(), "6");
}

INSTANTIATE_TEST_SUITE_P(
    Faults, EachFault,
    testing::Values(Strike{"access", Kind::badAccess, "bad access at address 0x10", "access"},
                    Strike{"call", Kind::badAccess, "bad access at address 0x10", "call"},
                    Strike{"text", Kind::badAccess, "bad access at address 0x10", "text"},
                    Strike{"library", Kind::badAccess, "bad access at address 0x", "library"},
                    Strike{"divide", Kind::arithmetic, "division by zero", "divide"},
                    Strike{"trap", Kind::illegalInstruction, "illegal instruction", "trap"},
                    Strike{"abort", Kind::abort, "crashed in", "abort"},
                    Strike{"assert", Kind::abort,
                           onWindows ? ": abort" : "Assertion `zero == 1' failed", "assert"},
                    Strike{"overflow", Kind::stackOverflow, "stack overflow", "recursion"},
                    Strike{"overflow_in_host", Kind::stackOverflow, "stack overflow", "recursion"},
                    Strike{"overflow_in_malloc", Kind::stackOverflow, "stack overflow", "hoard"},
                    Strike{"throw", Kind::exception, "boom", "throw"},
                    Strike{"at", Kind::exception, withLibcxx ? "vector" : "_M_range_check", "at"}));

using Crash = FaultStage;

#ifndef _WIN32
TEST_F(Crash, InPrintfLeavesTheStreamUnlocked) {
    std::thread([] {}).join();  // The C library may skip the lock until there has been a thread.
    arm("update", "print");
    EXPECT_TRUE(contains(outcome(world().step(1)), "faulty crashed in update of faulty.Bomb"));
    std::thread([] {
        ASSERT_EQ(::ftrylockfile(stdout), 0);
        ::funlockfile(stdout);
    }).join();
}

TEST_F(Crash, ByAnExceptionThatLeavesACFunctionCostsOnlyItsPlugin) {
    arm("update", "throw_in_c");
    EXPECT_TRUE(contains(outcome(world().step(1)), " in onCreated on actor "));
    EXPECT_EQ(fault().kind, Kind::abort);
    step();
    EXPECT_EQ(framesOfBystander(), "2");
}
#endif

TEST_F(Crash, InATickNamesNoActorAndResumeWakesThePlugin) {
    const GraftActor bomb = arm("update", "access");
    EXPECT_EQ(outcome(world().step(1)),
              "fault: faulty crashed in update of faulty.Bomb: bad access at address 0x10");
    EXPECT_EQ(plugins(), (Trace{"caller 1 loaded", "faulty 1 suspended"}));
    EXPECT_EQ(fault().backtrace.back().function, "update");

    setFuse(bomb, "", "");
    must(runtime().resume("faulty"));
    step();
    EXPECT_EQ(get(bomb, "faulty.Bomb", "ticks"), "1");
    EXPECT_FALSE(runtime().plugins().back().fault);
}

TEST_F(Crash, OfAnExceptionThatMayNotLeaveItsFunctionDoesNotHarmLaterOnes) {
    const GraftActor bomb = arm("update", "noexcept");
    EXPECT_TRUE(
        contains(outcome(world().step(1)), "faulty crashed in update of faulty.Bomb: abort"));
    setFuse(bomb, "update", "throw");
    must(runtime().resume("faulty"));
    EXPECT_TRUE(contains(outcome(world().step(1)), "threw in update of faulty.Bomb: boom"));
}

TEST_F(Crash, SilencesThePluginsObserversAndSystemsToo) {
    arm("update", "access");
    EXPECT_FALSE(world().step(1));
    plan("system", "abort");
    trace();
    must(world().destroy(spawn("", "other")));
    step();
    EXPECT_EQ(trace(), Trace{});
}

TEST_F(Crash, InASystemOrAnObserverNamesThat) {
    plan("system", "access");
    EXPECT_TRUE(contains(outcome(world().step(1)), "faulty crashed in faulty.system: "));
    must(runtime().resume("faulty"));
    plan("observer", "access");
    must(world().destroy(spawn("", "other")));
    EXPECT_TRUE(contains(summarise(fault()), "faulty crashed in onDestroyed on actor other: "));
    EXPECT_EQ(world().count(), 1U);
}

TEST_F(Crash, InAwakeUndoesTheCreation) {
    EXPECT_TRUE(contains(outcome(world().loadSceneText(R"({"actors": [{"name": "dud", "components":
        {"faulty.Bomb": {"fuse": {"in": "awake", "how": "access"}}}}]})",
                                                       "scene")),
                         "awake of faulty.Bomb failed on actor dud: bad access"));
    EXPECT_EQ(world().count(), 1U);
}

TEST_F(Crash, InADestructorNamesTheActorWhichStillEnds) {
    const GraftActor bomb = arm("destructor", "");
    setFuse(bomb, "destructor", "access");
    EXPECT_EQ(fault().callback, "the destructor");  // Of the copy that a write makes.
    must(runtime().resume("faulty"));

    must(world().destroy(bomb));
    EXPECT_EQ(summarise(fault()),
              "faulty crashed in the destructor of faulty.Bomb on actor bomb: bad access at "
              "address 0x10");
    EXPECT_EQ(world().count(), 1U);
}

TEST_F(Crash, InACopyFailsTheCallThatNeededIt) {
    scene(R"({"name": "bomb", "components": {"faulty.Bomb": {}}})");
    setFuse(named("bomb"), "copy", "access");
    const World view = world().view();
    EXPECT_FALSE(view.clone(Actor(view.context(), named("bomb"))));
    EXPECT_TRUE(
        contains(outcome(view.lastFailure()), "a value of faulty.Bomb crashed: bad access"));
    EXPECT_TRUE(contains(outcome(world().step(1)), "faulty crashed in a copy of faulty.Bomb"));
    EXPECT_EQ(world().count(), 2U);
}

TEST_F(Crash, InANestedCallLetsTheOuterOneFinish) {
    arm("onMessage", "access", "mine");
    EXPECT_TRUE(contains(outcome(world().step(1)), "faulty crashed in onMessage"));
    EXPECT_EQ(get(named("phone"), "caller.Caller", "returns"), "1");
    EXPECT_EQ(plugins(), (Trace{"caller 1 loaded", "faulty 1 suspended"}));
}

TEST_F(Crash, InAServiceSuspendsItsProviderAndCutsTheConsumersHookShort) {
    set(named("phone"), "caller.Caller", "how", R"("access")");
    EXPECT_TRUE(
        contains(outcome(world().step(1)),
                 "faulty crashed in a service that caller called in update of caller.Caller"));
    step();
    EXPECT_EQ(plugins(), (Trace{"caller 1 loaded", "faulty 1 suspended"}));
    EXPECT_EQ(get(named("phone"), "caller.Caller"), R"({"how":"access","calls":2,"returns":1})");

    must(runtime().resume("faulty"));
    set(named("phone"), "caller.Caller", "how", R"("throw")");
    EXPECT_EQ(outcome(world().step(1)), "exception: faulty threw in a service: boom");
    EXPECT_TRUE(passesThrough(fault(), "strike.hpp", "throw"));
}

TEST_F(Crash, HasTheLineOfTheNewestBuildAfterManyReloads) {
    arm("update", "own");
    for (int build = 1; build <= 30; ++build) {
        if (build % 5 == 0) {
            EXPECT_FALSE(world().step(1));
            EXPECT_TRUE(passesThrough(fault(), "faulty.cpp",
                                      build % 2 == 1 ? "first build" : "second build"));
        }
        must(rebuild({build % 2 == 1 ? "faulty_v2" : "faulty_v1"}));
    }
}

class CrashOfOldCode : public FaultStage {
protected:
    /// The reload must stand. Gives the one fault in its report.
    host::Fault faultOfReload() {
        const host::Report report = must(rebuild({"faulty_v2"}));
        EXPECT_TRUE(report.plugins.at(0).unmapped);
        EXPECT_EQ(plugins(), (Trace{"caller 1 loaded", "faulty 2 loaded"}));
        EXPECT_EQ(report.faults.size(), 1U);
        EXPECT_TRUE(passesThrough(report.faults.at(0), "strike.hpp", "access"));
        plan("", "");
        return report.faults.at(0);
    }
};

TEST_F(CrashOfOldCode, InOnUnloadIsReportedAndTheNewCodeStays) {
    plan("onUnload", "access");
    EXPECT_EQ(faultOfReload().callback, "onUnload");
}

TEST_F(CrashOfOldCode, InADestructorIsReportedAndTheNewCodeStays) {
    const GraftActor bomb = arm("destructor", "access");
    EXPECT_EQ(faultOfReload().callback, "the destructor");
    step();
    EXPECT_EQ(get(bomb, "faulty.Bomb", "ticks"), "1");
}

TEST_F(CrashOfOldCode, InAStaticDestructorIsReportedAndTheNewCodeStays) {
    plan("static", "access");
    if (onWindows) {  // There the loader takes the crash, and tells nobody.
        must(rebuild({"faulty_v2"}));
        EXPECT_EQ(plugins(), (Trace{"caller 1 loaded", "faulty 2 loaded"}));
    } else {
        EXPECT_EQ(faultOfReload().callback, "a static destructor");
    }
}

TEST_F(Crash, OfNewCodeAsItEntersSuspendsItAndResumeLetsItEnterAnew) {
    const GraftActor bomb = arm("onReloaded", "access");
    plan("onLoad", "abort");
    EXPECT_EQ(must(rebuild({"faulty_v2"})).faults.at(0).callback, "onLoad");
    EXPECT_EQ(plugins(), (Trace{"caller 1 loaded", "faulty 2 suspended"}));

    plan("", "");
    must(runtime().resume("faulty"));
    EXPECT_EQ(fault().callback, "onReloaded");

    setFuse(bomb, "", "");
    must(runtime().resume("faulty"));
    trace();
    must(world().destroy(bomb));
    EXPECT_EQ(trace(), Trace{"bomb: is missed"});
}

class PausePolicy : public FaultStage {
protected:
    PausePolicy() : FaultStage({.faults = {.policy = host::FaultPolicy::pause}}) {}
};

TEST_F(PausePolicy, HoldsEveryWorldUntilTheNextBuild) {
    host::World& other = runtime().createWorld();
    const GraftActor bomb = arm("update", "access");
    EXPECT_FALSE(world().step(1));
    step(3);
    EXPECT_TRUE(contains(outcome(other.step(1)), "faulty crashed in update"));
    EXPECT_EQ(framesOfBystander(), "1");
    EXPECT_TRUE(world().view().clock().paused());
    EXPECT_EQ(other.time(), 0);

    setFuse(bomb, "", "");
    must(rebuild({"faulty_v2"}));
    step();
    EXPECT_EQ(framesOfBystander(), "2");
    EXPECT_FALSE(world().view().clock().paused());
}

TEST_F(Crash, IsToldOnceByTheStepOfEachOtherWorld) {
    host::World& other = runtime().createWorld();
    host::World& late = runtime().createWorld();
    arm("update", "throw");
    EXPECT_FALSE(world().step(1));
    EXPECT_EQ(outcome(other.step(1)),
              "exception: faulty threw in update of faulty.Bomb: boom. It is still suspended");
    EXPECT_EQ(other.frame(), 1U);
    must(other.step(1));
    step();

    must(runtime().resume("faulty"));
    must(late.step(1));
}

TEST_F(Crash, BetweenFramesIsToldByTheNextStep) {
    plan("observer", "access");
    must(world().destroy(spawn("", "other")));
    EXPECT_TRUE(contains(outcome(world().step(1)), "fault: faulty crashed in onDestroyed"));
    step();
}

/// The processor's register for them, without the flags of past errors.
struct FloatingPointModes {
#ifdef __aarch64__
    static constexpr unsigned flushToZero = 1U << 24U;
    static unsigned get() {
        fpu_control_t modes = 0;
        _FPU_GETCW(modes);
        return modes;
    }
    static void set(unsigned modes) {
        _FPU_SETCW(modes);
    }
#else
    static constexpr unsigned flushToZero = 0x8000;
    static unsigned get() {
        return _mm_getcsr() & 0xFFC0U;
    }
    static void set(unsigned modes) {
        _mm_setcsr(modes);
    }
#endif
};

TEST_F(Crash, LeavesTheEnginesFloatingPointModesAsTheyWere) {
    using Modes = FloatingPointModes;
    arm("update", "round_down");
    const unsigned before = Modes::get();
    std::fesetround(FE_UPWARD);
    Modes::set(Modes::get() | Modes::flushToZero);
    const unsigned engines = Modes::get();

    EXPECT_FALSE(world().step(1));
    EXPECT_EQ(Modes::get(), engines);
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::fesetround(FE_TONEAREST);
    Modes::set(before);
}

}  // namespace
}  // namespace graft::test
