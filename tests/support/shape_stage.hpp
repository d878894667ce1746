#pragma once

#include "support/shapes.hpp"
#include "support/stage.hpp"

namespace graft::test {

/// Builds of `shapeshifter`, and the actor "thing".
class ShapeStage : public Stage {
protected:
    ShapeStage() : Stage({.probeLimit = 0}) {}

    static Shape field(const std::string& name, Shape shape = {"int32"}) {
        shape.field = name;
        return shape;
    }
    static Shape structOf(const std::string& name, std::vector<Shape> fields,
                          std::vector<shapes::Move> moves = {}) {
        return {
            .kind = "struct", .name = name, .parts = std::move(fields), .moves = std::move(moves)};
    }
    static Shape holding(const std::string& kind, std::vector<Shape> parts) {
        return {.kind = kind, .number = 2, .parts = std::move(parts)};
    }

    /// Loads the first build, and gives the thing's "s.Data" this value.
    void begin(const std::vector<Shape>& components, std::string_view json) {
        installShapes(components, directory());
        load({});
        set(spawn("s.Thing", "thing"), "s.Data", "", json);
    }

    host::Report become(const std::vector<Shape>& components, host::Force force = host::Force::no) {
        installShapes(components, directory());
        return runtime().reload({}, force);
    }

    /// What the report says of the types.
    std::string changesOf(const std::vector<Shape>& components) {
        std::string text;
        for (const std::string& line : describe(must(become(components)))) {
            text += line.starts_with("reloaded") ? "" : (text.empty() ? "" : "; ") + line;
        }
        return text;
    }

    std::string data(std::string_view path = {}) const {
        return get(named("thing"), "s.Data", path);
    }

    /// "type.field count" for all that is parked.
    Trace parked() const {
        Trace lines;
        for (const host::Parked& each : must(world().parked())) {
            lines.push_back(each.type + "." + each.field + " " + std::to_string(each.values));
        }
        return lines;
    }
};

}  // namespace graft::test
