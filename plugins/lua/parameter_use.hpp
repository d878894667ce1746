#pragma once

#include <string_view>

namespace graft::lua {

/// True only if a function does nothing with its parameter but read fields, as in `2 * tick.dt`.
/// Such a function can neither change the argument nor hand it on. `first` and `last` are the
/// function's lines in `source`. It goes by the text, so any doubt, even in a comment, gives false.
bool onlyReadsFields(std::string_view source, int first, int last, std::string_view parameter);

}  // namespace graft::lua
