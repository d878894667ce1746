// Every key and button. <graft/plugins/core.hpp> leaves this header out, since it is slow to
// compile.
#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>
#include <graft/plugins/core/peer_input.hpp>

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace graft::core {

/// Keys by their place on a US keyboard, and the buttons of a mouse and of a gamepad. Below 256, a
/// key's number is its USB usage, and from there to 511 its scancode in SDL 2. A rare key that has
/// no name here still arrives, under that number.
// clang-format off
enum class Button : std::uint16_t {
    a = 4, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, digit1,
    digit2, digit3, digit4, digit5, digit6, digit7, digit8, digit9, digit0, enter, escape,
    backspace, tab, space, minus, equals, leftBracket, rightBracket, backslash, nonUsHash,
    semicolon, apostrophe, grave, comma, period, slash, capsLock, f1, f2, f3, f4, f5, f6, f7, f8,
    f9, f10, f11, f12, printScreen, scrollLock, pause, insert, home, pageUp, deleteForward, end,
    pageDown, right, left, down, up, numLock, keypadDivide, keypadMultiply, keypadMinus, keypadPlus,
    keypadEnter, keypad1, keypad2, keypad3, keypad4, keypad5, keypad6, keypad7, keypad8, keypad9,
    keypad0, keypadPeriod, nonUsBackslash, application, power, keypadEquals, f13, f14, f15, f16,
    f17, f18, f19, f20, f21, f22, f23, f24, execute, help, menu, select, stop, again, undo, cut,
    copy, paste, find, mute, volumeUp, volumeDown,
    keypadComma = 133, keypadEqualsAs400, international1, international2, international3,
    international4, international5, international6, international7, international8, international9,
    language1, language2, language3, language4, language5, language6, language7, language8,
    language9, alternateErase, systemRequest, cancel, clear,
    keypad00 = 176, keypad000,
    keypadLeftParenthesis = 182, keypadRightParenthesis,
    leftControl = 224, leftShift, leftAlt, leftMeta, rightControl, rightShift, rightAlt, rightMeta,
    mode = 257, mediaNext, mediaPrevious, mediaStop, mediaPlay, mediaMute, mediaSelect, browser,
    mail, calculator, computer, browserSearch, browserHome, browserBack, browserForward,
    browserStop, browserRefresh, browserBookmarks,
    mouseLeft = 512, mouseMiddle, mouseRight, mouseBack, mouseForward,
    padSouth = 768, padEast, padWest, padNorth, padBack, padGuide, padStart, padLeftStick,
    padRightStick, padLeftShoulder, padRightShoulder, padUp, padDown, padLeft, padRight, padShare,
    padPaddle1, padPaddle2, padPaddle3, padPaddle4, padTouchpad,
    padLeftTrigger = 832, padRightTrigger,
};
// clang-format on
GRAFT_ENUM(Button, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z,
           digit1, digit2, digit3, digit4, digit5, digit6, digit7, digit8, digit9, digit0, enter,
           escape, backspace, tab, space, minus, equals, leftBracket, rightBracket, backslash,
           nonUsHash, semicolon, apostrophe, grave, comma, period, slash, capsLock, f1, f2, f3, f4,
           f5, f6, f7, f8, f9, f10, f11, f12, printScreen, scrollLock, pause, insert, home, pageUp,
           deleteForward, end, pageDown, right, left, down, up, numLock, keypadDivide,
           keypadMultiply, keypadMinus, keypadPlus, keypadEnter, keypad1, keypad2, keypad3, keypad4,
           keypad5, keypad6, keypad7, keypad8, keypad9, keypad0, keypadPeriod, nonUsBackslash,
           application, power, keypadEquals, f13, f14, f15, f16, f17, f18, f19, f20, f21, f22, f23,
           f24, execute, help, menu, select, stop, again, undo, cut, copy, paste, find, mute,
           volumeUp, volumeDown, keypadComma, keypadEqualsAs400, international1, international2,
           international3, international4, international5, international6, international7,
           international8, international9, language1, language2, language3, language4, language5,
           language6, language7, language8, language9, alternateErase, systemRequest, cancel, clear,
           keypad00, keypad000, keypadLeftParenthesis, keypadRightParenthesis, leftControl,
           leftShift, leftAlt, leftMeta, rightControl, rightShift, rightAlt, rightMeta, mode,
           mediaNext, mediaPrevious, mediaStop, mediaPlay, mediaMute, mediaSelect, browser, mail,
           calculator, computer, browserSearch, browserHome, browserBack, browserForward,
           browserStop, browserRefresh, browserBookmarks, mouseLeft, mouseMiddle, mouseRight,
           mouseBack, mouseForward, padSouth, padEast, padWest, padNorth, padBack, padGuide,
           padStart, padLeftStick, padRightStick, padLeftShoulder, padRightShoulder, padUp, padDown,
           padLeft, padRight, padShare, padPaddle1, padPaddle2, padPaddle3, padPaddle4, padTouchpad,
           padLeftTrigger, padRightTrigger);

/// A resource. The engine writes the first three fields between frames, and core derives the rest.
struct Buttons {
    std::set<Button> held{};
    /// How far each is pulled, from 0 to 1.
    float leftTrigger = 0;
    float rightTrigger = 0;

    /// What has changed since the frame before, and what was held as the latest frame started.
    std::set<Button> pressed{};
    std::set<Button> released{};
    std::set<Button> seen{};

    bool isHeld(Button button) const { return held.contains(button); }
    bool wasPressed(Button button) const { return pressed.contains(button); }
    bool wasReleased(Button button) const { return released.contains(button); }

    /// -1, 0 or 1.
    float axis(Button negative, Button positive) const {
        return (isHeld(positive) ? 1.0F : 0.0F) - (isHeld(negative) ? 1.0F : 0.0F);
    }
};
GRAFT_TYPE(Buttons, "core.Buttons");

/// A resource: as PeerInputs, for Buttons.
struct PeerButtons {
    std::map<std::string, Buttons> peers{};

    /// Null unless the peer has joined. The pointer lasts until the next frame.
    Buttons* find(std::uint64_t peer) {
        const auto found = peers.find(peerKey(peer));
        return found != peers.end() ? &found->second : nullptr;
    }
};
GRAFT_TYPE(PeerButtons, "core.PeerButtons");

/// As `inputOf`. It needs `plugin.uses` of Buttons, and of PeerButtons.
inline const Buttons& buttonsOf(Actor actor) {
    return detail::ofPeer<Buttons, PeerButtons>(actor);
}

}  // namespace graft::core

#include <graft/restore_macros.h>
