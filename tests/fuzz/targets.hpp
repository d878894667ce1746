// Everything that Graft parses or validates, as functions of any bytes. See docs/contributing.md.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graft::fuzz {

struct Target {
    /// Also of its folder in the corpus.
    std::string_view name;
    /// Whether Graft accepted the bytes. It throws if a promise is broken.
    bool (*run)(std::string_view bytes);
    /// Inputs that are accepted, to start a search from.
    std::vector<std::string> (*seeds)();
};

std::span<const Target> targets();

Target sceneTarget();
Target jsonSaveTarget();
Target snapshotTarget();
Target recordingTarget();
Target clipTarget();
Target consoleTarget();
Target linkTarget();
Target repliesTarget();
Target descriptorTarget();
Target callsTarget();
Target scriptTarget();

}  // namespace graft::fuzz
