// Mistakes of a caller of the C API, and callers of another release.
#include "c_stage.hpp"

#include <graft/graft.hpp>
#include <graft/host/text_file.hpp>

#include <array>
#include <cstring>
#include <limits>
#include <thread>

namespace graft::test {
namespace {

using CHostMisuse = CStage;

std::string onAnotherThread(const std::function<GraftStatus()>& call) {
    std::string result;
    std::thread([&] { result = said(call()); }).join();
    return result;
}

TEST_F(CHostMisuse, ANullArgumentIsNamed) {
    EXPECT_EQ(said(graftWorldStep(nullptr, 1)),
              "invalid_argument: graftWorldStep: the World is null");
    EXPECT_EQ(said(graftWorldAdd(world, ann, nullptr)),
              "invalid_argument: graftWorldAdd: component is null");
    EXPECT_EQ(said(graftWorldGet(world, ann, "runner.Legs", "x", nullptr)),
              "invalid_argument: graftWorldGet: json is null");
    EXPECT_EQ(said(graftRuntimeLoadDirectories(runtime, nullptr, 1, nullptr)),
              "invalid_argument: graftRuntimeLoadDirectories: directories is null");
    const GraftPlugin* const none = nullptr;
    EXPECT_EQ(said(graftRuntimeLink(runtime, &none, 1, nullptr)),
              "invalid_argument: graftRuntimeLink: one of plugins is null");
    EXPECT_EQ(graftRuntimeDestroy(nullptr), GRAFT_OK);
    EXPECT_EQ(graftWorldEnd(nullptr), GRAFT_OK);
    EXPECT_EQ(graftSamplerDestroy(nullptr), GRAFT_OK);
}

TEST_F(CHostMisuse, BadTextsFlagsAndNumbersAreRefused) {
    EXPECT_EQ(said(graftWorldSpawn(world, "L\xe4ufer", nullptr, nullptr)),
              "invalid_argument: graftWorldSpawn: archetype is not UTF-8");
    EXPECT_EQ(graftWorldSet(world, ann, "runner.Legs", "x", "{"), GRAFT_ERROR_SYNTAX);
    EXPECT_EQ(said(graftRuntimeUnload(runtime, "runner", GRAFT_HOST_FORCE, nullptr)),
              "invalid_argument: graftRuntimeUnload: flags has 1, which this call does not take");
    EXPECT_EQ(graftRuntimeLog(runtime, 3, "engine", "?"), GRAFT_ERROR_INVALID_ARGUMENT);
    EXPECT_EQ(graftWorldStep(world, -1), GRAFT_ERROR_INVALID_ARGUMENT);
    EXPECT_TRUE(
        contains(said(graftWorldOpenBytes(world, "", SIZE_MAX, 0, nullptr)), "cannot have"));

    const auto refusalOf = [&](auto member, auto value) {
        GraftRuntimeOptions bad = options();
        bad.watchdog = 1;
        bad.*member = value;
        GraftRuntime* made = runtime;
        std::string result = said(graftRuntimeCreate(GRAFT_HOST_API_VERSION, &bad, &made));
        EXPECT_EQ(made, nullptr);
        return result;
    };
    using Options = GraftRuntimeOptions;
    EXPECT_TRUE(contains(refusalOf(&Options::structSize, 0U), "options has a structSize of 0"));
    EXPECT_TRUE(contains(refusalOf(&Options::flags, 8U), "flags has 8"));
    EXPECT_TRUE(contains(refusalOf(&Options::flags, 1U), "a watchdog needs the guard"));
    EXPECT_TRUE(contains(refusalOf(&Options::faultPolicy, 3U), "no faultPolicy 3"));
    EXPECT_TRUE(contains(refusalOf(&Options::probeLimit, std::numeric_limits<double>::quiet_NaN()),
                         "probeLimit must be finite"));
}

TEST_F(CHostMisuse, AHandleEndsWithItsOwnerAndNeverReachesAnother) {
    GraftSampler* sampler = nullptr;
    auto samples = sized<GraftSamples>();
    ok(graftSamplerCreate(world, "runner.Legs", nullptr, 0, &sampler));
    EXPECT_EQ(said(graftWorldStep(reinterpret_cast<GraftHostWorld*>(runtime), 1)),
              "invalid_argument: graftWorldStep: the handle is not that of a World");

    GraftHostWorld* const first = world;
    ok(graftWorldEnd(first));
    ok(graftWorldCreate(runtime, nullptr, &world));
    EXPECT_EQ(said(graftWorldStep(first, 1)),
              "stale_handle: graftWorldStep: the World has ended, or was never made");
    EXPECT_EQ(graftSamplerRead(sampler, 0, &samples), GRAFT_ERROR_STALE_HANDLE);

    ok(graftRuntimeDestroy(runtime));
    EXPECT_EQ(graftWorldStep(world, 1), GRAFT_ERROR_STALE_HANDLE);
    EXPECT_EQ(graftRuntimeDestroy(runtime), GRAFT_ERROR_STALE_HANDLE);
}

TEST_F(CHostMisuse, AnotherThreadMayOnlyReadUntilItAdoptsTheRuntime) {
    std::uint64_t hash = 0;
    GraftHostWorld* made = nullptr;
    EXPECT_EQ(onAnotherThread([&] { return graftWorldHash(world, &hash); }), "ok");
    EXPECT_TRUE(contains(onAnotherThread([&] { return graftWorldCreate(runtime, nullptr, &made); }),
                         "wrong_thread: graftWorldCreate: only the game thread"));
    duringAFrame([&] {
        EXPECT_TRUE(contains(onAnotherThread([&] { return graftWorldHash(world, &hash); }),
                             "only while the game thread is in no call"));
        EXPECT_TRUE(contains(onAnotherThread([&] { return graftRuntimeDestroy(runtime); }),
                             "wrong_thread"));
    });

    EXPECT_EQ(onAnotherThread([&] {
                  graftRuntimeAdoptThread(runtime);
                  return graftWorldStep(world, 1);
              }),
              "ok");
    EXPECT_EQ(graftWorldStep(world, 1), GRAFT_ERROR_WRONG_THREAD);
    EXPECT_EQ(x(), 2);
}

TEST_F(CHostMisuse, ACallbackCanReadAndQueueButNotEndOrStep) {
    duringAFrame([&] {
        const char* const name = "runner";
        GraftHostWorld* made = nullptr;
        EXPECT_EQ(x(), 1);
        EXPECT_EQ(said(graftRuntimeReload(runtime, &name, 1, 0, nullptr)), "queued");
        EXPECT_EQ(graftWorldStep(world, 1), GRAFT_ERROR_WRONG_PHASE);
        EXPECT_EQ(graftWorldCreate(runtime, nullptr, &made), GRAFT_ERROR_WRONG_PHASE);
        EXPECT_EQ(graftWorldEnd(world), GRAFT_ERROR_WRONG_PHASE);
        EXPECT_EQ(said(graftRuntimeDestroy(runtime)),
                  "wrong_phase: graftRuntimeDestroy: this cannot be done from a callback");
    });
    EXPECT_TRUE(contains(textFrom(graftRuntimeLastReport, runtime), R"("generation":2)"));
}

TEST_F(CHostMisuse, NorCanOneThatRunsBeneathATypedView) {
    std::string tried;
    auto describe = [&](Plugin& plugin) {
        plugin.onLoad([&](World entered) {
            entered.onCreated([&](Actor /*actor*/) { tried = said(graftRuntimeDestroy(runtime)); });
        });
    };
    const GraftPlugin engine = makePlugin("engine", "1.0", describe);
    const GraftPlugin* const linked = &engine;
    GraftWorld* view = nullptr;
    ok(graftRuntimeLink(runtime, &linked, 1, nullptr));
    ok(graftWorldViewOf(world, "engine", &view));

    World(view).spawn("");
    EXPECT_EQ(tried, "wrong_phase: graftRuntimeDestroy: this can be done only between frames");
    onShout = [&] { tried = said(graftWorldEnd(world)); };
    World(view).log("hey");
    EXPECT_EQ(tried, "wrong_phase: graftWorldEnd: this cannot be done from a callback");
}

TEST_F(CHostMisuse, TheLastErrorIsEachThreadsOwnAndAlwaysUtf8) {
    plan("throw");
    EXPECT_EQ(graftWorldStep(world, 1), GRAFT_ERROR_EXCEPTION);
    onAnotherThread([] { return graftWorldStep(nullptr, 1); });
    EXPECT_TRUE(contains(graftHostLastError(), "not UTF-8: "));
    EXPECT_TRUE(host::isUtf8(graftHostLastError()));

    for (std::string file : {"a", "ab"}) {
        for (int letter = 0; letter < 3000; ++letter) {
            file += "ä";
        }
        EXPECT_LT(graftWorldLoadSceneText(world, "[", file.c_str(), 0), 0);
        const std::string_view error = graftHostLastError();
        EXPECT_GE(error.size(), 4094U);
        EXPECT_TRUE(error.ends_with("ä"));
    }
}

using CHostGrowth = CStage;

TEST_F(CHostGrowth, AProgramThatNeedsANewerLibraryIsRefusedWithBothVersions) {
    GraftRuntime* made = nullptr;
    ASSERT_EQ(graftHostVersion(), GRAFT_HOST_API_VERSION);
    EXPECT_EQ(said(graftRuntimeCreate(GRAFT_HOST_API_VERSION + 1, nullptr, &made)),
              "abi_mismatch: graftRuntimeCreate: the program needs version " +
                  std::to_string(GRAFT_HOST_API_VERSION + 1) +
                  " of the API, but this library has version " +
                  std::to_string(GRAFT_HOST_API_VERSION));
}

TEST_F(CHostGrowth, AShorterStructIsReadAndWrittenOnlyAsFarAsItsSize) {
    GraftSpawnOptions older{offsetof(GraftSpawnOptions, layer), 0, "bob", "not its own"};
    GraftActor bob = 0;
    ok(graftWorldSpawn(world, "runner.Judge", &older, &bob));
    EXPECT_TRUE(contains(textFrom(graftWorldDescribe, world, bob),
                         R"("name":"bob","archetype":"runner.Judge","layer":"")"));

    step();
    GraftWorldInfo shorter{offsetof(GraftWorldInfo, time), 9, 9, 9, 9};
    ok(graftWorldInfo(world, &shorter));
    EXPECT_EQ(shorter.structSize, offsetof(GraftWorldInfo, time));
    EXPECT_EQ(shorter.frame, 1U);
    EXPECT_EQ(shorter.time, 9);
    EXPECT_EQ(shorter.actors, 9U);
}

TEST_F(CHostGrowth, TheEndOfALongerStructIsLeftAlone) {
    struct Longer {
        GraftWorldInfo known;
        std::uint64_t later;
    } longer{{sizeof(Longer), 0, 0, 0, 0}, 9};
    ok(graftWorldInfo(world, &longer.known));
    EXPECT_EQ(longer.known.actors, 1U);
    EXPECT_EQ(longer.later, 9U);
}

}  // namespace
}  // namespace graft::test
