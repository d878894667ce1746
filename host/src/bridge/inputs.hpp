// The calls of the C tables that are made from outside callbacks, as data that a Journal can keep.
#pragma once

#include "dispatch/dispatcher.hpp"
#include "persist/node.hpp"

namespace graft::host {

using AnyEntry = void (*)();

/// Empty for one that changes nothing that a save holds.
std::string_view inputNameOf(AnyEntry entry);

/// Makes such a call again. Nothing if `input` is none of them.
std::optional<Status> repeatCall(Dispatcher& world, Node input);

}  // namespace graft::host
