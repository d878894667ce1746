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

}  // namespace graft::core
