// Giving `shapeshifter` a type.
#pragma once

#include "../fixtures/shape.hpp"
#include "support/scratch.hpp"

#include <sstream>

namespace graft::test {

using shapes::Shape;

/// Builds the plugin in `directory`, with `shape` as its component.
inline fs::path installShape(const Shape& shape, const fs::path& directory) {
    return install("shapeshifter", directory, (std::ostringstream() << shape).str());
}

/// The component "s.Data" with these fields.
inline Shape dataOf(std::vector<Shape> fields) {
    return {.kind = "struct", .name = "s.Data", .parts = std::move(fields)};
}

}  // namespace graft::test
