#pragma once

#include "plugins/lua_stage.hpp"

namespace graft::test {

class LuaData : public LuaStage {
protected:
    /// What `update` prints: the same at once, after a reload of the file and of the plugin, and
    /// after each kind of save.
    std::string printedBy(const std::string& source) {
        run(source);
        std::string first = printed();
        asset("a.lua", source + "\n-- edited");
        EXPECT_EQ(printed(), "reloaded a.lua\n" + first);
        reload("lua");
        EXPECT_EQ(printed(), first);
        for (const host::SaveFormat format : {host::SaveFormat::json, host::SaveFormat::snapshot}) {
            restore(format);
            EXPECT_EQ(printed(), first);
        }
        return first;
    }

    /// In the next frame.
    std::string printed() {
        step();
        std::string all;
        for (const std::string& line : trace()) {
            all.append(all.empty() ? "" : "\n").append(line);
        }
        return all;
    }

    /// Loads or edits a scene that gives a.lua this data.
    void give(const std::string& data) {
        const std::string text =
            R"({"actors": [{"name": "x", "components": {"lua.Scripts": {"file": "a.lua", "data": )" +
            data + "}}}]}";
        must(world().find("x") ? world().reloadSceneText(text, "level")
                               : world().loadSceneText(text, "level"));
    }
};

}  // namespace graft::test
