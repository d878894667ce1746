// What a renderer reads. It draws the components that run, so each has a switch of its own.
#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace graft::core {

/// In sRGB, each from 0 to 1.
struct Color {
    float r = 1;
    float g = 1;
    float b = 1;
    float a = 1;

    bool operator==(const Color&) const = default;
};
GRAFT_TYPE(Color, "core.Color");

enum class Form { box, ball, wedge };
GRAFT_ENUM(Form, box, ball, wedge);

/// A flat-coloured solid.
struct Shape {
    /// Each fills a box of `size` around the actor. A wedge points along X.
    Form form = Form::box;
    Vec3 size{1, 1, 1};
    Color color{};
    /// Among those at one depth, a higher one is drawn later.
    std::int32_t order = 0;

    bool validate(Actor self) const;
};
GRAFT_TYPE(Shape, "core.Shape");

enum class LightKind { point, spot, sun };
GRAFT_ENUM(LightKind, point, spot, sun);

/// A source of light.
struct Light {
    /// A spot and a sun shine along X. A sun has no range.
    LightKind kind = LightKind::point;
    Color color{};
    /// Multiplies the colour.
    float intensity = 1;
    float range = 5;
    /// The whole width of a spot, in degrees.
    float cone = 60;

    bool validate(Actor self) const;
};
GRAFT_TYPE(Light, "core.Light");

/// It looks down Z. Of those that run, the one with the highest priority is used.
struct Camera {
    /// How much of the World it shows from top to bottom, if it has no perspective.
    float height = 20;
    /// From top to bottom in degrees; zero for no perspective.
    float fieldOfView = 0;
    std::int32_t priority = 0;

    bool validate(Actor self) const;
};
GRAFT_TYPE(Camera, "core.Camera");

/// Which part of a Text is at its actor.
enum class Align { left, center, right };
GRAFT_ENUM(Align, left, center, right);

/// Words that stand in the World.
struct Text {
    std::string text{};
    /// Of a line, in the World's units.
    float height = 1;
    Color color{};
    Align align = Align::center;

    bool validate(Actor self) const;
};
GRAFT_TYPE(Text, "core.Text");

/// The lighting of a whole World, and the settings that `onEnvironmentPreview` gets. It is a
/// message, so `preview.as<Look>()` needs `plugin.uses<Look>()`.
struct Look {
    Color background{0.05F, 0.05F, 0.07F};
    Color ambient{};
    /// Multiplies the intensity of every Light.
    float lights = 1;

    bool operator==(const Look&) const = default;
};
GRAFT_TYPE(Look, "core.Look");

/// A resource. An editor tries out a look by writing `preview`, and ends that by emptying it.
struct Environment {
    Look authored{};
    std::optional<Look> preview{};
    /// The preview that actors have last been told of.
    std::optional<Look> announced{};

    const Look& shown() const { return preview ? *preview : authored; }
};
GRAFT_TYPE(Environment, "core.Environment");

}  // namespace graft::core

#include <graft/restore_macros.h>
