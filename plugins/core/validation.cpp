// The values that core's components refuse.
#include "common/checks.hpp"

#include <graft/plugins/core.hpp>

namespace graft::core {
namespace {

using common::Check;

Check checked(const Color& color) {
    return Check()
        .between("color.r", color.r, 0, 1)
        .between("color.g", color.g, 0, 1)
        .between("color.b", color.b, 0, 1)
        .between("color.a", color.a, 0, 1);
}

}  // namespace

bool Transform::validate(Actor self) const {
    return Check()
        .finite("position", position)
        .finite("rotation", rotation)
        .finite("scale", scale)
        .acceptOrRefuse(self);
}

bool Shape::validate(Actor self) const {
    return checked(color).positive("size", size).acceptOrRefuse(self);
}

bool Light::validate(Actor self) const {
    return checked(color)
        .between("intensity", intensity, 0, common::largest)
        .positive("range", range)
        .between("cone", cone, 0, 360)
        .acceptOrRefuse(self);
}

bool Camera::validate(Actor self) const {
    return Check()
        .positive("height", height)
        .between("fieldOfView", fieldOfView, 0, 179)
        .acceptOrRefuse(self);
}

bool Text::validate(Actor self) const {
    return checked(color).positive("height", height).acceptOrRefuse(self);
}

bool Sprite::validate(Actor self) const {
    constexpr float mostCells = 8192;
    return checked(color)
        .between("columns", static_cast<float>(columns), 1, mostCells)
        .between("rows", static_cast<float>(rows), 1, mostCells)
        .positive("size.x", size.x)
        .positive("size.y", size.y)
        .finite("size.z", size.z)
        .acceptOrRefuse(self);
}

bool ScreenText::validate(Actor self) const {
    return checked(color)
        .finite("offset", offset)
        .positive("height", height)
        .between("height", height, 0, 1)
        .acceptOrRefuse(self);
}

bool ScreenBar::validate(Actor self) const {
    return checked(color)
        .between("background.r", background.r, 0, 1)
        .between("background.g", background.g, 0, 1)
        .between("background.b", background.b, 0, 1)
        .between("background.a", background.a, 0, 1)
        .between("value", value, 0, 1)
        .finite("offset", offset)
        .positive("size.x", size.x)
        .positive("size.y", size.y)
        .finite("size.z", size.z)
        .acceptOrRefuse(self);
}

bool Music::validate(Actor self) const {
    return Check().between("volume", volume, 0, 1).acceptOrRefuse(self);
}

}  // namespace graft::core
