// The tools through the C API.
#include "c_stage.hpp"

#include <graft/host/json.hpp>
#include <graft/tools/channel.hpp>

#include <list>

namespace graft::test {
namespace {

class CTools : public CStage {
protected:
    CTools() {
        ok(graftToolsCreate(runtime, &tools));
        ok(graftToolsUseWorld(tools, world, nullptr));
    }

    std::string run(const char* line) const { return textFrom(graftToolsRun, tools, line); }

    void turn() const {
        ok(graftToolsUpdate(tools, nullptr));
        ok(graftToolsStep(tools, 1));
    }

    GraftToolsState state() const {
        GraftToolsState bits = 0;
        ok(graftToolsState(tools, &bits));
        return bits & ~GraftToolsState{GRAFT_TOOLS_UNSAVED_EDITS};
    }

    using Action = std::function<GraftStatus(const GraftCommandArguments&)>;

    GraftStatus addCommand(const char* usage, Action action) {
        auto command = sized<GraftCommand>();
        command.usage = usage;
        command.userData = &actions_.emplace_back(std::move(action));
        command.run = [](void* kept, GraftTools* /*tools*/, const GraftCommandArguments* given) {
            return (*static_cast<Action*>(kept))(*given);
        };
        return graftToolsAddCommand(tools, &command);
    }

    GraftTools* tools = nullptr;

private:
    std::list<Action> actions_;
};

TEST_F(CTools, TheConsoleHoldsRewindsAndReplaysTheEnginesLoop) {
    turn();
    turn();
    EXPECT_EQ(state(), GRAFT_TOOLS_LIVE);
    EXPECT_EQ(run("get ann runner.Legs x"), "2.0");
    EXPECT_TRUE(contains(run("who ann runner.Legs x"), R"("hook":"update")"));
    EXPECT_TRUE(contains(run("dance"), "unknown_command: graftToolsRun: "));

    run("hold true");
    turn();
    EXPECT_EQ(state(), GRAFT_TOOLS_HELD);
    EXPECT_EQ(x(), 2);
    run("rewind 2");
    run("hold false");
    EXPECT_EQ(state(), GRAFT_TOOLS_REPLAYING);
    turn();
    EXPECT_EQ(x(), 1);
}

TEST_F(CTools, TheWorldsOptionsReachTheCommands) {
    const std::string schema = utf8Of(scratch / "schema.json");
    auto chosen = sized<GraftToolsWorldOptions>();
    chosen.dt = 4;
    chosen.noHistory = 1;
    chosen.schemaFile = schema.c_str();
    ok(graftWorldCreate(runtime, nullptr, &world));
    ann = spawn("runner.Runner");
    ok(graftToolsUseWorld(tools, world, &chosen));
    run("step");
    EXPECT_EQ(x(), 4);
    EXPECT_LT(graftToolsRun(tools, "rewind 1", nullptr), 0);
    EXPECT_TRUE(contains(readText(scratch / "schema.json"), "runner.Legs"));

    GraftHostEvents events = 0;
    plan("quit");
    turn();
    ok(graftToolsTakeEvents(tools, &events));
    EXPECT_EQ(events, GRAFT_HOST_WANTS_TO_QUIT);
}

TEST_F(CTools, ACommandGetsItsArgumentsAndCanUseTheWorld) {
    ok(addCommand("seat ACTOR LANE NUMBER true|false N JSON", [&](const auto& given) {
        EXPECT_EQ(std::vector<std::string>(given.words, given.words + given.wordCount),
                  std::vector<std::string>{"outer lane"});
        EXPECT_EQ(std::tuple(given.on, given.hasCount, given.count), std::tuple(1U, 1U, 3U));
        ok(graftWorldSetNumber(world, given.actor, "runner.Legs", "x", given.number));
        EXPECT_EQ(said(graftWorldStep(world, 1)), "ok");
        EXPECT_EQ(graftToolsDestroy(tools), GRAFT_ERROR_WRONG_PHASE);
        EXPECT_EQ(graftWorldEnd(world), GRAFT_ERROR_WRONG_PHASE);
        ok(graftToolsReply(tools, given.json));
        EXPECT_EQ(run("nothing"), "null");
        return GRAFT_OK;
    }));
    ok(addCommand("nothing [N]", [](const auto& given) {
        EXPECT_EQ(given.hasCount, 0U);
        EXPECT_EQ(given.json, nullptr);
        return GRAFT_OK;
    }));
    EXPECT_EQ(run(R"(seat ann "outer lane" 7.5 true 3 {"a": [1]})"), R"({"a":[1]})");
    EXPECT_EQ(x(), 8.5);
    EXPECT_TRUE(contains(run("seat ann"), "LANE is missing"));
    EXPECT_LT(addCommand("step", {}), 0);
}

TEST_F(CTools, ACommandFailsWithItsOwnWordsOrThoseOfACall) {
    ok(addCommand("refuse", [&](auto) { return graftToolsFail(tools, GRAFT_ERROR_VETOED, "no"); }));
    ok(addCommand("pass", [&](auto) { return graftWorldAdd(world, ann, nullptr); }));
    ok(addCommand("shrug", [](auto) { return GRAFT_ERROR_OUT_OF_MEMORY; }));
    EXPECT_EQ(run("refuse"), "vetoed: graftToolsRun: no");
    EXPECT_EQ(run("pass"), "invalid_argument: graftToolsRun: graftWorldAdd: component is null");
    EXPECT_EQ(run("shrug"), "out_of_memory: graftToolsRun: memory ran out");
    EXPECT_EQ(said(graftToolsReply(tools, "1")),
              "wrong_phase: graftToolsReply: no command of these tools is running");
}

TEST_F(CTools, AClientAttachesAndIsAnsweredBetweenFrames) {
    ok(addCommand("answer", [&](auto) { return graftToolsReply(tools, "42"); }));
    ok(graftToolsListen(tools, utf8Of(scratch / "link").c_str()));
    const auto client = must(tools::attach(scratch / "link"));
    ASSERT_TRUE(eventually([&] { return turn(), client->connection() != 0; }));
    client->send("answer");
    std::optional<host::Value> reply;
    ASSERT_TRUE(eventually([&] {
        ok(graftToolsSleep(tools, 0.001));
        reply = client->receive({});
        return reply.has_value();
    }));
    EXPECT_EQ(host::toJson(*reply), R"({"ok":true,"value":42})");
}

TEST_F(CTools, ASavedSourceIsBuiltAndReloaded) {
    fs::create_directory(scratch / "src");
    fs::copy(fixture("runner_v2"), plugins() / "next");
    const std::string folder = utf8Of(plugins());
    const std::string source = utf8Of(scratch / "src");
    const char* const sources = source.c_str();
    auto build = sized<GraftBuildOptions>();
    build.command = onWindows ? "copy /y next runner.dll" : "cp next runner.so";
    build.folder = folder.c_str();
    EXPECT_TRUE(contains(said(graftToolsBuildOnSave(tools, &build)), "a folder of sources"));
    build.sources = &sources;
    build.sourceCount = 1;
    ok(graftToolsBuildOnSave(tools, &build));

    writeText(scratch / "src/runner.cpp", "// faster");
    EXPECT_TRUE(
        eventually([&] { return contains(textFrom(graftToolsUpdate, tools), "reloaded"); }));
    turn();
    EXPECT_EQ(x(), 10);
}

TEST_F(CTools, TheyTakeOnlyTheirRuntimesWorldsAndEndWithIt) {
    GraftRuntime* other = nullptr;
    GraftHostWorld* foreign = nullptr;
    ok(graftRuntimeCreate(GRAFT_HOST_API_VERSION, nullptr, &other));
    ok(graftWorldCreate(other, nullptr, &foreign));
    EXPECT_TRUE(contains(said(graftToolsUseWorld(tools, foreign, nullptr)), "another Runtime"));
    ok(graftRuntimeDestroy(other));

    ok(graftWorldEnd(world));
    EXPECT_TRUE(contains(said(graftToolsStep(tools, 1)), "no World"));
    ok(graftRuntimeDestroy(runtime));
    EXPECT_EQ(graftToolsUpdate(tools, nullptr), GRAFT_ERROR_STALE_HANDLE);
}

}  // namespace
}  // namespace graft::test
