// Giving `shapeshifter` a type.
#pragma once

#include "../fixtures/shape.hpp"
#include "support/scratch.hpp"

#include <sstream>

namespace graft::test {

using shapes::Shape;

/// Builds the plugin in `directory`, with these components.
inline fs::path installShapes(const std::vector<Shape>& components, const fs::path& directory) {
    std::ostringstream script;
    for (const Shape& component : components) {
        script << component << '\n';
    }
    return install("shapeshifter", directory, script.str());
}

inline fs::path installShape(const Shape& shape, const fs::path& directory) {
    return installShapes({shape}, directory);
}

/// The component "s.Data" with these fields.
inline Shape dataOf(std::vector<Shape> fields) {
    return {.kind = "struct", .name = "s.Data", .parts = std::move(fields)};
}

}  // namespace graft::test
