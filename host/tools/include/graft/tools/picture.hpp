// What the command `view` gives: all that a viewport draws of the standard components.
#pragma once
#include <graft/hide_macros.h>

#include <graft/host/value.hpp>
#include <graft/plugins/core.hpp>

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace graft::tools {

/// A flat form in the World.
struct Figure {
    float radius() const {
        return std::abs(right.x) + std::abs(right.y) + std::abs(up.x) + std::abs(up.y);
    }

    core::Form form = core::Form::box;
    Vec3 centre{};
    /// From the centre to its edges.
    Vec3 right{};
    Vec3 up{};
    core::Color colour{};
    /// Zero, or one more than the place of its image in `Picture::sprites`.
    std::uint32_t sprite = 0;
};

struct Lamp {
    core::Light light;
    core::Transform pose;
};

struct Caption {
    core::Text text;
    Vec3 position;
};

/// A closed line around a collider, or along a joint.
struct Wire {
    std::vector<Vec3> points;
    core::Color colour;
};

struct CameraView {
    Vec3 centre;
    float height = 20;
};

/// Its lists hold only what is in view.
struct Picture {
    /// Whether the plugin that has the shapes is loaded.
    bool hasShapes = false;
    CameraView camera;
    core::Look look;
    /// With the sprites, in the order of drawing.
    std::vector<Figure> shapes;
    std::vector<core::Sprite> sprites;
    /// The rows of every swarm that has a `position`, and maybe a `size` and a `color`.
    std::vector<Figure> particles;
    /// The figures in view that were too many.
    std::uint32_t leftOut = 0;
    std::vector<Lamp> lamps;
    std::vector<Caption> captions;
    std::vector<Wire> wires;
    /// In the order of drawing.
    std::vector<core::ScreenBar> bars;
    std::vector<core::ScreenText> texts;
    /// Of the selected actor: its figure if that is in view, and its place if it has one.
    std::optional<Figure> selection;
    std::optional<Vec3> selectedAt;
};

/// Its numbers, packed into one string, and its texts. The form may change in any release.
host::Value valueOfPicture(Picture picture);

/// The reverse. Any value gives a picture that is safe to draw.
Picture pictureIn(const host::Value& value);

}  // namespace graft::tools

#include <graft/restore_macros.h>
