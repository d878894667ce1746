#pragma once

#include <graft/host/value.hpp>

#include <string>

namespace graft::host {

/// A short rendering of a value for an error message.
std::string mention(const Value& value);

}  // namespace graft::host
