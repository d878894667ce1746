// What each function of the C API does.
#include "c_stage.hpp"

#include <graft/graft.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace graft::test {
namespace {

using CHost = CStage;

TEST_F(CHost, LoadsStepsReloadsAndReads) {
    step(2);
    EXPECT_EQ(x(), 2);
    EXPECT_EQ(textFrom(graftRuntimeReload, runtime, nullptr, 0U, 0U), "none");

    install("runner_v2", plugins());
    const std::string report = textFrom(graftRuntimeReload, runtime, nullptr, 0U, 0U);
    EXPECT_TRUE(contains(report, R"("action":"reloaded","version":"1.0","generation":2)"));
    EXPECT_EQ(textFrom(graftRuntimeLastReport, runtime), report);
    step();
    EXPECT_EQ(textFrom(graftWorldGet, world, ann, "runner.Legs", nullptr),
              R"({"stride":1.0,"x":12.0,"plan":""})");
    EXPECT_EQ(info().frame, 3U);
    EXPECT_EQ(info().time, 3);
    EXPECT_EQ(info().actors, 1U);
}

TEST_F(CHost, ARefusalIsAFailureThatStillHasItsReport) {
    writeText(plugins() / "runner" GRAFT_SUFFIX, "no library");
    const char* const name = "runner";
    char* report = nullptr;
    EXPECT_LT(graftRuntimeReload(runtime, &name, 1, GRAFT_HOST_FORCE, &report), 0);
    EXPECT_TRUE(contains(graftHostLastError(), "runner" GRAFT_SUFFIX));
    ASSERT_NE(report, nullptr);
    EXPECT_TRUE(contains(report, R"("outcome":"refused")"));
    graftHostFree(report);
    step();
    EXPECT_EQ(x(), 1);
}

TEST_F(CHost, AppliesWhatTheWatcherHasPrepared) {
    ok(graftRuntimeWatch(runtime));
    EXPECT_EQ(textFrom(graftRuntimeApplyChanges, runtime), "none");
    install("runner_v2", plugins());
    EXPECT_TRUE(eventually(
        [&] { return contains(textFrom(graftRuntimeApplyChanges, runtime), "reloaded"); }));
    step();
    EXPECT_EQ(x(), 10);
}

TEST_F(CHost, UnloadsAndLoadsAgain) {
    step();
    ok(graftRuntimeUnload(runtime, "runner", GRAFT_HOST_CASCADE, nullptr));
    EXPECT_TRUE(contains(textFrom(graftRuntimePlugins, runtime), R"("state":"unloaded")"));
    ok(graftRuntimeLoad(runtime, "runner", 0, nullptr));
    EXPECT_TRUE(contains(textFrom(graftRuntimePlugins, runtime),
                         R"([{"name":"runner","version":"1.0","generation":2,"state":"loaded")"));
    EXPECT_TRUE(contains(textFrom(graftRuntimePlugins, runtime), "läufer"));
    EXPECT_EQ(x(), 1);
}

TEST_F(CHost, ACrashSuspendsThePluginUntilItIsResumed) {
    plan("crash");
    EXPECT_TRUE(contains(said(graftWorldStep(world, 1)), "fault: graftWorldStep: "));
    EXPECT_TRUE(contains(textFrom(graftRuntimePlugins, runtime), R"("state":"suspended")"));
    EXPECT_TRUE(contains(textFrom(graftRuntimePlugins, runtime), R"("callback":"update")"));
    EXPECT_EQ(info().hasFaulted, 1U);
    ok(graftRuntimeResume(runtime, "runner", nullptr));
    plan("");
    step();
    EXPECT_EQ(x(), 2);
}

TEST_F(CHost, TheWatchdogAndThePolicyAreOptions) {
    GraftRuntimeOptions watched = options();
    watched.watchdog = 1;
    watched.faultPolicy = GRAFT_FAULTS_PAUSE;
    begin(watched);
    plan("hang");
    EXPECT_EQ(graftWorldStep(world, 1), GRAFT_ERROR_FAULT);
    step();
    EXPECT_EQ(info().time, 1);
}

TEST_F(CHost, AShippedPluginCannotBeReloaded) {
    GraftRuntimeOptions shipping = options();
    shipping.flags = GRAFT_RUNTIME_SHIPPING;
    begin(shipping);
    const char* const name = "runner";
    EXPECT_TRUE(contains(said(graftRuntimeReload(runtime, &name, 1, 0, nullptr)), "in place"));
}

TEST_F(CHost, TheDirectoriesAreOptions) {
    const std::string standard = utf8Of(inBuild("lib/graft/plugins"));
    const std::string copies = utf8Of(scratch / "copies");
    const std::string art = utf8Of(scratch / "art");
    const char* const assets = art.c_str();
    fs::create_directory(scratch / "copies");
    writeText(scratch / "art/sky.png", "blue");
    GraftRuntimeOptions placed = options();
    placed.standardDirectory = standard.c_str();
    placed.temporaryDirectory = copies.c_str();
    placed.assetDirectories = &assets;
    placed.assetDirectoryCount = 1;
    begin(placed);

    EXPECT_FALSE(fs::is_empty(scratch / "copies"));
    EXPECT_EQ(said(graftRuntimeLoad(runtime, "core", 0, nullptr)), "ok");
    EXPECT_EQ(readText(pathFromUtf8(textFrom(graftRuntimeFindAsset, runtime, "sky.png"))), "blue");
}

TEST_F(CHost, TheLogGetsEachEntryWithItsLevelAndSource) {
    plan("shout");
    log.clear();
    step();
    ok(graftRuntimeLog(runtime, GRAFT_LOG_WARNING, "engine", "low on fuel"));
    EXPECT_EQ(log, "0 runner: ann: hey\n1 engine: low on fuel\n");
}

TEST_F(CHost, SpawnsFindsSwitchesAndDestroys) {
    auto spawning = sized<GraftSpawnOptions>();
    spawning.name = "bob";
    spawning.layer = "track";
    spawning.inactive = 1;
    ok(graftWorldSpawn(world, "runner.Judge", &spawning, nullptr));
    GraftActor bob = 0;
    ok(graftWorldFind(world, "bob", &bob));
    EXPECT_EQ(textFrom(graftWorldDescribe, world, bob),
              R"({"handle":")" + host::formatHandle(bob) +
                  R"(","name":"bob","archetype":"runner.Judge","layer":"track","active":false,)"
                  R"("live":false,"parent":null,"components":["runner.Bib"]})");

    ok(graftWorldSetActive(world, bob, 1));
    ok(graftWorldAdd(world, bob, "runner.Fan"));
    ok(graftWorldRemove(world, bob, "runner.Bib"));
    EXPECT_TRUE(contains(textFrom(graftWorldDescribe, world, bob),
                         R"("live":true,"parent":null,"components":["runner.Fan"])"));
    ok(graftWorldSetEnabled(world, ann, "runner.Legs", 0));
    step();
    EXPECT_EQ(x(), 0);

    std::uint64_t judges = 0;
    ok(graftWorldCount(world, "runner.Judge", &judges));
    EXPECT_EQ(judges, 1U);
    ok(graftWorldDestroy(world, bob));
    EXPECT_EQ(graftWorldFind(world, "bob", &bob), GRAFT_ERROR_UNKNOWN_ACTOR);
    EXPECT_EQ(bob, 0U);
}

TEST_F(CHost, ReadsAndWritesNumbersWithoutText) {
    const GraftActor judge = spawn("runner.Judge");
    double number = 0;
    ok(graftWorldSetNumber(world, judge, "runner.Bib", "number", 7));
    EXPECT_EQ(textFrom(graftWorldGet, world, judge, "runner.Bib", "number"), "7");
    EXPECT_EQ(graftWorldSetNumber(world, judge, "runner.Bib", "number", 7.5),
              GRAFT_ERROR_BAD_VALUE);
    ok(graftWorldGetNumber(world, judge, "runner.Bib", "isPinned", &number));
    EXPECT_EQ(number, 1);
    EXPECT_EQ(said(graftWorldGetNumber(world, ann, "runner.Legs", "plan", &number)),
              "bad_value: graftWorldGetNumber: runner.Legs.plan is not a number; read it with "
              "graftWorldGet");
}

TEST_F(CHost, WritesResourcesAndPostsMessages) {
    ok(graftWorldSetResource(world, "runner.Wind", "speed", "2"));
    EXPECT_EQ(textFrom(graftWorldGetResource, world, "runner.Wind", nullptr), R"({"speed":2.0})");
    step();
    ok(graftWorldSetPeer(world, 5, 1));
    ok(graftWorldSend(world, ann, "runner.Push", R"({"by": 100})", 5));
    ok(graftWorldEmit(world, "runner.Push", nullptr, 0));
    step();
    EXPECT_EQ(x(), 107);
    ok(graftWorldSetPeer(world, 5, 0));
    EXPECT_LT(graftWorldSetPeer(world, 5, 0), 0);
}

TEST_F(CHost, HearsThatGameplayWantsToQuit) {
    GraftHostEvents events = 0;
    plan("quit");
    step();
    ok(graftWorldTakeEvents(world, &events));
    EXPECT_EQ(events, GRAFT_HOST_WANTS_TO_QUIT);
    ok(graftWorldTakeEvents(world, &events));
    EXPECT_EQ(events, 0U);
}

TEST_F(CHost, LoadsEditsAndUnloadsScenes) {
    const auto sceneWith = [](const std::string& name, const std::string& field) {
        return R"({"actors": [{"name": ")" + name + R"(", "components": {"runner.Bib": {)" + field +
               "}}}]}";
    };
    const auto numberOf = [&](const char* name) {
        GraftActor actor = 0;
        const GraftStatus found = graftWorldFind(world, name, &actor);
        return found < 0 ? "gone" : textFrom(graftWorldGet, world, actor, "runner.Bib", "number");
    };
    const std::string file = utf8Of(plugins() / "level.json");
    writeText(pathFromUtf8(file), sceneWith("filed", R"("number": 1)"));
    ok(graftWorldLoadScene(world, file.c_str(), 0));
    ok(graftWorldLoadSceneText(world, sceneWith("typed", R"("number": 2)").c_str(), "text", 0));
    EXPECT_EQ(numberOf("filed") + numberOf("typed"), "12");

    writeText(pathFromUtf8(file), sceneWith("filed", R"("number": 33)"));
    ok(graftWorldReloadScene(world, file.c_str(), nullptr));
    ok(graftWorldReloadScene(world, "text", sceneWith("typed", R"("number": 44)").c_str()));
    EXPECT_EQ(numberOf("filed") + numberOf("typed"), "3344");
    ok(graftWorldUnloadScene(world, "text"));
    EXPECT_EQ(numberOf("filed") + numberOf("typed"), "33gone");

    const std::string misspelt = sceneWith("odd", R"("nmber": 1)");
    EXPECT_TRUE(contains(
        said(graftWorldLoadSceneText(world, misspelt.c_str(), "odd", GRAFT_HOST_STRICT)), "nmber"));
    EXPECT_EQ(said(graftWorldLoadSceneText(world, misspelt.c_str(), "odd", 0)), "ok");
}

TEST_F(CHost, SamplesManyActorsAndThenOnlyWhatHasChanged) {
    const GraftActor judge = spawn("runner.Judge");
    ok(graftWorldSetNumber(world, judge, "runner.Bib", "number", 7));
    step();
    const std::array quantities{GraftQuantity{"runner.Bib", "number"},
                                GraftQuantity{"runner.Legs", "x"}};
    GraftSampler* sampler = nullptr;
    ok(graftSamplerCreate(world, "runner.Bib", quantities.data(), quantities.size(), &sampler));
    auto samples = sized<GraftSamples>();
    ok(graftSamplerRead(sampler, 0, &samples));
    ASSERT_EQ(samples.rows, 1U);
    EXPECT_EQ(samples.actors[0], judge);
    EXPECT_EQ(samples.numbers[0], 7);
    EXPECT_TRUE(std::isnan(samples.numbers[1]));

    step();
    ok(graftSamplerRead(sampler, samples.moment, &samples));
    EXPECT_EQ(samples.rows, 0U);
    ok(graftWorldSetNumber(world, judge, "runner.Bib", "number", 8));
    ok(graftSamplerRead(sampler, samples.moment, &samples));
    ASSERT_EQ(samples.rows, 1U);
    EXPECT_EQ(samples.numbers[0], 8);

    auto roster = sized<GraftRosterChanges>();
    ok(graftSamplerUpdateRoster(sampler, &roster));
    EXPECT_EQ(std::vector(roster.added, roster.added + roster.addedCount), std::vector{judge});
    ok(graftWorldDestroy(world, judge));
    ok(graftSamplerUpdateRoster(sampler, &roster));
    EXPECT_EQ(std::vector(roster.removed, roster.removed + roster.removedCount),
              std::vector{judge});
    ok(graftSamplerDestroy(sampler));
}

TEST_F(CHost, SamplesASwarmAlsoAfterAReload) {
    const GraftQuantity height{"runner.Dust", "height"};
    GraftSampler* sampler = nullptr;
    ok(graftSamplerCreate(world, "runner.Dust", &height, 1, &sampler));
    install("runner_v2", plugins());
    ok(graftRuntimeReload(runtime, nullptr, 0, 0, nullptr));
    step();
    auto samples = sized<GraftSamples>();
    ok(graftSamplerRead(sampler, 0, &samples));
    EXPECT_EQ(samples.actors, nullptr);
    EXPECT_EQ(std::vector(samples.numbers, samples.numbers + samples.rows),
              (std::vector<float>{40, 2}));
}

TEST_F(CHost, SavesAndOpensFilesAndBytes) {
    const auto hash = [&] {
        std::uint64_t digest = 0;
        ok(graftWorldHash(world, &digest));
        return digest;
    };
    step();
    const std::uint64_t saved = hash();
    const std::string file = utf8Of(plugins() / "first.save");
    ok(graftWorldSave(world, file.c_str()));
    step();
    EXPECT_NE(hash(), saved);
    ok(graftWorldOpen(world, file.c_str(), 0, nullptr));
    EXPECT_EQ(hash(), saved);

    for (const GraftHostFlags format : {GraftHostFlags{0}, GraftHostFlags{GRAFT_HOST_JSON}}) {
        char* bytes = nullptr;
        std::size_t size = 0;
        ok(graftWorldSaveBytes(world, format, &bytes, &size));
        EXPECT_EQ(bytes[0] == '{', format == GRAFT_HOST_JSON);
        step();
        EXPECT_LT(graftWorldOpenBytes(world, bytes, size / 2, 0, nullptr), 0);
        EXPECT_EQ(said(graftWorldOpenBytes(world, bytes, size, 0, nullptr)), "ok");
        graftHostFree(bytes);
        EXPECT_EQ(hash(), saved);
    }
}

TEST_F(CHost, EachWorldHasItsSeed) {
    const auto rolled = [&](std::uint64_t seed) {
        auto seeded = sized<GraftWorldOptions>();
        seeded.seed = seed;
        ok(graftWorldCreate(runtime, &seeded, &world));
        ann = spawn("runner.Runner");
        plan("roll");
        step();
        return x();
    };
    EXPECT_EQ(rolled(1), rolled(1));
    EXPECT_NE(rolled(1), rolled(2));
}

TEST_F(CHost, RewindsAndReplaysUnderAFix) {
    auto history = sized<GraftHistoryInfo>();
    ok(graftWorldKeepHistory(world, nullptr));
    step(5);
    ok(graftWorldRollBack(world, 1));
    EXPECT_TRUE(contains(textFrom(graftWorldRewind, world, 3U, 0U), R"({"frame":1,)"));
    EXPECT_EQ(x(), 1);
    ok(graftWorldHistory(world, &history));
    EXPECT_EQ(history.newest, 4U);
    EXPECT_EQ(history.canReplay, 1U);
    EXPECT_EQ(textFrom(graftWorldReplay, world, 1U), R"({"frame":2,"difference":null})");

    install("runner_v2", plugins());
    ok(graftRuntimeReload(runtime, nullptr, 0, 0, nullptr));
    EXPECT_TRUE(contains(textFrom(graftWorldReplay, world, UINT64_MAX), R"("actor":"ann")"));
    EXPECT_EQ(x(), 22);
    ok(graftWorldForgetHistory(world));
    EXPECT_LT(graftWorldRewind(world, 1, 0, nullptr), 0);
}

TEST_F(CHost, AHistoryHasTheLengthThatWasAskedFor) {
    auto brief = sized<GraftHistoryOptions>();
    brief.frames = 4;
    brief.interval = 2;
    ok(graftWorldKeepHistory(world, &brief));
    step(20);
    auto history = sized<GraftHistoryInfo>();
    ok(graftWorldHistory(world, &history));
    EXPECT_GE(history.oldest, 14U);
    EXPECT_LE(history.oldest, 16U);
}

TEST_F(CHost, RecordsAndPlaysARecording) {
    const std::string file = utf8Of(scratch / "run.recording");
    ok(graftWorldRecord(world, file.c_str()));
    ok(graftWorldSetResource(world, "runner.Wind", "speed", "2"));
    step(2);
    ok(graftWorldStopRecording(world));
    ok(graftWorldCreate(runtime, nullptr, &world));
    ok(graftWorldOpenRecording(world, file.c_str(), 0, nullptr));
    ok(graftWorldReplay(world, UINT64_MAX, nullptr));
    EXPECT_EQ(x(), 6);
}

struct Camera {
    float zoom = 1;
    void update(Actor /*self*/, const Tick& tick) { zoom += tick.dt; }
};
GRAFT_TYPE(Camera, "engine.Camera");

TEST_F(CHost, LinksTheEnginesOwnPluginAndGivesItsView) {
    auto describe = [](Plugin& plugin) { plugin.archetype<Camera>("engine.Eye"); };
    const GraftPlugin engine = makePlugin("engine", "1.0", describe);
    const GraftPlugin* const linked = &engine;
    GraftWorld* view = nullptr;
    EXPECT_EQ(said(graftWorldViewOf(world, "engine", &view)),
              "unknown_plugin: graftWorldViewOf: no plugin named engine is loaded");
    ok(graftRuntimeLink(runtime, &linked, 1, nullptr));
    const GraftActor eye = spawn("engine.Eye");
    step();
    ok(graftWorldViewOf(world, "engine", &view));
    EXPECT_EQ(Actor(view, eye).get<Camera>()->zoom, 2);

    ok(graftRuntimeSetAsset(runtime, "note.txt", "a\0b", 3));
    GraftText asset{};
    ok(graftLookupOf(view)->extensions->assets->read(view, GRAFT_TEXT("note.txt"), &asset));
    EXPECT_EQ(std::string(asset.data, asset.size), std::string("a\0b", 3));
}

}  // namespace
}  // namespace graft::test
