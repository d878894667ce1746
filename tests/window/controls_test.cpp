// Keys, buttons and gamepads, in a real window.
#include "window/desktop.hpp"
#include "window/media_files.hpp"

namespace graft::test {
namespace {

class Controls : public Desktop {
protected:
    Controls() {
        install("virtual_pad", folder_.path());
        writeText(folder_ / "a.png", pngOf({"r"}));
        writeText(folder_ / "scene.json", R"({"actors": [{"components": {"core.Transform": {},
            "core.Sprite": {"image": "a.png", "size": {"x": 12, "y": 4}}}}]})");
        open({folder_.path(), "--scene", folder_ / "scene.json"});
    }

    testing::AssertionResult comesToHold(const std::string& resource, const std::string& names) {
        return game().comesToSay("resource " + resource + " held", ":[" + names + "]");
    }

private:
    Scratch folder_;
};

TEST_F(Controls, EveryKeyAndButtonArrivesAndAClickSelectsASprite) {
    moveTo(placeOf(5, 1));
    xdotool({"keydown", "F9", "comma", "Home", "KP_Add", "Shift_L", "Shift_R", "mousedown", "8"});
    EXPECT_TRUE(
        comesToHold("core.Buttons",
                    R"("comma","f9","home","keypadPlus","leftShift","rightShift","mouseBack")"));
    xdotool({"keyup", "F9", "comma", "Home", "KP_Add", "Shift_L", "mouseup", "8"});
    EXPECT_TRUE(comesToHold("core.Buttons", R"("rightShift")"));
    EXPECT_TRUE(comesToHold("core.Input", R"("shift")"));

    game().value("hold true");
    xdotool({"click", "1"});
    EXPECT_TRUE(game().comesToSay("window", R"("selected":"#0:1)"));
}

TEST_F(Controls, AGamepadIsReadFromPluggingToUnpluggingBeyondItsDeadZone) {
    game().value("resource pad.Pad plugged true");
    game().value("resource pad.Pad axes [0, -32768, 4000, -4000, -32768, 32767]");
    for (const char* button : {"0", "7", "13"}) {
        game().value(std::string("resource pad.Pad buttons[") + button + "] true");
    }
    EXPECT_TRUE(
        comesToHold("core.Buttons", R"("padSouth","padLeftStick","padLeft","padRightTrigger")"));
    EXPECT_TRUE(comesToHold("core.Input", R"("padRightTrigger","padSouth")"));
    EXPECT_TRUE(game().comesToSay(
        "resource core.Input",
        R"("leftStick":{"x":0.0,"y":1.0,"z":0.0},"rightStick":{"x":0.0,"y":0.0,"z":0.0})"));
    EXPECT_TRUE(
        game().comesToSay("resource core.Buttons", R"("leftTrigger":0.0,"rightTrigger":1.0)"));

    game().value("resource pad.Pad plugged false");
    EXPECT_TRUE(comesToHold("core.Buttons", ""));
    EXPECT_EQ(game().number("resource core.Input leftStick.y"), 0);
}

}  // namespace
}  // namespace graft::test
