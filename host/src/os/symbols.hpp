#pragma once

#include <graft/host/fault.hpp>

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace graft::host {

/// The functions, files and lines of instructions that are mapped now. An instruction in an inlined
/// function gives several frames, the innermost first.
std::vector<Fault::Frame> symbolise(std::span<const std::uintptr_t> instructions);

/// For `symbolise`: calls `resolve` once for each instruction, however deep a recursion is.
template <class Resolve>
std::vector<Fault::Frame> framesOfEach(std::span<const std::uintptr_t> instructions,
                                       Resolve resolve) {
    std::map<std::uintptr_t, std::vector<Fault::Frame>> known;
    std::vector<Fault::Frame> frames;
    for (const std::uintptr_t instruction : instructions) {
        std::vector<Fault::Frame>& found = known[instruction];
        if (found.empty()) {
            found = resolve(instruction);
        }
        frames.insert(frames.end(), found.begin(), found.end());
    }
    return frames;
}

}  // namespace graft::host
