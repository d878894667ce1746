#pragma once

#include "support/standard_stage.hpp"

#include <graft/plugins/lua.hpp>

namespace graft::test {

class LuaStage : public StandardStage {
protected:
    LuaStage() { linkEngine<lua::Script, lua::Scripts, lua::Limits>({"lua"}); }

    /// An actor "x" that runs the source as a.lua.
    Actor run(std::string_view source) {
        asset("a.lua", source);
        scene(R"({"name": "x", "archetype": "w.Dummy", "components": {"lua.Scripts": "a.lua"}})");
        return engine().find("x");
    }

    /// The lines that the statements log, as the `start` of an actor "x" that then ends.
    std::string logOf(const std::string& statements) {
        const std::string file = "s" + std::to_string(++files_) + ".lua";
        asset(file, "function start(self) " + statements + " end");
        scene(R"({"name": "x", "archetype": "w.Dummy", "components": {"lua.Scripts": ")" + file +
              "\"}}");
        engine().find("x").destroy();
        std::string all;
        for (const std::string& line : trace()) {
            all += (all.empty() ? "" : "\n") + line;
        }
        return all;
    }

private:
    int files_ = 0;
};

}  // namespace graft::test
