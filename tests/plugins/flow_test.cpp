// Changing level, saving and quitting from gameplay.
#include "support/stage.hpp"

#include <graft/host/survey.hpp>

#include <set>

namespace graft::test {
namespace {

using Kind = Flow::Kind;

struct SavesFolder {
    Scratch saves;
};

class GameFlow : protected SavesFolder, public Stage {
protected:
    GameFlow()
        : Stage({.standardDirectory = GRAFT_BINARY_DIR "/lib/graft/plugins",
                 .saveDirectory = saves / "slots"}) {
        load({"witness"});
        writeText(directory() / "one.json",
                  R"({"actors": [{"name": "one", "components": {"w.Ears": {}}}]})");
        writeText(
            directory() / "levels/two.json",
            R"({"resources": {"w.Tally": {"count": 2}}, "actors": [{"name": "two", "components": {"w.Late": {}}}]})");
        writeText(
            directory() / "hud.json",
            R"({"persistent": true, "actors": [{"name": "hud", "components": {"w.Late": {}}}]})");
        must(world().loadScene(directory() / "hud.json"));
        must(world().loadScene(directory() / "one.json"));
    }

    Flow flow() const { return viewOf("witness").flow(); }

    /// Runs a frame in which a hook does that.
    void inFrame(const std::function<void()>& action) {
        during("hud: lateUpdate", action);
        step();
    }

    static std::string namesIn(const host::World& world) {
        std::set<std::string> names;
        for (const GraftActor actor : host::Survey(world).search()) {
            names.emplace(host::Survey(world).describe(actor)->name);
        }
        std::string text;
        for (const std::string& name : names) {
            text += (text.empty() ? "" : " ") + name;
        }
        return text;
    }

    std::string names() const { return namesIn(world()); }

    std::string outcomes() const {
        std::string text;
        for (std::uint32_t index = 0; flow().outcomeAt(index).finished; ++index) {
            const Flow::Outcome each = flow().outcomeAt(index);
            text.append(each.name).append(":").append(graftStatusName(each.status)).append(" ");
        }
        return text;
    }
};

TEST_F(GameFlow, ASwitchComesBetweenFramesAndTheNextFrameHearsOfIt) {
    world().view().spawn({.name = "score"});
    inFrame([&] {
        EXPECT_TRUE(flow().switchScene("levels/two.json").queued());
        EXPECT_TRUE(flow().switchScene("levels/two.json").queued());
        EXPECT_TRUE(world().find("one"));
    });
    EXPECT_EQ(names(), "hud score two");
    EXPECT_EQ(trace("one"), Trace{"one: onDestroy"});
    EXPECT_EQ(world().view().find("two").scene(), "levels/two.json");
    inFrame([&] { EXPECT_EQ(outcomes(), "levels/two.json:ok "); });
    inFrame([&] { EXPECT_FALSE(flow().outcome(Kind::switchScene).finished); });

    inFrame([&] {
        flow().loadScene("one.json");
        flow().unloadScene("levels/two.json");
        flow().unloadScene("levels/two.json/x");
    });
    EXPECT_EQ(names(), "hud one score");
    EXPECT_EQ(outcomes(), "one.json:ok levels/two.json:ok levels/two.json/x:unknown_scene ");
}

TEST_F(GameFlow, ASceneWithAMistakeLeavesTheLevelAsItIs) {
    writeText(directory() / "bad.json",
              R"({"actors": [{"components": {"w.Stats": {"hp": "x"}}}]})");
    inFrame([&] {
        flow().switchScene("bad.json");
        flow().switchScene("missing.json");
    });
    EXPECT_EQ(names(), "hud one");
    EXPECT_EQ(outcomes(), "bad.json:bad_value missing.json:io ");
    EXPECT_TRUE(contains(std::string(flow().outcomeAt(0).message), "bad.json:1: actors[0]"));
    EXPECT_TRUE(contains(hostLog(), "switchScene missing.json has failed: there is no asset"));
}

TEST_F(GameFlow, NoNameReachesAnotherFile) {
    for (const char* name : {"../x", "a/b", "A", "", "con.txt", "a\\b"}) {
        EXPECT_EQ(flow().save(name).status(), GRAFT_ERROR_INVALID_ARGUMENT) << name;
        EXPECT_EQ(flow().open(name).status(), GRAFT_ERROR_INVALID_ARGUMENT) << name;
    }
    for (const char* name : {"../one.json", "/one.json", "c:one.json"}) {
        EXPECT_EQ(flow().loadScene(name).status(), GRAFT_ERROR_INVALID_ARGUMENT) << name;
    }
    step();
    EXPECT_FALSE(fs::exists(saves / "slots"));
}

TEST_F(GameFlow, ASlotHasTheWorldWithoutTheRequestsThatFollowed) {
    inFrame([&] {
        flow().findSlot("a");
        flow().open("a");
        flow().save("a");
        flow().switchScene("levels/two.json");
        flow().quit();
    });
    EXPECT_EQ(outcomes(), "a:absent a:absent a:ok levels/two.json:ok :ok ");
    EXPECT_TRUE(fs::exists(saves / "slots/slot-a.sav"));
    EXPECT_TRUE(world().takeFlowEvents().wantsToQuit);
    step(5);

    inFrame([&] { flow().open("a"); });
    EXPECT_EQ(world().frame(), 1U);
    inFrame([&] { EXPECT_TRUE(flow().outcome(Kind::open, "a").succeeded()); });
    EXPECT_EQ(names(), "hud one");
    const host::FlowEvents events = world().takeFlowEvents();
    EXPECT_TRUE(events.hasOpened);
    EXPECT_FALSE(events.wantsToQuit);
}

TEST_F(GameFlow, ADamagedSlotIsRefusedAndTheGameGoesOn) {
    writeText(saves / "slots/slot-a.sav", "nonsense");
    inFrame([&] { flow().open("a"); });
    EXPECT_TRUE(flow().outcome(Kind::open).failed());
    EXPECT_EQ(names(), "hud one");
}

TEST_F(GameFlow, AScriptsGameIsRewoundAndItsRecordingNeedsNoSlot) {
    if (!fs::exists(inBuild("lib/graft/plugins/lua" GRAFT_SUFFIX))) {
        GTEST_SKIP() << "there is no lua plugin";
    }
    writeText(directory() / "hud.lua", R"(
        function update(self, tick)
          if tick.frame == 2 then world.switchScene("levels/two.json") end
          if tick.frame == 4 then world.save("a") end
          if tick.frame == 8 and not world.find("mark") then world.open("a") end
          if world.outcome("open") then world.spawn("", {}, {name = "mark"}) end
          if world.outcome("save", "a") then self:log("saved") end
        end)");
    writeText(directory() / "script.json",
              R"({"persistent": true, "resources": {"lua.WorldScripts": "hud.lua"}})");
    must(world().record(saves / "run.rec"));
    must(world().keepHistory());
    must(flow().loadScene("script.json"));
    step(6);
    EXPECT_EQ(trace("saved"), Trace{"world: saved"});
    const std::uint64_t before = world().hash();
    fs::rename(saves / "slots", saves / "away");
    EXPECT_EQ(must(world().rewind(5)).detour, "");
    EXPECT_EQ(names(), "hud one world");
    EXPECT_FALSE(must(world().replay()).difference);
    EXPECT_EQ(world().hash(), before);
    EXPECT_FALSE(fs::exists(saves / "slots"));
    fs::rename(saves / "away", saves / "slots");
    step(8);
    EXPECT_EQ(names(), "hud mark two world");
    must(world().stopRecording());

    fs::remove_all(saves / "slots");
    host::Runtime other({.log = [](const host::LogEntry&) {},
                         .probeLimit = 0,
                         .standardDirectory = GRAFT_BINARY_DIR "/lib/graft/plugins"});
    must(other.loadDirectories({directory()}));
    host::World& again = *must(other.openRecordedWorld(saves / "run.rec"));
    EXPECT_FALSE(must(again.replay()).difference);
    EXPECT_EQ(again.hash(), world().hash());
}

TEST_F(GameFlow, AReplayWithOtherCodeSwitchesWhenThatCodeAsks) {
    must(world().keepHistory());
    step(6);
    must(world().rewind(4));
    during("hud: lateUpdate", [&] {
        flow().switchScene("levels/two.json");
        flow().save("a");
    });
    must(world().replay());
    EXPECT_EQ(names(), "hud two");
    EXPECT_FALSE(fs::exists(saves / "slots"));
}

TEST_F(GameFlow, ASceneThatGameplayHasLoadedFollowsItsFile) {
    runtime().watch();
    inFrame([&] { flow().switchScene("levels/two.json"); });
    writeText(directory() / "levels/two.json", R"({"actors": [{"name": "two"}, {"name": "new"}]})");
    EXPECT_TRUE(eventually([&] {
        runtime().applyChanges();
        return names() == "hud new two";
    }));
}

TEST_F(GameFlow, TheScenesOfAnOpenedSlotFollowTheirFiles) {
    const auto follows = [&](const std::string& name) {
        writeText(directory() / "one.json",
                  R"({"actors": [{"name": "one"}, {"name": ")" + name + R"("}]})");
        return eventually([&] {
            runtime().applyChanges();
            return names() == name + " hud one";
        });
    };
    runtime().watch();
    must(world().keepHistory());
    inFrame([&] { flow().save("a"); });
    EXPECT_TRUE(follows("a"));
    inFrame([&] { flow().open("a"); });
    EXPECT_TRUE(eventually([&] {
        runtime().applyChanges();
        return names() == "a hud one";
    })) << "an edit that came after the save";
    EXPECT_TRUE(follows("b"));
    step(2);
    must(world().rewind(2));
    EXPECT_FALSE(must(world().replay()).difference);
    inFrame([&] { flow().save("b"); });

    host::World& later = runtime().createWorld();
    must(later.view().flow().open("b"));
    must(later.step(0));
    EXPECT_TRUE(follows("c"));
    EXPECT_EQ(namesIn(later), "c hud one");
}

TEST_F(GameFlow, TheCTableTakesRequestsAndGivesResults) {
    GraftWorld* const context = viewOf("witness").context();
    const void* table = nullptr;
    ASSERT_EQ(
        context->api->extension(context, idOf(GRAFT_FLOW_EXTENSION), GRAFT_FLOW_VERSION, &table),
        GRAFT_OK);
    const auto* api = static_cast<const GraftFlowApi*>(table);
    inFrame([&] {
        EXPECT_EQ(api->request(context, GRAFT_FLOW_UNLOAD_SCENE, {"./one.json", 10}), GRAFT_QUEUED);
    });
    EXPECT_EQ(api->request(context, 99, {"a", 1}), GRAFT_ERROR_UNSUPPORTED);
    GraftFlowResult result{};
    result.structSize = sizeof(result);
    ASSERT_EQ(api->result(context, 0, &result), GRAFT_OK);
    EXPECT_EQ(result.kind, GRAFT_FLOW_UNLOAD_SCENE);
    EXPECT_EQ(result.status, GRAFT_OK);
    EXPECT_EQ(api->result(context, 1, &result), GRAFT_ERROR_ABSENT);
    EXPECT_EQ(names(), "hud");
}

class FlowWithoutSlots : public Stage {};

TEST_F(FlowWithoutSlots, SaysThatTheEngineHasNoPlaceForThem) {
    must(world().view().flow().save("a"));
    must(world().step(0));
    EXPECT_TRUE(contains(hostLog(), "save a has failed: the engine has no place for save slots"));
}

}  // namespace
}  // namespace graft::test
