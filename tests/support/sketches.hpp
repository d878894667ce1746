#pragma once

#include "support/scratch.hpp"

namespace graft::test {

/// Writes a build of the plugin `name` into `directory`; see fixtures/sketch.cpp. In `script` a
/// semicolon may stand for the end of a line.
inline fs::path installSketch(const fs::path& directory, const std::string& name, int build,
                              std::string script) {
    script = "plugin " + name + " " + std::to_string(build) + "\n" + script + '\0';
    for (char& letter : script) {
        letter = letter == ';' ? '\n' : letter;
    }
    std::string bytes = readText(fixture("sketch"));
    bytes.replace(bytes.find("<the script goes here>"), script.size(), script);
    fs::path file = directory / (name + GRAFT_SUFFIX);
    writeText(file, bytes);
    return file;
}

}  // namespace graft::test
