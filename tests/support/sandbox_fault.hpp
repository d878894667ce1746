#pragma once

#include "support/backtraces.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"

namespace graft::test {

/// A folder with `faulty`, for the real sandbox.
class SandboxFault : public testing::Test {
protected:
    SandboxFault() { install("faulty_v1", plugins_.path()); }

    /// Arguments that run a scene with one actor, which fails in `update`.
    Words running(const std::string& how, Words options) const {
        writeText(
            plugins_ / "scene.json",
            R"({"actors": [{"name": "bomb", "components": {"faulty.Bomb": {"fuse": {"in": "update", "how": ")" +
                how + R"("}}}}]})");
        options.insert(options.begin(),
                       {"run", plugins_.path(), "--scene", plugins_ / "scene.json"});
        return options;
    }

    const fs::path& directory() const { return plugins_.path(); }

private:
    Scratch plugins_;
};

}  // namespace graft::test
