#pragma once

#include <graft/graft.hpp>

namespace graft::core {

/// Declares the resources of the input, and the systems that keep them.
void describeInput(Plugin& plugin);

/// Call it in `onLoad`. From then on, each peer that has joined has its entries.
void observePeers(World world);

}  // namespace graft::core
