// What release 1.0.0 built and wrote, on this host. See docs/compatibility.md.
#include "support/pilot.hpp"
#include "support/stage.hpp"

#include <algorithm>
#include <sstream>

namespace graft::test {
namespace {

using host::Value;

fs::path released(std::string_view name) {
    return inSource("tests/frozen/abi1") / name;
}

/// Whether `now` has all of `then`. Objects may have gained members.
bool keeps(const Value& now, const Value& then) {
    if (const auto* members = then.as<Value::Object>()) {
        return now.as<Value::Object>() != nullptr &&
               std::ranges::all_of(*members, [&](const Value::Member& member) {
                   const Value* found = now.find(member.name);
                   return found != nullptr && keeps(*found, member.value);
               });
    }
    const auto* before = then.as<Value::List>();
    const auto* after = now.as<Value::List>();
    return before != nullptr && after != nullptr ? std::ranges::equal(*after, *before, keeps)
                                                 : now == then;
}

testing::AssertionResult keepsAll(const std::string& now, const std::string& then) {
    Value earlier = must(host::parseJson(then));
    if (earlier.find("format") != nullptr) {
        earlier.set("version", 2);  // A save is written in today's format.
    }
    Value later = must(host::parseJson(now));
    if (Value* resources = later.find("resources")) {
        // Today's core has resources that the release lacked.
        std::erase_if(*resources->as<Value::List>(), [&](const Value& each) {
            return then.find(host::toJson(*each.find("type"))) == std::string::npos;
        });
    }
    return testing::AssertionResult(keeps(later, earlier)) << "now: " << now << "\nthen: " << then;
}

/// The parameter is the folder of the plugins: built from that release's headers, or from today's.
class Released : public Stage, public testing::WithParamInterface<const char*> {
protected:
    Released()
        : Stage({.assetDirectories = {released("")},
                 .standardDirectory = inBuild("lib/graft/plugins")}) {
        must(runtime().loadDirectories({builds()}));
    }

    static fs::path builds() { return inBuild("tests/frozen") / GetParam(); }

    void send(int count) {
        must(world().send(named("clerk"), "c.Tour", Value::Object{{"count", count}}));
    }
};

TEST_P(Released, ThePluginInCFindsEveryEntryAsItWas) {
    must(world().loadScene(released("scene.json"), {.strict = true}));
    send(1);
    step(4);
    EXPECT_EQ(trace(), (Trace{"the clerk is in", "clerk: open", "steward: at your service",
                              "clerk: toured"}));
    EXPECT_EQ(get(named("clerk"), "c.Desk"), R"({"count":147})");
    EXPECT_EQ(get(named("junior"), "c.Stamp"), R"({"count":7})");

    EXPECT_TRUE(contains(
        outcome(world().loadSceneText(R"({"actors": [{"components": {"c.Desk": 3}}]})", "text")),
        "a desk counts in dozens"));
    send(-1);
    EXPECT_TRUE(contains(outcome(world().step(0.1)), "closed for lunch"));
    EXPECT_TRUE(
        contains(outcome(runtime().inspect(inBuild("tests/frozen/resigning/clerk" GRAFT_SUFFIX))),
                 "the clerk resigns"));
}

TEST_P(Released, BothKindsOfSaveOpenWholeAndPlayOn) {
    for (const char* save : {"save.json", "save.snapshot"}) {
        SCOPED_TRACE(save);
        must(world().open(released(save)));
        EXPECT_TRUE(keepsAll(must(world().saveBytes(host::SaveFormat::json)),
                             readText(released("save.json"))));
        must(runtime().reload({"clerk", "steward"}));
        for (int frame = 0; frame < 60; ++frame) {
            must(world().step(1.0 / 60));
        }
        EXPECT_EQ(get(named("steward"), "s.Steward"),
                  R"({"weight":200,"carts":5,"nearest":"#11:1"})");
        EXPECT_EQ(
            get(named("steward"), "s.Stores"),
            R"({"open":true,"debt":-5000000000,"rate":"NaN","season":"autumn","keys":["cellar","gate"],)"
            R"("guard":"#1:1","bins":[1,45],"motto":"spär nichts",)"
            R"("orders":[{"sacks":2},{"sacks":2},{"sacks":2},{"sacks":2}],"discount":0.25,)"
            R"("mark":{"string":"X"},"heard":{"bins[1]":4,"down":4,"rate":1,"trigger":83}})");
    }
}

TEST_P(Released, SavesInWhichMuchWaitsOpenWholeAndPlayOn) {
    for (const char* save : {"busy.json", "busy.snapshot"}) {
        SCOPED_TRACE(save);
        must(world().open(released(save)));
        EXPECT_TRUE(keepsAll(must(world().saveBytes(host::SaveFormat::json)),
                             readText(released("busy.json"))));
        must(world().step(0.0625));
        EXPECT_EQ(get(named("steward"), "s.Stores", "heard.late"), "1");
        EXPECT_EQ(get(named("clerk"), "s.Cart"), R"({"speed":1.0})");
    }
}

TEST_P(Released, TheRecordingReplaysWithNoDifference) {
    must(world().openRecording(released("run.recording")));
    const host::Replayed replayed = must(world().replay());
    EXPECT_EQ(replayed.frame, 90U);
    EXPECT_EQ(replayed.difference ? summarise(*replayed.difference) : "", "");
    EXPECT_EQ(trace("toured"), Trace{"clerk: toured"});
    EXPECT_EQ(hostLog().find("refused"), std::string::npos);
}

TEST_P(Released, TheStandardPluginsStillHaveTheirTypes) {
    for (const std::string name : {"animation", "physics", "lua"}) {
        if (fs::exists(inBuild("lib/graft/plugins/" + name + GRAFT_SUFFIX))) {
            must(runtime().load(name));
        }
    }
    EXPECT_EQ(outcome(runtime().loadDirectories({inBuild("tests/frozen/standard")})), "ok");
    EXPECT_EQ(std::ranges::count(plugins(), "patron 1 loaded"), 1);
}

TEST_P(Released, TheConsoleGivesTheSameReplies) {
    Pilot sandbox({builds(), "--scene", released("scene.json"), "--headless", "--strict", "--dt",
                   "0.0625", "--seed", "7", "--workers", "2", "--history", "100", "--no-watch"});
    std::istringstream lines(readText(released("console.txt")));
    int commands = 0;
    for (std::string command, reply; std::getline(lines, command) && std::getline(lines, reply);
         ++commands) {
        ASSERT_TRUE(keepsAll(sandbox.process().ask(command), reply)) << command;
    }
    EXPECT_GT(commands, 40);
}

TEST(ReleasedFiles, TheConfigTheClipAndTheScriptPlayAsTheyDid) {
    if (!GRAFT_HAS_ARENA) {
        GTEST_SKIP() << "it needs physics and lua";
    }
    const Scratch copy;
    fs::copy(released("yard"), copy.path(), fs::copy_options::recursive);
    fs::create_directory(copy / "plugins");
    const Words run{"run", "--config", copy / "graft.json", "--frames", "40", "--strict"};
    EXPECT_TRUE(contains(outcomeOf(run), "gate: open at 2, 333 taken, guest at -1"));

    // A later one is told by its version, whatever else is new in it.
    writeText(copy / "assets/swing.json", R"({"novel": 1, "version": 2})");
    EXPECT_TRUE(contains(outcomeOf(run), "this plugin reads version 1, not 2"));
}

TEST(ReleasedFiles, TheHostStillKnowsEveryInputOfARecording) {
    std::string tables;
    for (const char* folder : {"host/src/abi", "host/src/api"}) {
        for (const fs::directory_entry& file : fs::directory_iterator(inSource(folder))) {
            tables += readText(file.path());
        }
    }
    std::istringstream names(readText(released("inputs.txt")));
    int count = 0;
    for (std::string name; names >> name; ++count) {
        EXPECT_NE(tables.find("{\"" + name + "\","), std::string::npos) << name;
    }
    EXPECT_EQ(count, 68);
}

INSTANTIATE_TEST_SUITE_P(Headers, Released, testing::Values("released", "today"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace graft::test
