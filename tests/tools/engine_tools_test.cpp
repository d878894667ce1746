// The tools as an engine links them.
#include "support/pilot.hpp"
#include "support/stage.hpp"

#include <graft/host/survey.hpp>
#include <graft/tools/members.hpp>
#include <graft/tools/schemas.hpp>
#include <graft/tools/tools.hpp>

#include <thread>

namespace graft::test {
namespace {

class EngineTools : public Stage {
protected:
    EngineTools() : Stage({.standardDirectory = inBuild("lib/graft/plugins")}) {
        load({"witness"});
        hero = spawn("w.Dummy", "hero");
        must(tools->useWorld(world()));
    }

    /// The reply's value as JSON, or its error.
    std::string run(const std::string& line) {
        const tools::Reply reply = tools->run(line);
        return reply ? host::toJson(*reply) : outcome(reply);
    }

    void play(int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            tools->update();
            must(tools->step(0.5));
        }
    }

    static Trace messagesOf(tools::Channel& channel) {
        Trace lines;
        while (const std::optional<host::Value> message = channel.receive({})) {
            lines.push_back(host::toJson(*message));
        }
        return lines;
    }

    std::optional<tools::Tools> tools{std::in_place, runtime()};
    GraftActor hero = 0;
};

TEST_F(EngineTools, HoldRewindAndReplayTheEnginesOwnLoop) {
    play(2);
    run("set hero w.Stats hp 4");
    play(3);
    run("hold true");
    play(5);
    EXPECT_EQ(world().frame(), 5U);
    EXPECT_TRUE(contains(run("who hero w.Stats hp"), R"("before":10.0,"after":4.0)"));

    EXPECT_TRUE(contains(run("seek 1"), R"({"frame":1,)"));
    EXPECT_EQ(get(hero, "w.Stats", "hp"), "10.0");
    run("hold false");
    EXPECT_FALSE(tools->isLive());
    play(4);
    EXPECT_TRUE(tools->isLive());
    EXPECT_EQ(get(hero, "w.Stats", "hp"), "4.0");
    EXPECT_EQ(run("step"), "6");
    EXPECT_EQ(world().time(), 3) << "`step` takes the engine's length of a frame";
    EXPECT_TRUE(contains(run("play"), "an engine has to allow it"));
}

TEST_F(EngineTools, TakeCommandsOfTheEngine) {
    const auto give = [&](const tools::Arguments& arguments) -> tools::Reply {
        if (arguments.words.at(0) == "bomb") {
            throw std::runtime_error("boom");
        }
        return host::Value(host::Value::List{host::Value::Handle{arguments.actor},
                                             arguments.words[0], arguments.count.value_or(1)});
    };
    must(tools->addCommand({"give ACTOR ITEM [N]", give}));
    must(tools->addCommand({"echo JSON", [](const auto& arguments) { return *arguments.json; }}));
    EXPECT_EQ(run(R"(give hero "red key" 2)"), R"(["#0:1","red key",2])");
    EXPECT_EQ(run(R"(echo {"to": "#0:1"})"), R"({"to":"#0:1"})");
    EXPECT_EQ(run("give hero"), "invalid_argument: ITEM is missing; usage: give ACTOR ITEM [N]");
    EXPECT_EQ(run("give hero bomb"), "exception: `give` threw an exception: boom");
    EXPECT_TRUE(contains(run("help"), R"("give ACTOR ITEM [N]")"));

    for (const char* taken : {"give", "step", "subscribe", "also X"}) {
        EXPECT_TRUE(contains(outcome(tools->addCommand({taken, give})), "already")) << taken;
    }
    for (const char* malformed : {"", "a  B", "a ", "a [B", "a []", "a \"B", "a JSON B", "[a]"}) {
        EXPECT_TRUE(contains(outcome(tools->addCommand({malformed, give})), "a usage such as"))
            << malformed;
    }
}

TEST_F(EngineTools, FollowTheEngineFromWorldToWorld) {
    host::World* level = &runtime().createWorld();
    must(tools->useWorld(*level, {.play = tools::PlayOptions{}}));
    must(tools->addCommand({"nextlevel", [&](const auto& /*arguments*/) -> tools::Reply {
                                must(runtime().endWorld(*level));
                                EXPECT_EQ(tools->world(), nullptr);
                                EXPECT_TRUE(contains(run("count"), "no World"));
                                must(tools->useWorld(world()));
                                return host::Value(host::Value::Handle{hero});
                            }}));
    EXPECT_EQ(run("play"), "null");
    EXPECT_NE(tools->world(), level);
    EXPECT_EQ(run("nextlevel"), R"("#0:1")");
    EXPECT_FALSE(tools->isPlay());
    EXPECT_EQ(run("count"), "1");
}

TEST_F(EngineTools, KeepAWorldsEditsAndTheHoldWhileAnotherIsChosenAndWarnWhenTheyEnd) {
    const fs::path file = directory() / "scene.json";
    writeText(file, R"({"actors": [{"name": "guard", "archetype": "w.Dummy"}]})");
    host::World& level = runtime().createWorld();
    must(level.loadScene(file));
    must(tools->useWorld(level));
    run("hold true");
    run("set guard w.Stats hp 4");
    const std::string inLevel =
        "in " + host::toJson(partOf(must(tools->run("status")), {"worlds"}));
    EXPECT_EQ(run(inLevel + " count"), "1");

    must(tools->useWorld(world()));
    EXPECT_TRUE(tools->isHeld());
    EXPECT_TRUE(contains(run(inLevel + " destroy #0:1"), "another World"));
    must(tools->useWorld(level));
    run("savescene");
    EXPECT_TRUE(contains(readText(file), R"("hp": 4)"));
    EXPECT_FALSE(contains(hostLog(), "not saved"));

    run("set guard w.Stats hp 5");
    must(tools->useWorld(world()));
    must(runtime().endWorld(level));
    EXPECT_TRUE(contains(readText(host::pathFromUtf8(utf8Of(file) + ".unsaved")), R"("hp": 5)"));
    EXPECT_FALSE(contains(hostLog(), "not saved"));
}

TEST_F(EngineTools, AmendWhatAListHoldsNowAndLeaveItsOtherElementsAsTheyAre) {
    const auto items = [](std::initializer_list<const char*> names) {
        host::Value::List list;
        for (const char* name : names) {
            list.emplace_back(host::Value::Object{{"name", name}, {"weight", 0.0}});
        }
        return host::Value(list);
    };
    const auto amend = [&](const host::Value& was, const host::Value& now) {
        return run("amend set hero w.Stats bag " +
                   host::toJson(host::Value::Object{{"was", was}, {"now", now}}));
    };
    const auto holds = [&](const host::Value& bag) {
        return must(world().get(hero, "w.Stats", "bag")) == bag;
    };
    must(world().set(hero, "w.Stats", "bag", items({"x\xfe", "a", "b", "late"})));
    const host::Value seen = items({"x\xfe", "a", "b"});
    amend(seen, items({"x\xfe", "a", "b", "new"}));
    EXPECT_TRUE(holds(items({"x\xfe", "a", "b", "late", "new"})));
    amend(seen, items({"x\xfe", "b"}));
    amend(seen, items({"x\xfe", "a", "c"}));
    EXPECT_TRUE(holds(items({"x\xfe", "c", "late", "new"})));
    EXPECT_TRUE(contains(amend(seen, items({"x\xfe", "b"})), "has changed meanwhile"));
    EXPECT_TRUE(holds(items({"x\xfe", "c", "late", "new"})));

    run(R"(amend resource w.Tally "" {"was": {"count": 7}, "now": {"count": 8}})");
    EXPECT_EQ(run("resource w.Tally count"), "8");
    EXPECT_TRUE(contains(run("amend count"), "`amend` goes before"));
}

TEST_F(EngineTools, SaveNoEditOfAWorldThatTheEngineHasSinceReplacedWithASave) {
    const fs::path file = directory() / "scene.json";
    writeText(file, R"({"actors": [{"name": "guard", "archetype": "w.Dummy"}]})");
    must(world().loadScene(file));
    const std::string save = must(world().saveBytes(host::SaveFormat::snapshot));
    run("set guard w.Stats hp 4");
    EXPECT_TRUE(tools->hasUnsavedEdits());

    must(world().openBytes(save, "a save"));
    run("savescene");
    EXPECT_FALSE(contains(readText(file), "hp"));
    EXPECT_TRUE(tools->takeFlowEvents().hasOpened);
    EXPECT_TRUE(contains(hostLog(), "a save was opened; the scene with its unsaved edits is kept"));
}

class RescuedEdits : public EngineTools {
protected:
    RescuedEdits() {
        writeText(file, R"({"actors": [ // Mine.
            {"name": "guard", "archetype": "w.Dummy"}]})");
        must(world().loadScene(file));
    }

    /// In a new World that has loaded the copy with this ending.
    std::string hpIn(const char* ending, const char* actor) {
        host::World& other = runtime().createWorld();
        must(other.loadScene(host::pathFromUtf8(utf8Of(file) + ending)));
        return host::toJson(must(other.get(must(other.find(actor)), "w.Stats", "hp")));
    }

    bool hasCopy(const char* ending) const {
        return fs::exists(host::pathFromUtf8(utf8Of(file) + ending));
    }

    const fs::path file = directory() / "level.json";
};

TEST_F(RescuedEdits, OutlastASaveThatIsOpenedButNotOneThatIsRefused) {
    const std::string save = must(world().saveBytes(host::SaveFormat::snapshot));
    const std::string before = readText(file);
    run("set guard w.Stats hp 4");
    run("clone guard twin");
    EXPECT_FALSE(world().openBytes("nonsense", "a save"));
    EXPECT_FALSE(hasCopy(".unsaved"));
    EXPECT_TRUE(tools->hasUnsavedEdits());

    run("set twin w.Stats hp 6");
    must(world().openBytes(save, "a save"));
    must(world().openBytes(save, "a save"));
    EXPECT_EQ(hpIn(".unsaved", "guard") + " " + hpIn(".unsaved", "twin"), "4.0 6.0");
    EXPECT_TRUE(contains(readText(host::pathFromUtf8(utf8Of(file) + ".unsaved")), "// Mine."));
    EXPECT_FALSE(hasCopy(".unsaved2"));
    EXPECT_EQ(readText(file), before);
}

TEST_F(RescuedEdits, OutlastTheirSceneAndReplaceNoOtherCopy) {
    for (const char* hp : {"4", "5", "4"}) {
        run(std::string("set guard w.Stats hp ") + hp);
        must(world().unloadScene(utf8Of(file)));
        must(world().loadScene(file));
        tools->update();
    }
    EXPECT_EQ(hpIn(".unsaved", "guard") + " " + hpIn(".unsaved2", "guard"), "4.0 5.0");
    EXPECT_FALSE(hasCopy(".unsaved3"));
}

TEST_F(RescuedEdits, HaveTheInstancesOfAnUnloadedScenesOwnPrefab) {
    must(world().unloadScene(utf8Of(file)));
    writeText(
        file,
        R"({"prefabs": {"tower": {"archetype": "w.Dummy", "components": {"w.Stats": {"hp": 7}}}},
                        "actors": [{"name": "first", "archetype": "tower"}]})");
    must(world().loadScene(file));
    run("clone first second");
    run("spawn tower third");
    must(world().unloadScene(utf8Of(file)));
    tools->update();
    EXPECT_EQ(hpIn(".unsaved", "second") + " " + hpIn(".unsaved", "third"), "7.0 7.0");
    EXPECT_FALSE(contains(hostLog(), "it lacks"));
}

TEST_F(RescuedEdits, OfManyRollbacksAreInOneFile) {
    play(3);
    must(world().rollBack(2));
    play(2);
    EXPECT_FALSE(hasCopy(".unsaved"));
    for (const char* edit : {"set guard w.Stats hp 4", "spawn w.Dummy late"}) {
        run(edit);
        play(1);
        must(world().rollBack(2));
        play(2);
    }
    EXPECT_EQ(hpIn(".unsaved", "guard"), "4.0");
    EXPECT_EQ(hpIn(".unsaved", "late"), run("get guard w.Stats hp"));
    EXPECT_FALSE(hasCopy(".unsaved2"));
    EXPECT_FALSE(tools->hasUnsavedEdits()) << "the World no longer has them";
}

TEST_F(RescuedEdits, LeaveNoFileWhenTheToolsThemselvesEnd) {
    run("set guard w.Stats hp 4");
    tools.reset();
    EXPECT_TRUE(contains(hostLog(), "the scene's edits were not saved"));
    EXPECT_FALSE(hasCopy(".unsaved"));
}

TEST_F(EngineTools, LeaveTheEnginesProfilerAndHistoryAsTheyAre) {
    struct Counter final : host::Profiler {
        void begin(const host::Zone& /*zone*/) override { ++zones; }
        void end() override {}
        int zones = 0;
    } counter;
    must(runtime().setProfiler(&counter));
    must(world().keepHistory({.frames = 4, .interval = 2}));
    must(tools->useWorld(world()));
    run("profile true");
    run("profile true actors");
    play(20);
    EXPECT_TRUE(contains(run("costs"), R"({"frames":20,)"));
    EXPECT_GT(counter.zones, 20);
    EXPECT_GT(world().history().oldest, 10U);

    tools.reset();
    EXPECT_EQ(runtime().profiler(), &counter);
    must(runtime().setProfiler(nullptr));
}

TEST_F(EngineTools, RefuseToRunInAFrameOrOnAnotherThread) {
    must(world().add(hero, "w.Late"));
    during("hero: lateUpdate", [&] {
        EXPECT_EQ(run("destroy hero"), "wrong_phase: the tools can be used only between frames");
        EXPECT_FALSE(tools->update());
    });
    play(1);
    std::thread([&] { EXPECT_TRUE(run("count").starts_with("wrong_thread")); }).join();
    EXPECT_EQ(run("count"), "1");
}

TEST_F(EngineTools, MayOutliveTheRuntimeAndBeOutlivedByAChannel) {
    const Scratch folder;
    std::optional<host::Runtime> other(std::in_place);
    std::optional<tools::Tools> late(std::in_place, *other);
    must(late->useWorld(other->createWorld(), {.play = tools::PlayOptions{}}));
    must(late->listen(folder / "game.sock"));
    const std::unique_ptr<tools::Channel> channel = late->connect();
    must(late->run("play"));
    must(late->run("profile true"));

    other.reset();
    EXPECT_EQ(outcome(late->run("count")), "wrong_phase: the Runtime has ended");
    EXPECT_FALSE(late->step(1));
    EXPECT_FALSE(fs::exists(folder / "game.sock"));
    late.reset();
    channel->send("count");
    EXPECT_EQ(messagesOf(*channel),
              Trace{R"({"ok":false,"error":"io","message":"the tools have ended"})"});
}

TEST_F(EngineTools, TellASubscriberOfTheLogOfReportsAndOfValuesThatChange) {
    const std::unique_ptr<tools::Channel> client = tools->connect();
    for (const char* topic : {"log", "reports", "get hero w.Stats hp"}) {
        client->send(std::string("subscribe ") + topic);
    }
    EXPECT_EQ(messagesOf(*client).back(),
              R"({"event":"value","of":"get hero w.Stats hp","frame":0,"value":10.0})");
    play(2);
    EXPECT_EQ(messagesOf(*client), Trace{});

    set(hero, "w.Stats", "hp", "3");
    world().view().log("a \"line\"\nof two");
    play(1);
    EXPECT_EQ(
        messagesOf(*client),
        (Trace{R"({"event":"log","level":"info","source":"graft","text":"a \"line\"\nof two"})",
               R"({"event":"value","of":"get hero w.Stats hp","frame":3,"value":3.0})"}));

    client->send("unsubscribe log");
    must(runtime().unload("witness"));
    play(1);
    const Trace after = messagesOf(*client);
    ASSERT_EQ(after.size(), 3U);
    EXPECT_TRUE(after[1].starts_with(R"({"event":"report","value":{"outcome":"applied")"));
    EXPECT_TRUE(contains(after[2], R"("frame":4,"error":")"));
}

TEST_F(EngineTools, NeverChangeTheGameForASubscription) {
    for (const char* line : {"step", "destroy hero", "also count", "subscribe log", "", "costs"}) {
        EXPECT_TRUE(contains(run(std::string("subscribe ") + line), "only reads")) << line;
    }
    const std::unique_ptr<tools::Channel> client = tools->connect();
    client->send("subscribe resource w.Tally count 5");
    EXPECT_TRUE(contains(messagesOf(*client).back(), "is no query"));
    EXPECT_EQ(run("resource w.Tally count"), "0");
}

TEST_F(EngineTools, SayHowMuchOfTheLogASlowSubscriberHasMissed) {
    const std::unique_ptr<tools::Channel> client = tools->connect();
    client->send("subscribe log");
    for (int line = 0; line < 5007; ++line) {
        world().view().log(std::to_string(line));
    }
    const Trace messages = messagesOf(*client);
    EXPECT_EQ(messages.size(), 5001U);
    EXPECT_TRUE(messages.at(1).ends_with(R"("text":"7","missed":7})"));
}

TEST_F(EngineTools, GiveTheActorsAPageAtATime) {
    scene(R"({"name": "tree", "components": {"core.Transform": {}},
              "children": [{"name": "branch", "children": [{"name": "leaf"}]}]}, {"name": "rock"})");
    const auto namesIn = [&](const std::string& request) {
        const host::Value page = must(tools->run("page " + request));
        std::string names = host::toJson(partOf(page, {"rows"})) + ":";
        for (const host::Value& row : tools::elementsOf(page, "actors")) {
            names +=
                " " + std::string(tools::countOf(row, "depth"), '-') + tools::textOf(row, "name");
        }
        return names;
    };
    EXPECT_EQ(namesIn(""), "5: hero tree -branch --leaf rock");
    EXPECT_EQ(namesIn(R"({"first": 2, "count": 2})"), "5: -branch --leaf");
    EXPECT_EQ(namesIn(R"({"first": 99})"), "5:");
    EXPECT_EQ(namesIn(R"({"folded": ["tree"]})"), "3: hero tree rock");
    EXPECT_EQ(namesIn(R"({"search": "RO"})"), "2: hero rock");
    EXPECT_TRUE(contains(run(R"(page {"reveal": "leaf"})"), R"("hiddenBy":[],"place":3)"));
    EXPECT_TRUE(contains(run(R"(page {"frist": 2})"), "expected an object with any of"));
}

TEST_F(EngineTools, GiveSchemasWithWhichEveryValueComesBackFromJsonAsItWas) {
    install("skills_v1", directory(), "");
    load({"everyday_v1", "kinds_v1"});
    int compared = 0;
    for (const std::string& type : host::Survey(world()).names().components) {
        const GraftActor actor = spawn("");
        if (!world().add(actor, type)) {
            continue;
        }
        const host::Schema schema = tools::schemaIn(must(host::parseJson(run("type " + type))));
        host::Value direct = must(world().get(actor, type));
        host::Value sent = must(host::parseJson(host::toJson(direct)));
        EXPECT_TRUE(tools::conform(must(host::Survey(world()).schemaOf(type)), direct)) << type;
        EXPECT_TRUE(tools::conform(schema, sent)) << type;
        EXPECT_TRUE(sent == direct) << type;
        ++compared;
    }
    EXPECT_GT(compared, 12);

    const host::Schema stats = tools::schemaIn(must(tools->run("type w.Stats")));
    for (const char* json :
         {R"({"hp": "many"})", R"({"bag": [{"name": 1}]})", R"({"x": 1})", "[]"}) {
        host::Value stale = must(host::parseJson(json));
        EXPECT_FALSE(tools::conform(stats, stale)) << json;
    }
}

}  // namespace
}  // namespace graft::test
