#pragma once

#include "support/process.hpp"
#include "support/scratch.hpp"

#include <string>
#include <vector>

namespace graft::test {

/// The demo as a project of its own, whose build compiles enemies.cpp.
class ArenaCopy {
public:
    /// CMake builds it, as for `./dev run`.
    ArenaCopy() {
        fs::copy(GRAFT_SOURCE_DIR "/plugins/arena", folder_ / "source");
        writeText(
            folder_ / "graft.json",
            R"({"plugins": "build/plugins", "scenes": "source/scene.json", "sources": "source",
                  "prepare": "cmake -S source -B build -G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_COMPILER=)" GRAFT_CXX_COMPILER
            R"( && cmake --build build", "build": "cmake --build build"})");
    }

    /// One call of the compiler builds it.
    explicit ArenaCopy(const std::string& flags) : ArenaCopy() {
        fs::copy(GRAFT_BINARY_DIR "/lib/graft/plugins/arena", folder_ / "plugins");
        fs::create_directory_symlink(GRAFT_SOURCE_DIR, folder_ / "graft");
        writeText(
            folder_ / "graft.json",
            R"({"plugins": "plugins", "scenes": "source/scene.json", "sources": "source", "build": ")" GRAFT_CXX_COMPILER
            " -std=c++20 -shared -fPIC -fvisibility=hidden -Igraft/sdk/include "
            "-Igraft/plugins/include "
            "-Wl,--version-script=graft/sdk/cmake/plugin_exports.map source/enemies.cpp -o "
            "plugins/enemies" GRAFT_SUFFIX " " +
                flags + "\"}");
    }

    Words arguments(Words more = {}) const {
        more.insert(more.begin(), {"--config", folder_ / "graft.json"});
        return more;
    }

    fs::path source(const std::string& name) const { return folder_ / "source" / name; }

private:
    Scratch folder_;
};

}  // namespace graft::test
