// Asking the past from a field's menu, in a real window.
#include "window/desktop.hpp"

namespace graft::test {
namespace {

class PastInWindow : public Desktop {
protected:
    void play(int frames) {
        install("brawl_v1", folder_.path());
        writeText(folder_ / "scene.json", R"({"actors": [{"name": "hero", "archetype": "b.Fighter"},
            {"name": "rose", "components": {"b.Thorn": {"victim": "hero", "at": 20}}}]})");
        open({folder_.path(), "--scene", folder_ / "scene.json"});
        game().value("hold true");
        game().value("rewind " + std::to_string(static_cast<int>(frame())));
        game().value("step " + std::to_string(frames));
        click("actor hero");
    }

    void openMenu() {
        moveTo(placeOn("b.Health hp name"));
        xdotool({"click", "3"});
    }

    double frame() { return numberOf(partOf(game().value("clock"), {"frame"})); }
    const fs::path& folder() const { return folder_.path(); }

private:
    Scratch folder_;
};

TEST_F(PastInWindow, WhoAndWhenLeadToTheirFrame) {
    play(60);
    openMenu();
    click("menu who");
    click("past frame");
    EXPECT_EQ(frame(), 20);

    openMenu();
    type("menu operand", "100");
    click("past frame");
    EXPECT_EQ(frame(), 0);
    click("past close");
    EXPECT_FALSE(shows("past frame"));
}

TEST_F(PastInWindow, AClickOnThePlotGoesToThatFrame) {
    play(100);
    const double newest = frame();
    openMenu();
    click("menu plot");
    for (const double share : {0.25, 0.75}) {
        moveTo(placeOn("plot", share));
        xdotool({"click", "1"});
        EXPECT_NEAR(frame(), share * newest, 2);
    }
}

TEST_F(PastInWindow, TheImpactOfAReloadLeadsToItsFirstFrame) {
    play(60);
    install("brawl_v2", folder());
    game().value("reload");
    moveTo(placeOn("b.Health life name"));
    xdotool({"click", "3"});
    click("menu impact");
    click("past frame");
    EXPECT_EQ(frame(), 20);
}

}  // namespace
}  // namespace graft::test
