#include "support/pilot.hpp"

#include <set>
#include <span>

namespace graft::test {
namespace {

class Profile : public testing::Test {
protected:
    Profile() {
        install("game", folder.path());
        writeText(folder / "scene.json",
                  R"({"actors": [{"name": "a \"hero\"", "archetype": "game.Hero"}]})");
    }

    Scratch folder;
};

TEST_F(Profile, IsAChromeTraceWhoseZonesNestInTheOrderOfTime) {
    mustRun(sandbox({"run", folder.path(), "--scene", folder / "scene.json", "--frames", "3",
                     "--profile", folder / "p.json"}));
    const host::Value trace = must(host::parseJson(readText(folder / "p.json")));
    std::multiset<std::string> paths;
    Words open{""};
    double time = 0;
    for (const host::Value& event : std::span(*trace.as<host::Value::List>()).subspan(1)) {
        EXPECT_GE(numberOf(partOf(event, {"ts"})), time);
        time = numberOf(partOf(event, {"ts"}));
        if (partOf(event, {"ph"}) == "B") {
            open.push_back(open.back() + "/" + *partOf(event, {"name"}).as<std::string>());
            paths.insert(open.back());
        } else {
            ASSERT_GT(open.size(), 1U);
            open.pop_back();
        }
    }
    EXPECT_EQ(open.size(), 1U);
    EXPECT_EQ(paths.count("/frame/pre_physics/game.Regen update"), 3U);
    EXPECT_TRUE(contains(readText(folder / "p.json"),
                         R"("cat":"game","args":{"frame":0,"actor":"a \"hero\""})"));
}

#ifndef _WIN32
TEST_F(Profile, ThatCannotBeWrittenFailsTheRun) {
    EXPECT_TRUE(
        contains(outcomeOf({"run", folder.path(), "--frames", "99", "--profile", "/dev/full"}),
                 "cannot write /dev/full: No space left on device"));
}
#endif

TEST_F(Profile, GivesCostsByPluginComponentAndPhaseAndOnRequestByActor) {
    Pilot game({folder.path(), "--scene", folder / "scene.json"});
    game.value("profile true");
    game.value("step 5");
    const host::Value costs = game.value("costs");
    const auto seconds = [&](std::initializer_list<std::string_view> path) {
        return numberOf(partOf(costs, path));
    };
    EXPECT_EQ(seconds({"frames"}), 5);
    EXPECT_GT(seconds({"components", "game.Regen"}), 0);
    EXPECT_EQ(seconds({"plugins", "game"}), seconds({"components", "game.Regen"}));
    EXPECT_GE(seconds({"phases", "pre_physics"}), seconds({"plugins", "game"}));
    EXPECT_GE(seconds({"seconds"}), seconds({"phases", "pre_physics"}));
    EXPECT_EQ(host::toJson(partOf(costs, {"actors"})), "{}");

    game.value("profile true actors");
    game.value("step");
    EXPECT_GT(numberOf(partOf(game.value("costs"), {"actors", "#0:1 a \"hero\""})), 0);
}

}  // namespace
}  // namespace graft::test
