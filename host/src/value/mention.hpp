#pragma once

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <string>

namespace graft::host {

/// A short rendering of a value for an error message.
std::string mention(const Value& value);

/// "expected WHAT, found ...".
Error wrongValue(std::string_view what, const Value& found);

}  // namespace graft::host
