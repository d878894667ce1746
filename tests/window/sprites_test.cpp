// Sprites and what is fixed to the screen, with no display.
#include "support/pilot.hpp"
#include "window/media_files.hpp"
#include "window/picture.hpp"

#include <algorithm>
#include <set>

namespace graft::test {
namespace {

/// On black, with 20 units from top to bottom.
class Drawing : public testing::Test {
protected:
    struct Area {
        int left = 0;
        int top = 0;
        int right = 0;
        int bottom = 0;
    };

    void start(const std::string& actors) {
        writeText(folder / "scene.json",
                  R"({"resources": {"core.Environment": {"authored": {"background":
                      {"r": 0, "g": 0, "b": 0}}}}, "actors": [)" +
                      actors + "]}");
        game.emplace(Words{folder.path(), "--scene", folder / "scene.json", "--headless",
                           "--history", "0", "--size", "960x540", "--screenshot",
                           folder / "end.png"});
        view = areaOf("viewport");
    }

    Area areaOf(const std::string& control) {
        const host::Value window = game->value("window");
        const auto& area = *partOf(window, {"controls", control}).as<host::Value::List>();
        const auto part = [&](std::size_t i) { return static_cast<int>(numberOf(area[i])); };
        return {part(0), part(1), part(0) + part(2), part(1) + part(3)};
    }

    void shoot() {
        game->value("screenshot " + host::toJson(utf8Of(folder / "shot.png")));
        picture_.emplace(folder / "shot.png");
    }

    /// As `pngOf` takes them, with "m" for magenta and "?" for a blend.
    char letterAt(int x, int y) const {
        std::size_t index = 0;
        for (const int part : picture_->at(x, y)) {
            if (part > 4 && part < 251) {
                return '?';
            }
            index = 2 * index + (part > 4 ? 1 : 0);
        }
        return ".bgcrmyw"[index];
    }

    /// The colours that a line across the viewport passes through, at a height of the World.
    std::string across(double y) const {
        const double row = (view.top + view.bottom) / 2.0 - y * (view.bottom - view.top) / 20;
        std::string letters;
        for (int x = view.left; x < view.right; ++x) {
            if (const char letter = letterAt(x, static_cast<int>(row));
                !letters.ends_with(letter)) {
                letters += letter;
            }
        }
        return letters;
    }

    /// The bounds of a colour in the viewport, in its heights and from its top left.
    testing::AssertionResult spans(char letter, const std::array<double, 4>& expected,
                                   double margin = 0.006) const {
        Area found{view.right, view.bottom, 0, 0};
        for (int y = view.top; y < view.bottom; ++y) {
            for (int x = view.left; x < view.right; ++x) {
                if (letterAt(x, y) == letter) {
                    found = {std::min(found.left, x), std::min(found.top, y),
                             std::max(found.right, x + 1), y + 1};
                }
            }
        }
        const double unit = view.bottom - view.top;
        const std::array bounds{(found.left - view.left) / unit, (found.top - view.top) / unit,
                                (found.right - view.left) / unit, (found.bottom - view.top) / unit};
        return testing::AssertionResult(std::ranges::equal(
                   bounds, expected, [&](double a, double b) { return std::abs(a - b) <= margin; }))
               << testing::PrintToString(bounds);
    }

    double aspect() const { return 1.0 * (view.right - view.left) / (view.bottom - view.top); }
    std::string images() {
        return host::toJson(partOf(game->value("window"), {"media", "images"}));
    }

    int timesLogged(std::string_view part) const {
        const std::string log = game->log();
        int count = 0;
        for (auto at = log.find(part); at != std::string::npos; at = log.find(part, at + 1)) {
            ++count;
        }
        return count;
    }

    static std::string sprite(double y, const std::string& fields, const std::string& pose = "") {
        return R"({"name": "s", "components": {"core.Transform": {"position": {"y": )" +
               std::to_string(y) + "}" + pose + R"(}, "core.Sprite": {)" + fields + "}}}";
    }

    Scratch folder;
    std::optional<Pilot> game;
    Area view;

private:
    std::optional<Picture> picture_;
};

TEST_F(Drawing, AFrameOfASheetIsFlippedTurnedAndTintedAndNoNeighbourBleedsIn) {
    writeText(folder / "a.png", pngOf({"wwwwww", "wwwwww", "wwrgww", "wwbyww"}));
    const std::string sheet =
        R"("image": "a.png", "columns": 3, "rows": 2, "size": {"x": 7.3, "y": 2}, )";
    start(sprite(9, sheet + R"("frame": 4)") + "," +
          sprite(7, sheet + R"("frame": 10, "flipX": true)") + "," +
          sprite(5, sheet + R"("frame": 4, "flipY": true)") + "," +
          sprite(3, sheet + R"("frame": 4, "flipX": true)", R"(, "scale": {"x": -1})") + "," +
          sprite(1, sheet + R"("color": {"r": 0, "b": 0})") + "," +
          sprite(-1, sheet + R"("frame": 5, "smooth": true)") + "," +
          sprite(-6, sheet + R"("frame": 4)", R"(, "rotation": {"z": 90})"));
    shoot();
    EXPECT_EQ(across(9.5) + across(8.5), ".rg..by.");
    EXPECT_EQ(across(7.5), ".gr.");
    EXPECT_EQ(across(5.5), ".by.");
    EXPECT_EQ(across(3.5), ".rg.");
    EXPECT_EQ(across(1), ".g.");
    EXPECT_EQ(across(-1), ".w.");
    EXPECT_EQ(across(-5) + across(-7), ".gy..rb.");
}

TEST_F(Drawing, TilesRepeatWithNoSeamsAndShareTheOrderOfShapes) {
    writeText(folder / "a.png", pngOf({"rg"}));
    writeText(folder / "b.png", pngOf({"b.b"}));
    writeText(folder / "w.png", pngOf({"w"}));
    start(sprite(6, R"("image": "a.png", "tiled": true, "size": {"x": 3.5})") + "," +
          sprite(3, R"("image": "w.png", "tiled": true, "size": {"x": 1e6})") + "," +
          sprite(0, R"("image": "b.png", "size": {"x": 6}, "order": 1)") + "," +
          sprite(0, R"("image": "w.png", "size": {"x": 12}, "order": -1)") + "," +
          R"({"components": {"core.Transform": {},
              "core.Shape": {"size": {"x": 9}, "color": {"g": 0, "b": 0}}}},)" +
          sprite(-5, R"("image": "a.png", "smooth": true, "size": {"x": 8})"));
    shoot();
    EXPECT_EQ(across(6), ".rgrgrgr.");
    EXPECT_EQ(across(3), "w");
    EXPECT_EQ(across(0), ".wrbrbrw.");
    EXPECT_EQ(across(-5), ".r?g.");
}

TEST_F(Drawing, ASpriteOfAnySizeKeepsItsPixelsInPlace) {
    writeText(folder / "a.png", pngOf({"rgby"}));
    start(sprite(0, R"("image": "a.png", "size": {"x": 1e5, "y": 1e5})"));
    shoot();
    EXPECT_TRUE(spans('g', {0, 0, aspect() / 2, 1}));
    game->value("set s core.Transform rotation.z 90");
    shoot();
    EXPECT_TRUE(spans('b', {0, 0, aspect(), 0.5}));
    game->value("set s core.Sprite tiled true");
    for (const char* scale : {"1e30", "1e-30", "0"}) {
        game->value(std::string("set s core.Transform scale.x ") + scale);
        shoot();
    }
    EXPECT_EQ(across(5), ".");
}

TEST_F(Drawing, ABadImageShowsAPlaceholderAndIsLoggedOnceWithItsCause) {
    writeText(folder / "text.png", "hello");
    writeText(folder / "wide.png", blackPng(8193, 1));
    writeText(folder / "tiny.png", pngOf({"r"}));
    std::string damaged = pngOf({"rg"});
    writeText(folder / "damaged.png", damaged.replace(damaged.find("IDAT") + 4, 2, "??"));
    start(sprite(8, R"("image": "none.png", "size": {"x": 4, "y": 4})") + "," +
          sprite(4, R"("image": "text.png")") + "," + sprite(2, R"("image": "wide.png")") + "," +
          sprite(0, R"("image": "tiny.png", "columns": 2)") + "," +
          sprite(-2, R"("image": "../up.png")") + "," + sprite(-4, R"("image": "damaged.png")"));
    shoot();
    EXPECT_EQ(across(7.5), ".m?m?.");
    for (const char* line :
         {"the image none.png cannot be used", "text.png cannot be used: it is no PNG",
          "it has 8193 by 1 pixels", "too few for 2 by 1 frames",
          "the image ../up.png cannot be used", "the file is damaged"}) {
        EXPECT_EQ(timesLogged(line), 1) << line << "\n" << game->log();
    }
    writeText(folder / "none.png", pngOf({"g"}));
    shoot();
    EXPECT_EQ(across(7.5), ".g.");
}

TEST_F(Drawing, ASavedImageIsReloadedButAHalfWrittenOrDeletedOneIsNot) {
    writeText(folder / "a.png", pngOf({"r"}));
    start(sprite(0, R"("image": "a.png")"));
    const std::string next = pngOf({"gb"});
    writeText(folder / "a.png", next.substr(0, next.size() - 10));
    shoot();
    EXPECT_EQ(across(0), ".r.");
    EXPECT_EQ(timesLogged("a.png cannot be used: the file is cut short. The old one stays"), 1);
    writeText(folder / "a.png", next);
    shoot();
    EXPECT_EQ(across(0), ".gb.");
    EXPECT_EQ(timesLogged("reloaded a.png"), 1);
    fs::remove(folder / "a.png");
    shoot();
    EXPECT_EQ(across(0), ".gb.");
}

TEST_F(Drawing, AnUnusedImageIsReleasedAndNoScreenshotReplacesASprite) {
    for (const char* name : {"a.png", "b.png", "far.png"}) {
        writeText(folder / name, pngOf({"r"}));
    }
    start(sprite(0, R"("image": "a.png")") + "," + sprite(500, R"("image": "far.png")"));
    game->value(R"(set s core.Sprite image "b.png")");
    EXPECT_EQ(images(), R"(["a.png","b.png"])");
    game->value("step 3600");
    EXPECT_EQ(images(), R"(["b.png"])");
    EXPECT_EQ(numberOf(partOf(game->value("window"), {"media", "textures"})), 1);
    for (const char* name : {"a.png", "far.png"}) {
        EXPECT_TRUE(
            contains(game->process().ask("screenshot " + host::toJson(utf8Of(folder / name))),
                     "it is an input of this run"));
    }
}

TEST_F(Drawing, AnImageBeyondTheMemoryWaitsUntilAnotherIsOutOfUse) {
    const std::string large = blackPng(4096, 4096);
    std::string actors = R"({"name": "none"})";
    for (const std::string name : {"1", "2", "3", "4", "5"}) {
        writeText(folder / name, large);
        actors += "," + sprite(0, R"("columns": 512, "rows": 512, "image": ")" + name + "\"");
    }
    start(actors);
    EXPECT_EQ(images(), R"(["1","2","3","4"])");
    EXPECT_EQ(timesLogged("more than 256 MiB"), 1);
    game->value("destroy s");
    EXPECT_EQ(images(), R"(["2","3","4","5"])");
}

TEST_F(Drawing, BarsAreFixedByTheirAnchorsAndNoControlCoversThem) {
    start(R"({"components": {"core.ScreenBar": {"color": {"g": 0, "b": 0}, "value": 0.5}}},
             {"components": {"core.ScreenBar": {"anchor": "center", "color": {"r": 0, "b": 0}, "order": 1}}},
             {"components": {"core.ScreenBar": {"anchor": "center"}}},
             {"components": {"core.ScreenBar": {"anchor": "bottomRight", "color": {"r": 0, "g": 0},
                 "offset": {"x": -0.1, "y": 0.2}, "size": {"x": 0.4, "y": 0.1}}}},
             {"components": {"core.Transform": {"position": {"x": 40}}, "core.Camera": {"height": 3}}})");
    shoot();
    EXPECT_TRUE(spans('r', {0, 0, 0.15, 0.03}));
    EXPECT_TRUE(spans('g', {aspect() / 2 - 0.15, 0.485, aspect() / 2 + 0.15, 0.515}));
    EXPECT_TRUE(spans('b', {aspect() - 0.5, 0.7, aspect() - 0.1, 0.8}));
    EXPECT_LE(areaOf("colliders").bottom, view.top);
}

TEST_F(Drawing, TextIsAlignedByItsAnchorHasAnOutlineAndShrinksToFit) {
    start(R"({"name": "t", "components": {"core.ScreenText": {"text": "H\nHH", "height": 0.2,
                 "anchor": "bottomRight", "color": {"g": 0, "b": 0}}}},
             {"components": {"core.Transform": {},
                 "core.Shape": {"size": {"x": 99, "y": 99}, "color": {"g": 0, "b": 0}}}})");
    shoot();
    // Red on red shows by its outline alone: two for each stem.
    EXPECT_EQ(across(-3), "r?r?r?r?r");
    EXPECT_EQ(across(-7), "r?r?r?r?r?r?r?r?r");
    game->value(R"(set t core.ScreenText color {"r": 0, "g": 1})");
    shoot();
    EXPECT_TRUE(spans('g', {aspect() - 0.27, 0.63, aspect() - 0.015, 0.96}, 0.03));
    game->value(R"(set t core.ScreenText "" {"anchor": "center", "text": "HHHHHHHHHHHHHHHHHHHH"})");
    shoot();
    EXPECT_TRUE(spans('g', {0.05, 0.47, aspect() - 0.05, 0.53}, 0.04));
}

}  // namespace
}  // namespace graft::test
