// The panels, in a real window, on a game that has nothing to draw.
#include "window/desktop.hpp"

namespace graft::test {
namespace {

class Panels : public Desktop {
protected:
    void openWith(const std::string& actors) {
        install("witness", folder_.path());
        writeText(folder_ / "scene.json", R"({"actors": [)" + actors + "]}");
        open({folder_.path(), "--scene", folder_ / "scene.json"});
    }

    void openHero() {
        openWith(
            R"({"name": "hero", "components": {"w.Odd": {}, "w.Stats": {}}}, {"name": "100%s ##rival"})");
        click("actor hero");
    }

    void openEveryday() {
        install("everyday_v1", folder_.path());
        install("skills_v1", folder_.path(), "");
        install("gate", folder_.path(), "wait pause 1000");
        openWith(
            R"({"name": "hero", "components": {"e.Engine": {}, "e.Node": {}, "s.Caster": {}, "g.Gate": {}}})");
        click("actor hero");
    }

    /// Clicks a drop-down, and then the row of that number in it.
    void choose(const std::string& control, int row, int rowHeight = 19) {
        const Point place = placeOn(control, 0.04);
        click(control);
        moveTo({place.x + 8, place.y + 26 + row * rowHeight});
        xdotool({"click", "1"});
    }

    std::string listed() { return host::toJson(partOf(game().value("window"), {"listed"})); }

private:
    Scratch folder_;
};

TEST_F(Panels, TheInspectorWritesNumbersTextEnumsReferencesAndLists) {
    openHero();
    type("w.Stats hp", "2.5");
    type("w.Stats level", "9", "Escape");
    choose("w.Stats mood", 1);
    type("w.Stats rival", "100%s ##rival");
    click("w.Stats bag add");
    click("w.Stats bag add");
    click("w.Stats bag open");
    click("w.Stats bag[1] open");
    type("w.Stats bag[1].name", "%n \"a\" ##b");
    click("w.Stats bag[0] remove");
    EXPECT_EQ(
        game().json("get hero w.Stats"),
        R"({"hp":2.5,"level":1,"mood":"angry","bag":[{"name":"%n \"a\" ##b","weight":0.0}],"rival":"#1:1"})");

    const Point field = placeOn("w.Stats hp");
    drag(field, {field.x + 60, field.y});
    EXPECT_GT(game().number("get hero w.Stats hp"), 2.6);
    type("w.Stats hp", "-1");
    EXPECT_TRUE(contains(game().json("window"), "hero: w.Stats: hp is below zero"));
}

TEST_F(Panels, TheInspectorKeepsToRangesGrowsTreesAndChoosesSubclasses) {
    openEveryday();
    type("e.Engine speed", "25");
    type("e.Engine gear", "0");
    type("e.Engine grip.y", "0.5");
    EXPECT_EQ(game().json("get hero e.Engine"),
              R"({"speed":10.0,"gear":1,"grip":{"x":1.0,"y":0.5,"z":1.0}})");

    click("e.Node next");
    click("e.Node next.next");
    type("e.Node next.next.weight", "4");
    EXPECT_EQ(game().json("get hero e.Node next.next.weight"), "4");

    choose("s.Caster main", 2);
    type("s.Caster main.heat", "6");
    EXPECT_EQ(game().json("get hero s.Caster main.s.Fire.heat"), "6");
}

TEST_F(Panels, TheInspectorWritesTheOtherKindsAndEachEditIsNotifiedOnce) {
    openHero();
    click("w.Odd on");
    click("w.Odd maybe");
    type("w.Odd maybe.value", "123");
    choose("w.Odd either", 1);
    type("w.Odd either.value", "text");
    click("w.Odd pair open");
    type("w.Odd pair[1]", "-4");
    click("w.Odd byNumber add");
    type("w.Odd byNumber.key", "7");
    click("w.Odd byNumber confirm");
    click("w.Odd byNumber open");
    click("w.Odd byNumber.7");
    choose("w.Odd traits", 1, 25);
    EXPECT_EQ(
        game().json("get hero w.Odd"),
        R"({"on":true,"traits":["shy"],"maybe":123,"either":{"string":"text"},"pair":[0,-4],"byNumber":[[7,true]]})");
    std::string changes;
    std::istringstream log(game().log());
    for (std::string line; std::getline(log, line);) {
        changes += contains(line, "changed ") ? line.substr(line.rfind(' ')) : "";
    }
    EXPECT_EQ(changes, " on maybe maybe either either pair[1] byNumber byNumber traits");
}

TEST_F(Panels, TheInspectorKeepsWhatItsFieldsCannotHold) {
    openWith(
        R"({"name": "hero", "components": {"w.Link": {"label": "a \ud83d\ude00 \u65e5"}, "w.Stats": {}}})");
    click("actor hero");
    click("w.Link label");
    xdotool({"key", "Home", "Right", "q", "Return"});
    type("w.Link to", "hero");
    EXPECT_EQ(game().json("get hero w.Link"), R"({"label":"qa 😀 日","to":"#0:1"})");
    type("w.Stats hp", "1e50");
    EXPECT_EQ(game().number("get hero w.Stats hp"), 10);
    EXPECT_TRUE(contains(game().json("window"), "does not fit in float"));
    click("spawn");
    xdotool({"key", "Escape"});
    EXPECT_FALSE(shows("spawn w.Dummy"));
}

TEST_F(Panels, TheInspectorSwitchesAddsRemovesAndEditsResources) {
    openHero();
    click("w.Odd remove");
    click("add component");
    click("add w.Late");
    EXPECT_EQ(game().json("components hero"), R"(["w.Stats","w.Late"])");
    EXPECT_TRUE(contains(game().log(), "hero: lateUpdate"));
    click("w.Late switch");
    const std::string log = game().log();
    click("active");
    EXPECT_EQ(game().log(), log);
    EXPECT_TRUE(contains(game().json("actors hero"), R"("active":false)"));
    click("destroy");
    EXPECT_EQ(game().number("count"), 1);
    click("spawn");
    click("spawn w.Dummy");
    EXPECT_TRUE(shows("w.Target switch"));
    click("Resources");
    type("w.Tally count", "12");
    EXPECT_EQ(game().number("resource w.Tally count"), 12);
}

TEST_F(Panels, PluginsAreUnloadedAndLoadedAndTheirDataShowsAsParked) {
    openHero();
    click("Plugins");
    click("unload witness");
    EXPECT_TRUE(shows("Parked"));
    EXPECT_FALSE(shows("w.Stats hp"));
    click("load witness");
    click("reload witness");
    EXPECT_FALSE(shows("Parked"));
    EXPECT_TRUE(contains(game().json("plugins"), R"("generation":3,"state":"loaded")"));
}

TEST_F(Panels, AFaultIsShownAndItsPluginResumed) {
    openHero();
    click("Console");
    type("command", "set hero w.Odd maybe 13");
    EXPECT_TRUE(game().comesToSay("window", "unlucky (witness.cpp:"));
    click("Plugins");
    click("resume witness");
    EXPECT_FALSE(contains(game().json("window"), "It is suspended"));
    EXPECT_TRUE(contains(game().json("plugins"), R"("state":"loaded")"));
}

TEST_F(Panels, TheProfileMeasuresOnlyWhileItIsShown) {
    openHero();
    click("Profile");
    click("per actor");
    game().value("add hero w.Late");
    EXPECT_TRUE(game().comesToSay("costs", R"("actors":{"#0:1 hero":)"));
    click("Log");
    EXPECT_TRUE(contains(game().process().ask("costs"), "nothing is measured"));
}

TEST_F(Panels, TheListOfManyActorsIsSearchedByNameArchetypeAndLayer) {
    std::string actors =
        R"({"name": "Needle", "layer": "hay"}, {"archetype": "w.Dummy", "layer": "hay"})";
    for (int i = 2; i < 100'000; ++i) {
        actors += ",{}";
    }
    openWith(actors);
    EXPECT_EQ(listed(), "100000");
    EXPECT_LT(partOf(game().value("window"), {"controls"}).as<host::Value::Object>()->size(), 60U)
        << "only the rows in view are drawn";
    click("layer hay");
    EXPECT_EQ(listed(), "2");
    click("layer hay");
    type("search", "dummy");
    EXPECT_EQ(listed(), "1");
    type("search", "needl");
    click("actor Needle");
    EXPECT_TRUE(contains(game().json("window"), R"("selected":"#0:1")"));
}

TEST_F(Panels, AHeadlessRunHasNoneEvenWhereThereIsADisplay) {
    const Scratch plugins;
    install("witness", plugins.path());
    Pilot headless({plugins.path(), "--headless"}, environment());
    EXPECT_TRUE(contains(headless.process().ask("window"), "this run has no window"));
}

}  // namespace
}  // namespace graft::test
