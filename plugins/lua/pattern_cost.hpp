#pragma once

#include <cstddef>
#include <string_view>

namespace graft::lua {

/// About the most steps that Lua's matcher can take on a text of that size. It backtracks, and no
/// limit can stop it once it runs.
double worstStepsOf(std::string_view pattern, std::size_t textSize);

}  // namespace graft::lua
