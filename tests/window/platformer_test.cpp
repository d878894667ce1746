// The second demo in a window, with its own art.
#include "window/desktop.hpp"
#include "window/picture.hpp"

namespace graft::test {
namespace {

class PlatformerWindow : public Desktop {
protected:
    using Colour = std::array<int, 3>;

    void start(const Words& levels) {
        const fs::path demo = inBuild("lib/graft/plugins/platformer");
        Words arguments{demo, "--saves", folder_ / "saves", "--scene", demo / "game.json"};
        for (const std::string& level : levels) {
            arguments.insert(arguments.end(), {"--scene", demo / level});
        }
        open(arguments);
    }

    /// How many pixels of the window have about that colour.
    int countOf(Colour colour) {
        game().value("screenshot " + host::toJson(utf8Of(folder_ / "shot.png")));
        const Picture picture(folder_ / "shot.png");
        int count = 0;
        for (int index = 0; index < picture.width * picture.height; ++index) {
            const Colour pixel = picture.at(index % picture.width, index / picture.width);
            const auto isNear = [](int one, int other) { return std::abs(one - other) < 12; };
            count += std::ranges::equal(pixel, colour, isNear) ? 1 : 0;
        }
        return count;
    }

private:
    Scratch folder_;
};

TEST_F(PlatformerWindow, IsPlayedWithTheKeysAndHasAllItsImages) {
    start({"meadow.json"});
    moveTo(placeOn("viewport"));
    xdotool({"keydown", "d"});
    EXPECT_TRUE(eventually(
        [&] { return contains(game().process().ask("get hero hero.Inventory items"), "coin"); }));
    xdotool({"keyup", "d"});
    EXPECT_GT(countOf({95, 185, 75}), 500) << "the grass";
    EXPECT_FALSE(contains(game().log(), ".png")) << game().log();
}

TEST_F(PlatformerWindow, OutlinesTheJointsWithTheColliders) {
    start({"castle.json"});
    click("Stop");
    game().value(R"(set lantern core.Transform "" {"position": {"y": -2}})");
    constexpr Colour joint{102, 191, 255};
    const int before = countOf(joint);
    click("colliders");
    EXPECT_GT(countOf(joint), before);
}

}  // namespace
}  // namespace graft::test
