#pragma once

#include "types/node.hpp"

namespace graft::host {

/// Reads what `describeType` gave, and lays out plain parts as C would. Null after a failure.
std::shared_ptr<Type> readType(Node node, unsigned levels = Type::mostLevels);

}  // namespace graft::host
