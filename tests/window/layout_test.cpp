// Laying out a level with the mouse and the keys.
#include "window/desktop.hpp"

namespace graft::test {
namespace {

class LayoutWindow : public Desktop {
protected:
    static constexpr std::string_view level = R"({
  "prefabs": {"lamp": {"components": {"core.Transform": {}, "core.Shape": {}},
                       "children": [{"name": "bulb", "components": {"core.Transform": {"position": {"y": 1}}, "core.Shape": {}}}]}},
  "layers": {"cellar": {"presented": false}},
  "actors": [
    // The first thing that the player sees.
    {"name": "crate", "components": {"core.Transform": {"position": {"x": -4}}, "core.Shape": {}}},
    {"name": "lamp", "archetype": "lamp"},
    {"name": "rat", "layer": "cellar"}
  ]
}
)";

    LayoutWindow() {
        install("witness", folder_.path());
        writeText(file(), level);
        open({folder_.path(), "--scene", file()});
        click("Stop");
    }

    fs::path file() const { return folder_ / "level.json"; }
    std::string positionOf(const std::string& actor) {
        return game().json("get " + actor + " core.Transform position");
    }

private:
    Scratch folder_;
};

TEST_F(LayoutWindow, ADragKeepsToTheGridAndIsUndoneAsOneStep) {
    drag(placeOf(-4, 0), placeOf(-1.9, 3.1));
    EXPECT_EQ(positionOf("crate"), R"({"x":-2.0,"y":3.0,"z":0.0})");
    drag(placeOf(-2, 3), placeOf(5, -2));
    xdotool({"key", "ctrl+z"});
    EXPECT_EQ(positionOf("crate"), R"({"x":-2.0,"y":3.0,"z":0.0})");
    xdotool({"key", "ctrl+z"});
    EXPECT_EQ(positionOf("crate"), R"({"x":-4.0,"y":0.0,"z":0.0})");
    xdotool({"key", "ctrl+y"});
    click("present cellar");
    click("Save scene");
    std::string expected(level);
    const std::string_view before = R"({"x": -4})";
    EXPECT_EQ(readText(file()),
              expected.replace(expected.find(before), before.size(), R"({"x": -2.0, "y": 3.0})"));
}

TEST_F(LayoutWindow, PlacesDuplicatesRenamesAndDeletesWholePrefabs) {
    drag(placeOf(0, 1), placeOf(2, 1));
    EXPECT_EQ(positionOf("lamp"), R"({"x":2.0,"y":0.0,"z":0.0})");
    EXPECT_GT(placeOn("actor bulb").y, placeOn("actor lamp").y);
    EXPECT_LT(placeOn("actor bulb").y, placeOn("actor rat").y);

    moveTo(placeOf(6.1, 4));
    xdotool({"click", "3"});
    click("place lamp");
    type("name", "beacon");
    type("layer", "roof");
    EXPECT_EQ(positionOf("beacon"), R"({"x":6.0,"y":4.0,"z":0.0})");
    EXPECT_TRUE(contains(game().json("actors beacon"), R"("layer":"roof")"));
    xdotool({"key", "ctrl+d"});
    EXPECT_EQ(game().json("count"), "8");
    xdotool({"key", "Delete"});
    EXPECT_EQ(game().json("count"), "6");
    xdotool({"key", "ctrl+z"});
    EXPECT_EQ(game().json("count"), "8");
}

}  // namespace
}  // namespace graft::test
