// Text, the clipboard and the wheel reach the panels of a real window.
#include "window/desktop.hpp"

namespace graft::test {
namespace {

class Typing : public Desktop {
protected:
    Typing() {
        constexpr int moreThanFit = 200;
        install("witness", folder_.path());
        std::string actors = R"({"name": "hero", "components": {"w.Link": {}}})";
        for (int i = 0; i < moreThanFit; ++i) {
            actors += ",{}";
        }
        writeText(folder_ / "scene.json", R"({"actors": [)" + actors + "]}");
        open({folder_.path(), "--scene", folder_ / "scene.json"});
        click("actor hero");
    }

    /// One at a time, since the window takes a frame for each.
    void press(const Words& keys) {
        for (const std::string& key : keys) {
            xdotool({"key", key});
        }
    }

    std::string label() { return game().json("get hero w.Link label"); }

private:
    Scratch folder_;
};

TEST_F(Typing, KeysEditATextAndTheDesktopsClipboardCarriesIt) {
    game().value(R"(set hero w.Link label "Жук αβ")");
    click("w.Link label");
    press({"Home", "Delete", "End", "BackSpace", "shift+q", "ctrl+a", "ctrl+x"});
    EXPECT_EQ(readClipboard(), "ук αQ");
    press({"ctrl+v", "minus", "ctrl+v", "ctrl+Left", "x", "KP_Enter"});
    EXPECT_EQ(label(), R"("ук αQ-ук xαQ")");
}

TEST_F(Typing, TheWheelScrollsAListAndAFunctionKeyPauses) {
    moveTo(placeOn("actor hero"));
    xdotool({"click", "--repeat", "3", "5"});
    EXPECT_FALSE(shows("actor hero"));
    xdotool({"click", "--repeat", "3", "4"});
    EXPECT_TRUE(shows("actor hero"));
    EXPECT_TRUE(shows("Pause"));
    xdotool({"key", "F6"});
    EXPECT_TRUE(shows("Resume"));
}

}  // namespace
}  // namespace graft::test
