// What is drawn, with no display.
#include "support/pilot.hpp"
#include "window/picture.hpp"

#include <array>

namespace graft::test {
namespace {

class Screenshot : public testing::Test {
protected:
    using Colour = std::array<int, 3>;

    /// On black, with 20 units from top to bottom.
    void draw(const std::string& actors, const Words& commands = {}) {
        install("witness", folder.path());
        writeText(
            folder / "scene.json",
            R"({"resources": {"core.Environment": {"authored": {"background": {"r": 0, "g": 0, "b": 0}}}},
                      "actors": [)" +
                actors + "]}");
        Pilot game(
            {folder.path(), "--scene", folder / "scene.json", "--screenshot", folder / "a.png"});
        for (const std::string& command : commands) {
            game.value(command);
        }
        const host::Value window = game.value("window");
        const auto& area = *partOf(window, {"controls", "viewport"}).as<host::Value::List>();
        middle_ = {numberOf(area[0]) + numberOf(area[2]) / 2,
                   numberOf(area[1]) + numberOf(area[3]) / 2};
        pixels_ = numberOf(area[3]) / 20;
        ASSERT_EQ(game.process().finish(), 0) << game.log();
        picture_.emplace(folder / "a.png");
    }

    Colour colourAt(double x, double y) const {
        return picture_->at(static_cast<int>(middle_[0] + x * pixels_),
                            static_cast<int>(middle_[1] - y * pixels_));
    }

    static std::string shape(const std::string& transform, const std::string& fields,
                             const std::string& more = "") {
        return R"({"components": {"core.Transform": {)" + transform + R"(}, "core.Shape": {)" +
               fields + "}" + more + "}}";
    }

    Scratch folder;

private:
    std::optional<Picture> picture_;
    std::array<double, 2> middle_{};
    double pixels_ = 0;
};

constexpr std::array<int, 3> black{0, 0, 0};
constexpr std::array<int, 3> white{255, 255, 255};
constexpr std::array<int, 3> red{255, 0, 0};

TEST_F(Screenshot, HasEachShapeWhereItIsAndInItsOrder) {
    draw(shape(R"("position": {"x": -8})",
               R"("size": {"x": 2, "y": 2}, "color": {"g": 0, "b": 0}, "order": 1)") +
         "," + shape(R"("position": {"x": -8})", R"("size": {"x": 4, "y": 4})") + "," +
         shape("", R"("form": "ball", "size": {"x": 4, "y": 4})") + "," +
         shape(R"("position": {"x": 8}, "rotation": {"z": 90})",
               R"("form": "wedge", "size": {"x": 4, "y": 4})"));
    EXPECT_EQ(colourAt(-8, 0), red);
    EXPECT_EQ(colourAt(-9.7, 1.7), white);
    EXPECT_EQ(colourAt(1.7, 0), white);
    EXPECT_EQ(colourAt(1.7, 1.7), black);
    EXPECT_EQ(colourAt(9.5, -1.7), white);
    EXPECT_EQ(colourAt(9.5, 1.7), black);
}

TEST_F(Screenshot, LeavesOutWhatDoesNotRunAndPlacesChildrenAlsoInEdit) {
    draw(R"({"name": "p", "components": {"core.Transform": {}}},)" +
             shape("", "", R"(, "core.Parent": {"actor": "p"})") + "," +
             shape(R"("position": {"x": -4})", ""),
         {"hold true", "set p core.Transform position.x 4", "enable #2:1 core.Shape false"});
    EXPECT_EQ(colourAt(4.2, 0.2), white);
    EXPECT_NE(colourAt(0.2, 0.2), white);
    EXPECT_NE(colourAt(-4.2, 0.2), white);
}

constexpr const char* redLight = R"(, "core.Light": {"color": {"g": 0, "b": 0}, "range": 4})";

TEST_F(Screenshot, TheSwitchOfALightAShapeOrABodyLeavesTheOthersOn) {
    const std::string parts = redLight + std::string(R"(, "physics.Body": {})");
    draw(shape(R"("position": {"x": -8})", "", parts) + "," + shape("", "", parts) + "," +
             shape(R"("position": {"x": 8})", "", parts),
         {"enable #0:1 core.Light false", "enable #1:1 core.Shape false",
          "enable #2:1 physics.Body false"});
    EXPECT_EQ(colourAt(-7.8, 0.2), white);
    EXPECT_EQ(colourAt(-7.8, 1.3), black);
    EXPECT_EQ(colourAt(0.2, 0.2)[1], 0);
    EXPECT_GT(colourAt(0.2, 1.3)[0], 10);
    EXPECT_EQ(colourAt(8.2, 0.2), white);
    EXPECT_GT(colourAt(8.2, 1.3)[0], 10);
}

TEST_F(Screenshot, LeavesOutTheShapesAndLightsOfActorsThatAreNotLive) {
    std::string withheld = shape(R"("position": {"x": 8})", "", redLight);
    withheld.insert(1, R"("layer": "cellar", )");
    draw(shape(R"("position": {"x": -8})", "", redLight) + "," + shape("", "", redLight) + "," +
             withheld,
         {"active #0:1 false", "present cellar false"});
    EXPECT_EQ(colourAt(0.2, 0.2), white);
    EXPECT_GT(colourAt(0.2, 1.3)[0], 10);
    for (const double x : {-7.8, 8.2}) {
        EXPECT_EQ(colourAt(x, 0.2), black);
        EXPECT_EQ(colourAt(x, 1.3), black);
    }
}

TEST_F(Screenshot, HasLightsTextAndSwarmsUnderThePreviewedLook) {
    draw(
        shape(R"("position": {"x": -8})", "", R"(, "core.Light": {"color": {"g": 0, "b": 0}})") +
            "," + shape(R"("position": {"x": 8})", "") + R"(, {"components": {"w.Dusty": {}}},
             {"components": {"core.Transform": {"position": {"y": -6}}, "core.Text": {"text": "%s%n I %s%n", "height": 4}}})",
        {"step",
         R"(resource core.Environment preview {"background": {"r": 0, "g": 0, "b": 0}, "ambient": {"r": 0, "g": 0, "b": 0}})"});
    EXPECT_EQ(colourAt(-8, 0), red);
    EXPECT_GT(colourAt(-8, 2)[0], 10);
    EXPECT_EQ(colourAt(8, 0), black);
    EXPECT_EQ(colourAt(0, 5), white);
    EXPECT_GT(colourAt(0, -6)[1], 150);
}

TEST_F(Screenshot, HasGreekAndCyrillicLetters) {
    const auto letter = [](const char* x, const char* text) {
        return R"({"components": {"core.Transform": {"position": {"x": )" + std::string(x) +
               R"(}}, "core.Text": {"height": 4, "text": ")" + text + R"("}}})";
    };
    const auto inkAround = [&](double x) {
        double ink = 0;
        for (int row = -100; row < 100; ++row) {
            for (int column = -100; column < 100; ++column) {
                ink += colourAt(x + column / 50.0, row / 50.0)[0];
            }
        }
        return ink;
    };
    // Greek's Eta and Cyrillic's En look like an H. The font has no Chinese.
    draw(letter("-9", "H") + "," + letter("-3", "\\u0397") + "," + letter("3", "\\u041d") + "," +
         letter("9", "\\u65e5"));
    EXPECT_NEAR(inkAround(-3) / inkAround(-9), 1, 0.05);
    EXPECT_NEAR(inkAround(3) / inkAround(-9), 1, 0.05);
    EXPECT_GT(inkAround(9) / inkAround(-9), 1.2);
}

TEST_F(Screenshot, SurvivesShapesOfAnySize) {
    draw(
        shape(R"("rotation": {"z": 30}, "scale": {"x": 1e30, "y": 1e30})",
              R"("size": {"x": 1e30})") +
        "," +
        shape(R"("rotation": {"z": 30}, "scale": {"x": 1e5, "y": 1e5})",
              R"("color": {"g": 0, "b": 0}, "order": 1)") +
        "," +
        shape(
            R"("scale": {"x": 0})", R"("form": "ball")",
            R"(, "core.Light": {"range": 1e30, "intensity": 0}, "core.Text": {"text": "a", "height": 1e30})"));
    EXPECT_EQ(colourAt(5, 5), red);
}

TEST_F(Screenshot, DoesNotReplaceTheScene) {
    writeText(folder / "level", "{}");
    Pilot game({folder.path(), "--scene", folder / "level", "--screenshot", folder / "a.png"});
    EXPECT_TRUE(contains(game.process().ask("screenshot " + host::toJson(utf8Of(folder / "level"))),
                         "it is a scene that is loaded"));
    EXPECT_EQ(readText(folder / "level"), "{}");
}

TEST_F(Screenshot, HasTheSizeAndScaleThatAreAskedForOrSaysWhyItIsNotWritten) {
    install("witness", folder.path());
    mustRun(sandbox({"run", folder.path(), "--frames", "1", "--size", "1000x600", "--scale", "2",
                     "--screenshot", folder / "ü 1.png"}));
    const Picture picture(folder / "ü 1.png");
    EXPECT_EQ(std::pair(picture.width, picture.height), std::pair(2000, 1200));
    const std::string failure =
        outcomeOf({"run", folder.path(), "--frames", "1", "--screenshot", folder / "none/a.png"});
    EXPECT_TRUE(contains(failure, "exit 1"));
    EXPECT_TRUE(contains(failure, "none/a.png: No such file or directory"));
    EXPECT_TRUE(
        contains(outcomeOf({"run", folder.path(), "--screenshot", "a.jpg"}), "ends in .png"));
    EXPECT_TRUE(contains(outcomeOf({"run", folder.path(), "--size", "4096x4096", "--scale", "4"}),
                         "more than 8192"));
}

TEST_F(Screenshot, TheSelectionFollowsItsActorBetweenEditAndPlayAndNoOther) {
    install("witness", folder.path());
    writeText(folder / "scene.json", R"({"actors": [{"name": "first"}, {"name": "second"}]})");
    Pilot game({folder.path(), "--scene", folder / "scene.json", "--headless", "--screenshot",
                folder / "end.png"});
    const auto selectedAfter = [&](std::initializer_list<const char*> commands) {
        for (const char* command : commands) {
            game.value(command);
        }
        return host::toJson(partOf(game.value("window"), {"selected"}));
    };
    EXPECT_EQ(selectedAfter({"destroy first", "select second", "play"}), R"("#1:1")");
    EXPECT_EQ(selectedAfter({"spawn w.Dummy", "select #1:1@play1"}), R"("#1:1@play1")");
    EXPECT_EQ(selectedAfter({"stop"}), "null");
    EXPECT_EQ(selectedAfter({"play", "spawn w.Dummy"}), "null");
}

}  // namespace
}  // namespace graft::test
