#include "fixtures/faulty.hpp"
#include "support/fault_stage.hpp"

#include <csignal>
#include <cstdlib>

namespace graft::test {
namespace {

volatile std::uintptr_t unmapped = 16;

// NOLINTNEXTLINE(misc-no-recursion): on purpose
__attribute__((noinline)) void recurseInEngine() {
    if (unmapped != 0) {
        recurseInEngine();
    }
    unmapped = 0;
}

/// The engine's own bugs.
__attribute__((no_sanitize("undefined"))) int failInEngine(World /*world*/, const char* how) {
    // NOLINTBEGIN(performance-no-int-to-ptr): on purpose
    const std::string_view way = how;
    if (way == "access") {
        *reinterpret_cast<volatile int*>(unmapped) = 1;
    } else if (way == "library") {
        return std::atoi(reinterpret_cast<const char*>(unmapped));  // NOLINT(cert-err34-c)
    } else if (way == "call") {
        reinterpret_cast<void (*)()>(unmapped)();
    } else if (way == "abort") {
        std::abort();
    } else if (way == "overflow") {
        recurseInEngine();
    }
    // NOLINTEND(performance-no-int-to-ptr)
    return 0;
}

template <class Describe>
void linkEngine(host::Runtime& runtime, Describe describe) {
    must(runtime.link(makePlugin("engine", "1.0", describe)));
}

/// An engine that had a crash handler of its own before it made its Runtime.
class EnginesHandlerDeathTest : public testing::Test {
protected:
    static constexpr int handled = 42;

#ifdef _WIN32
    // There `raise` would only call the handler.
    static void crash() {
        failInEngine({}, "access");
    }
#else
    static void crash() {
        std::raise(SIGSEGV);
    }
#endif

    /// Calls `action(Runtime&)` with the fixture loaded.
    template <class Action>
    void run(std::string_view plugin, host::RuntimeOptions options, Action action) {
        for (const int signal : {SIGSEGV, SIGABRT}) {
            std::signal(signal, [](int /*signal*/) { std::_Exit(handled); });
        }
        options.temporaryDirectory = scratch_.path();
        host::Runtime runtime(std::move(options));
        must(runtime.load(utf8Of(fixture(plugin))));
        action(runtime);
    }

    /// Calls `action(World&)` with `faulty` loaded.
    template <class Action>
    void play(host::RuntimeOptions options, Action action) {
        run("faulty_v1", std::move(options),
            [&](host::Runtime& runtime) { action(runtime.createWorld()); });
    }

    void callService(const char* how) {
        run("caller", {}, [how](host::Runtime& runtime) {
            linkEngine(runtime, [](Plugin& plugin) {
                plugin.service(Striker{.strike = exported<failInEngine>});
            });
            host::World& world = runtime.createWorld();
            must(world.set(must(world.spawn({"caller.Phone"})), "caller.Caller", "how", how));
            must(world.step(1));
        });
    }

    void runSystem() {
        run("caller", {}, [](host::Runtime& runtime) {
            linkEngine(runtime, [](Plugin& plugin) {
                plugin.system("engine.physics", {},
                              [](World world, const Tick&) { failInEngine(world, "library"); });
            });
            must(runtime.createWorld().step(1));
        });
    }

private:
    Scratch scratch_;
};

TEST_F(EnginesHandlerDeathTest, GetsACrashOutsideAnyPlugin) {
    EXPECT_EXIT(play({}, [](host::World&) { crash(); }), testing::ExitedWithCode(handled), "");
}

TEST_F(EnginesHandlerDeathTest, GetsACrashInItsOwnCodeThatAPluginCalled) {
    const auto sink = [](const host::LogEntry& entry) {
        entry.source == "faulty" ? crash() : void();
    };
    EXPECT_EXIT(play({.log = sink},
                     [](host::World& world) { must(world.destroy(must(world.spawn({""})))); }),
                testing::ExitedWithCode(handled), "a call into faulty crashed after calling back");
}

class EnginesServiceDeathTest : public EnginesHandlerDeathTest,
                                public testing::WithParamInterface<const char*> {};

TEST_P(EnginesServiceDeathTest, CrashesIntoTheEnginesHandler) {
    EXPECT_EXIT(callService(GetParam()), testing::ExitedWithCode(handled),
                "a call into caller crashed in the engine's own code");
}

INSTANTIATE_TEST_SUITE_P(Faults, EnginesServiceDeathTest,
                         testing::Values("access", "library", "call", "abort"));
#ifndef _WIN32
INSTANTIATE_TEST_SUITE_P(Stack, EnginesServiceDeathTest, testing::Values("overflow"));
#endif

TEST_F(EnginesHandlerDeathTest, GetsACrashInItsOwnSystem) {
    EXPECT_EXIT(runSystem(), testing::ExitedWithCode(handled),
                "a call into engine crashed in the engine's own code");
}

TEST_F(EnginesHandlerDeathTest, GetsAPluginsCrashIfTheGuardIsOff) {
    const auto strike = [](host::World& world) {
        must(world.setResource("faulty.Plan", "fuse",
                               host::Value::Object{{"in", "system"}, {"how", "access"}}));
        must(world.step(1));
    };
    EXPECT_EXIT(play({.faults = {.guard = false}}, strike), testing::ExitedWithCode(handled), "");
}

using EnginesCall = FaultStage;

TEST_F(EnginesCall, OfAPluginsServiceThatCrashesSuspendsThatPlugin) {
    linkEngine(runtime(), [](Plugin& plugin) {
        plugin.system("engine.physics", {}, [](World world, const Tick&) {
            world.service<Striker>().call(&Striker::strike, "library");
        });
    });
    EXPECT_TRUE(contains(outcome(world().step(1)), "faulty crashed in a service that engine"));
    step();
}

#ifndef _WIN32
TEST(SignalHandlers, AreGivenBackWithTheLastRuntime) {
    const auto handler = [] {
        struct sigaction action {};
        sigaction(SIGSEGV, nullptr, &action);
        return action.sa_sigaction;
    };
    const auto before = handler();
    {
        const host::Runtime first;
        { const host::Runtime second; }
        EXPECT_NE(handler(), before);
    }
    EXPECT_EQ(handler(), before);
}
#endif

}  // namespace
}  // namespace graft::test
