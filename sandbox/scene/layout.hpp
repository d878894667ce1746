#pragma once

#include <graft/host/value.hpp>

#include <string>

namespace graft::sandbox {

/// Formats JSON for people: whatever fits a line of 100 columns stays on one line.
std::string layOut(const host::Value& value);

}  // namespace graft::sandbox
