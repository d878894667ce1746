#include "targets.hpp"

#include <array>

namespace graft::fuzz {

std::span<const Target> targets() {
    static const std::array all{sceneTarget(),      jsonSaveTarget(), snapshotTarget(),
                                recordingTarget(),  clipTarget(),     consoleTarget(),
                                descriptorTarget(), callsTarget(),    scriptTarget(),
                                linkTarget(),       repliesTarget()};
    return all;
}

}  // namespace graft::fuzz
