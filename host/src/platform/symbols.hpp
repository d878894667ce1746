#pragma once

#include <graft/host/fault.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace graft::host {

/// The functions, files and lines of instructions that are mapped now. An instruction in an inlined
/// function gives several frames, the innermost first.
std::vector<Fault::Frame> symbolise(std::span<const std::uintptr_t> instructions);

}  // namespace graft::host
