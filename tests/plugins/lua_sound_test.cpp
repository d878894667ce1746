#include "plugins/lua_stage.hpp"

namespace graft::test {
namespace {

using LuaSound = LuaStage;

TEST_F(LuaSound, AScriptQueuesSoundsByName) {
    scene(R"({"components": {"core.Music": {}}})");
    run(R"(function update() world.playSound("a.wav") world.playSound("b.ogg", 0.5) end)");
    frames(2);
    EXPECT_EQ(must(world().getResource("core.Sounds", "due")),
              host::Value(host::Value::Object{{"a.wav", 1.0F}, {"b.ogg", 0.5F}}));
}

}  // namespace
}  // namespace graft::test
