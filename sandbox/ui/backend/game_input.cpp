#include "ui/backend/game_input.hpp"

#include <array>

namespace graft::sandbox {
namespace {

using core::Key;

Key keyAfter(Key first, int steps) {
    return Key{static_cast<std::uint64_t>(first) << static_cast<unsigned>(steps)};
}

Key keyAt(SDL_Scancode place) {
    if (place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z) {
        return keyAfter(Key::a, place - SDL_SCANCODE_A);
    }
    if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_0) {
        return keyAfter(Key::digit0, (place - SDL_SCANCODE_1 + 1) % 10);
    }
    constexpr auto others =
        std::to_array<std::pair<SDL_Scancode, Key>>({{SDL_SCANCODE_LEFT, Key::left},
                                                     {SDL_SCANCODE_RIGHT, Key::right},
                                                     {SDL_SCANCODE_UP, Key::up},
                                                     {SDL_SCANCODE_DOWN, Key::down},
                                                     {SDL_SCANCODE_SPACE, Key::space},
                                                     {SDL_SCANCODE_RETURN, Key::enter},
                                                     {SDL_SCANCODE_ESCAPE, Key::escape},
                                                     {SDL_SCANCODE_TAB, Key::tab},
                                                     {SDL_SCANCODE_BACKSPACE, Key::backspace},
                                                     {SDL_SCANCODE_LSHIFT, Key::shift},
                                                     {SDL_SCANCODE_RSHIFT, Key::shift},
                                                     {SDL_SCANCODE_LCTRL, Key::control},
                                                     {SDL_SCANCODE_RCTRL, Key::control},
                                                     {SDL_SCANCODE_LALT, Key::alt},
                                                     {SDL_SCANCODE_RALT, Key::alt}});
    const auto found = std::ranges::find(others, place, &std::pair<SDL_Scancode, Key>::first);
    return found != others.end() ? found->second : Key{};
}

Key keyOfButton(std::uint8_t button) {
    constexpr std::array keys{Key{}, Key::mouseLeft, Key::mouseMiddle, Key::mouseRight};
    return button < keys.size() ? keys.at(button) : Key{};
}

}  // namespace

void GameInput::press(Key key, bool down, bool wanted) {
    if (!down) {
        next_.held = next_.held & ~key;
    } else if (wanted) {
        next_.held = next_.held | key;
        tapped_ = tapped_ | key;
    }
}

void GameInput::handleEvent(const SDL_Event& event, bool hasKeys, bool hasMouse) {
    if ((event.type == SDL_KEYDOWN && event.key.repeat == 0) || event.type == SDL_KEYUP) {
        press(keyAt(event.key.keysym.scancode), event.type == SDL_KEYDOWN, hasKeys);
    } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
        press(keyOfButton(event.button.button), event.type == SDL_MOUSEBUTTONDOWN, hasMouse);
    } else if (event.type == SDL_MOUSEWHEEL && hasMouse) {
        next_.wheel += event.wheel.preciseY;
    }
}

void GameInput::forgetTaps() {
    tapped_ = {};
    next_.wheel = 0;
}

void GameInput::feed(Game& game) {
    const Key held = next_.held | tapped_;
    const float wheel = next_.wheel;
    forgetTaps();
    // Keys that go with clicks and with switching windows do not take over from a replay.
    if (game.isReplaying() &&
        (held & ~(Key::shift | Key::control | Key::alt | Key::tab | Key::mouseMiddle)) == Key{}) {
        return;
    }
    // After a jump the World has the keys of another time.
    host::World& world = game.world();
    const bool hasJumped = std::exchange(world_, &world) != &world || frame_ != world.frame();
    frame_ = world.frame() + 1;
    host::Value fields = host::Value::Object{};
    if (hasJumped || held != written_.held) {
        const std::string bits = std::to_string(static_cast<std::uint64_t>(held));
        fields.set("held", held != Key{} ? host::Value::List{bits} : host::Value::List{});
    }
    if (hasJumped || next_.pointer != written_.pointer) {
        fields.set("pointer",
                   host::Value::Object{{"x", next_.pointer.x}, {"y", next_.pointer.y}, {"z", 0}});
    }
    if (wheel != 0) {
        fields.set("wheel", wheel);
    }
    written_ = {.held = held, .pointer = next_.pointer};
    if (fields != host::Value::Object{} && world.getResource(typeName<core::Input>(), "wheel")) {
        (void)world.setResource(typeName<core::Input>(), {}, fields);
    }
}

}  // namespace graft::sandbox
