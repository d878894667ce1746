#include "ui/backend/game_input.hpp"

#include <algorithm>
#include <array>

namespace graft::sandbox {
namespace {

using core::Button;
using core::Key;

static_assert(static_cast<int>(Button::volumeDown) == SDL_SCANCODE_VOLUMEDOWN &&
                  static_cast<int>(Button::clear) == SDL_SCANCODE_CLEAR &&
                  static_cast<int>(Button::rightMeta) == SDL_SCANCODE_RGUI &&
                  static_cast<int>(Button::browserBookmarks) == SDL_SCANCODE_AC_BOOKMARKS &&
                  static_cast<int>(Button::mouseLeft) >= SDL_NUM_SCANCODES,
              "a key's number is its scancode");

Key keyAfter(Key first, int steps) {
    return Key{static_cast<std::uint64_t>(first) << static_cast<unsigned>(steps)};
}

/// None for a button that core.Input lacks.
Key keyOf(Button button) {
    const int place = static_cast<int>(button);
    if (place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z) {
        return keyAfter(Key::a, place - SDL_SCANCODE_A);
    }
    if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_0) {
        return keyAfter(Key::digit0, (place - SDL_SCANCODE_1 + 1) % 10);
    }
    constexpr auto others =
        std::to_array<std::pair<Button, Key>>({{Button::left, Key::left},
                                               {Button::right, Key::right},
                                               {Button::up, Key::up},
                                               {Button::down, Key::down},
                                               {Button::space, Key::space},
                                               {Button::enter, Key::enter},
                                               {Button::escape, Key::escape},
                                               {Button::tab, Key::tab},
                                               {Button::backspace, Key::backspace},
                                               {Button::leftShift, Key::shift},
                                               {Button::rightShift, Key::shift},
                                               {Button::leftControl, Key::control},
                                               {Button::rightControl, Key::control},
                                               {Button::leftAlt, Key::alt},
                                               {Button::rightAlt, Key::alt},
                                               {Button::mouseLeft, Key::mouseLeft},
                                               {Button::mouseRight, Key::mouseRight},
                                               {Button::mouseMiddle, Key::mouseMiddle},
                                               {Button::padSouth, Key::padSouth},
                                               {Button::padEast, Key::padEast},
                                               {Button::padWest, Key::padWest},
                                               {Button::padNorth, Key::padNorth},
                                               {Button::padLeftShoulder, Key::padLeftShoulder},
                                               {Button::padRightShoulder, Key::padRightShoulder},
                                               {Button::padLeftTrigger, Key::padLeftTrigger},
                                               {Button::padRightTrigger, Key::padRightTrigger},
                                               {Button::padStart, Key::padStart},
                                               {Button::padBack, Key::padBack}});
    const auto found = std::ranges::find(others, button, &std::pair<Button, Key>::first);
    return found != others.end() ? found->second : Key{};
}

/// Not the keys that go with clicks, with the window's controls, or with the desktop.
bool takesOverFromReplay(Button button) {
    const auto isAmong = [&](Button first, Button last) {
        return button >= first && button <= last;
    };
    return button != Button::tab && !isAmong(Button::capsLock, Button::pause) &&
           !isAmong(Button::mute, Button::volumeDown) &&
           (button < Button::leftControl || button >= Button::mouseLeft) &&
           button != Button::mouseMiddle;
}

host::Value valueOfVector(Vec3 vector) {
    return host::Value::Object{{"x", vector.x}, {"y", vector.y}, {"z", 0}};
}

/// `probe` is a field that tells whether core is there to have the resource.
void writeFields(host::World& world, std::string_view resource, std::string_view probe,
                 const host::Value& fields) {
    if (fields != host::Value::Object{} && world.getResource(resource, probe)) {
        (void)world.setResource(resource, {}, fields);
    }
}

}  // namespace

void GameInput::press(Button button, bool down, bool wanted) {
    if (!down) {
        held_.erase(button);
    } else if (wanted) {
        held_.insert(button);
        tapped_.insert(button);
    }
}

void GameInput::handleEvent(const SDL_Event& event, bool hasKeys, bool hasMouse) {
    gamepads_.handleEvent(event);
    if ((event.type == SDL_KEYDOWN && event.key.repeat == 0) || event.type == SDL_KEYUP) {
        const SDL_Scancode place = event.key.keysym.scancode;
        press(static_cast<Button>(place), event.type == SDL_KEYDOWN,
              hasKeys && place != SDL_SCANCODE_UNKNOWN);
    } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
        press(static_cast<Button>(static_cast<int>(Button::mouseLeft) + event.button.button -
                                  SDL_BUTTON_LEFT),
              event.type == SDL_MOUSEBUTTONDOWN, hasMouse);
    } else if (event.type == SDL_MOUSEWHEEL && hasMouse) {
        wheel_ += event.wheel.preciseY;
    } else if (event.type == SDL_CONTROLLERBUTTONDOWN) {
        tapped_.insert(Gamepads::buttonOf(event.cbutton.button));
    }
}

void GameInput::forgetTaps() {
    tapped_.clear();
    wheel_ = 0;
}

void GameInput::feed(const tools::Tools& game) {
    Gamepads::State pads = gamepads_.read();
    core::Buttons buttons{std::move(pads.held), pads.leftTrigger, pads.rightTrigger};
    buttons.held.insert(held_.begin(), held_.end());
    buttons.held.insert(tapped_.begin(), tapped_.end());
    core::Input input{{}, pointer_, wheel_, pads.leftStick, pads.rightStick};
    for (const Button button : buttons.held) {
        input.held = input.held | keyOf(button);
    }
    forgetTaps();
    // A worn stick may rest just beyond its dead zone.
    constexpr float pushed = 0.5F;
    if (game.isReplaying() && std::ranges::none_of(buttons.held, takesOverFromReplay) &&
        dot(pads.leftStick, pads.leftStick) + dot(pads.rightStick, pads.rightStick) <
            pushed * pushed) {
        return;
    }
    // After a jump the World has the keys of another time.
    host::World& world = *game.world();
    const bool hasJumped = std::exchange(world_, &world) != &world || frame_ != world.frame();
    frame_ = world.frame() + 1;
    writeInput(world, input, hasJumped);
    writeButtons(world, buttons, hasJumped);
}

void GameInput::writeInput(host::World& world, const core::Input& input, bool whole) {
    host::Value fields = host::Value::Object{};
    if (whole || input.held != writtenInput_.held) {
        const std::string bits = std::to_string(static_cast<std::uint64_t>(input.held));
        fields.set("held", input.held != Key{} ? host::Value::List{bits} : host::Value::List{});
    }
    for (const auto& [name, field] : {std::pair("pointer", &core::Input::pointer),
                                      {"leftStick", &core::Input::leftStick},
                                      {"rightStick", &core::Input::rightStick}}) {
        if (whole || input.*field != writtenInput_.*field) {
            fields.set(name, valueOfVector(input.*field));
        }
    }
    if (input.wheel != 0) {
        fields.set("wheel", input.wheel);
    }
    writtenInput_ = input;
    writeFields(world, typeName<core::Input>(), "wheel", fields);
}

void GameInput::writeButtons(host::World& world, const core::Buttons& buttons, bool whole) {
    host::Value fields = host::Value::Object{};
    if (whole || buttons.held != writtenButtons_.held) {
        host::Value::List numbers;
        for (const Button button : buttons.held) {
            numbers.emplace_back(std::to_string(static_cast<int>(button)));
        }
        fields.set("held", std::move(numbers));
    }
    for (const auto& [name, field] : {std::pair("leftTrigger", &core::Buttons::leftTrigger),
                                      {"rightTrigger", &core::Buttons::rightTrigger}}) {
        if (whole || buttons.*field != writtenButtons_.*field) {
            fields.set(name, buttons.*field);
        }
    }
    writtenButtons_ = buttons;
    writeFields(world, typeName<core::Buttons>(), "leftTrigger", fields);
}

}  // namespace graft::sandbox
