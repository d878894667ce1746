// A panel edits a copy of a value, while the game or another client may change the value itself.
#pragma once

#include "console/commands.hpp"

namespace graft::tools {

/// For `amend set` and `amend resource`, whose JSON is `{"was": …, "now": …}`. It replaces the JSON
/// with the field's present value, changed as from the one to the other.
host::Status resolveAmendment(const Game& game, const BuiltInCommand& command,
                              Invocation& invocation);

}  // namespace graft::tools
