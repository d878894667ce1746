#pragma once

#include <graft/host/value.hpp>

#include <string>

namespace graft::sandbox {

/// As JSON for people: whatever fits a line of 100 columns stands on one.
std::string layOut(const host::Value& value);

}  // namespace graft::sandbox
