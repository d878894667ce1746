#include "plugins/lua_stage.hpp"

namespace graft::test {
namespace {

using LuaBelonging = LuaStage;

TEST_F(LuaBelonging, AScriptNamesMovesAndSpawnsBesideItsActor) {
    EXPECT_EQ(logOf(R"(
        self:setName("y") self:setLayer("roof") self:setPeer(4)
        local made = self:spawn("w.Dummy", {}, {name = "bar"})
        print(self:name(), made:layer(), made:scene(), made:peer(), #world.peers())
        made:leaveScene()
        print(made:scene() == "")
        self:setName("x"))"),
              "y roof scene 4 1\ntrue");
}

TEST_F(LuaBelonging, AScriptListsAndReparentsChildren) {
    scene(R"({"name": "ship", "components": {"core.Transform": {"position": {"x": 3}}},
              "children": [{"name": "mast"}]})");
    EXPECT_EQ(logOf(R"(
        local mast = world.find("ship"):children()[1]
        print(mast:name(), mast:parent():name())
        mast:reparent(nil)
        print(mast:parent(), mast:get("core.Transform", "position.x")))"),
              "mast ship\nnil 3.0");
}

TEST_F(LuaBelonging, AScriptCannotNameAFileForASlot) {
    EXPECT_TRUE(contains(logOf(R"(world.save("../x"))"), "is no save slot's name"));
}

TEST_F(LuaBelonging, AScriptOfTheWorldOutlastsItsSceneAndFollowsEdits) {
    asset("w.lua",
          "data = {n = 0, by = 1} function update(self) data.n = data.n + data.by self:log(data.n) "
          "end");
    must(world().loadSceneText(R"({"resources": {"lua.WorldScripts": "w.lua"}})", "s"));
    frames(2);
    must(world().reloadSceneText(
        R"({"resources": {"lua.WorldScripts": {"file": "w.lua", "data": {"by": 10}}}})", "s"));
    frames();
    must(world().unloadScene("s"));
    restore();
    frames();
    EXPECT_EQ(trace(), (Trace{"world: 1", "world: 2", "world: 12", "world: 22"}));

    must(world().setResource("lua.WorldScripts", "entries", host::Value::List{}));
    frames();
    EXPECT_EQ(world().count(), 0U);
    must(world().loadSceneText(R"({"resources": {"lua.WorldScripts": "nope.lua"}})", "s"));
    frames(3);
    EXPECT_EQ(trace("nope.lua").size(), 1U);
}

}  // namespace
}  // namespace graft::test
