#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>

#include <cstdint>

namespace graft::core {

/// Keys by their place on a US keyboard, and the buttons of a mouse and of a gamepad.
// clang-format off
enum class Key : std::uint64_t {
    a = 1ULL << 0U, b = a << 1U, c = a << 2U, d = a << 3U, e = a << 4U, f = a << 5U, g = a << 6U,
    h = a << 7U, i = a << 8U, j = a << 9U, k = a << 10U, l = a << 11U, m = a << 12U, n = a << 13U,
    o = a << 14U, p = a << 15U, q = a << 16U, r = a << 17U, s = a << 18U, t = a << 19U,
    u = a << 20U, v = a << 21U, w = a << 22U, x = a << 23U, y = a << 24U, z = a << 25U,
    digit0 = a << 26U, digit1 = a << 27U, digit2 = a << 28U, digit3 = a << 29U, digit4 = a << 30U,
    digit5 = a << 31U, digit6 = a << 32U, digit7 = a << 33U, digit8 = a << 34U, digit9 = a << 35U,
    left = a << 36U, right = a << 37U, up = a << 38U, down = a << 39U,
    space = a << 40U, enter = a << 41U, escape = a << 42U, tab = a << 43U, backspace = a << 44U,
    shift = a << 45U, control = a << 46U, alt = a << 47U,
    mouseLeft = a << 48U, mouseRight = a << 49U, mouseMiddle = a << 50U,
    padSouth = a << 51U, padEast = a << 52U, padWest = a << 53U, padNorth = a << 54U,
    padLeftShoulder = a << 55U, padRightShoulder = a << 56U,
    padLeftTrigger = a << 57U, padRightTrigger = a << 58U, padStart = a << 59U, padBack = a << 60U
};
// clang-format on
GRAFT_FLAGS(Key, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z,
            digit0, digit1, digit2, digit3, digit4, digit5, digit6, digit7, digit8, digit9, left,
            right, up, down, space, enter, escape, tab, backspace, shift, control, alt, mouseLeft,
            mouseRight, mouseMiddle, padSouth, padEast, padWest, padNorth, padLeftShoulder,
            padRightShoulder, padLeftTrigger, padRightTrigger, padStart, padBack);

constexpr Key operator|(Key one, Key other) {
    return Key{static_cast<std::uint64_t>(one) | static_cast<std::uint64_t>(other)};
}

constexpr Key operator&(Key one, Key other) {
    return Key{static_cast<std::uint64_t>(one) & static_cast<std::uint64_t>(other)};
}

constexpr Key operator~(Key keys) {
    return Key{~static_cast<std::uint64_t>(keys)};
}

/// A resource. The engine writes the first five fields between frames, and core derives the rest.
struct Input {
    Key held{};
    /// The point of the World that the mouse is over.
    Vec3 pointer{};
    /// How far the wheel has turned for this frame; core sets it to zero afterwards.
    float wheel = 0;
    /// Each axis from -1 to 1.
    Vec3 leftStick{};
    Vec3 rightStick{};

    /// What has changed since the frame before, and what was held as the latest frame started.
    Key pressed{};
    Key released{};
    Key seen{};

    /// Each is true for any of `keys`.
    bool isHeld(Key keys) const { return (held & keys) != Key{}; }
    bool wasPressed(Key keys) const { return (pressed & keys) != Key{}; }
    bool wasReleased(Key keys) const { return (released & keys) != Key{}; }

    /// -1, 0 or 1.
    float axis(Key negative, Key positive) const {
        return (isHeld(positive) ? 1.0F : 0.0F) - (isHeld(negative) ? 1.0F : 0.0F);
    }
};
GRAFT_TYPE(Input, "core.Input");

}  // namespace graft::core

#include <graft/restore_macros.h>
