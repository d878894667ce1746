// `require`, and reloading what it has loaded.
#include "plugins/lua_stage.hpp"

namespace graft::test {
namespace {

class LuaModules : public LuaStage {
protected:
    Trace play() {
        step();
        return trace();
    }
};

constexpr std::string_view greeter = R"(local words = require "lib.words"
function update() print(words.greet()) end)";

std::string wordsSaying(const std::string& text) {
    return "local M = {} function M.greet() return " + text + " end return M";
}

TEST_F(LuaModules, AnEditOfAModuleOrOfWhatThatRequiresReloadsTheScript) {
    asset("name.lua", "return 'Ann'");
    asset("lib/words.lua", "local name = require 'name'" + wordsSaying("'hello ' .. name"));
    run(std::string(greeter) + " function onReloaded() print('told') end");
    EXPECT_EQ(play(), Trace{"hello Ann"});
    asset("name.lua", "return 'Bob'");
    EXPECT_EQ(play(), (Trace{"reloaded a.lua", "told", "hello Bob"}));
    asset("lib/words.lua", wordsSaying("'bye'"));
    EXPECT_EQ(play(), (Trace{"reloaded a.lua", "told", "bye"}));
    asset("name.lua", "return 'unused'");
    EXPECT_EQ(play(), Trace{"bye"});
}

TEST_F(LuaModules, AnObjectInDataFollowsItsClassInAModule) {
    const auto foeHurtBy = [](int damage) {
        return "local Foe = {} Foe.__index = Foe function Foe:hurt() self.hp = self.hp - " +
               std::to_string(damage) +
               " end return { new = function() return setmetatable({hp = 100}, Foe) end }";
    };
    asset("foe.lua", foeHurtBy(1));
    run(R"(require "foe"
        function start() data.foe = require("foe").new() end
        function update() data.foe:hurt() print(data.foe.hp) end)");
    EXPECT_EQ(play(), Trace{"99"});
    asset("foe.lua", foeHurtBy(10));
    restore();
    EXPECT_EQ(play().back(), "89");
}

TEST_F(LuaModules, ASyntaxErrorInAModuleIsLoggedOnceAndTheOldRunsOnAlsoAfterThePluginsReload) {
    asset("lib/words.lua", wordsSaying("'old'"));
    run(greeter);
    asset("lib/words.lua", "\nreturn {");
    const Trace lines = play();
    ASSERT_EQ(lines.size(), 2U);
    EXPECT_TRUE(contains(lines[0], "refused: lib/words.lua:2: unexpected symbol"));
    reload("lua");
    EXPECT_EQ(play(), Trace{"old"});
}

TEST_F(LuaModules, TwoFilesThatNeedEachOthersEditMayBeSavedInEitherOrder) {
    asset("lib/words.lua", wordsSaying("'old'"));
    run(greeter);
    asset("a.lua", "local later = require 'later' function update() print(later) end");
    const Trace lines = play();
    ASSERT_EQ(lines.size(), 2U);
    EXPECT_TRUE(contains(lines[0], "refused: a.lua:1: require: "));
    EXPECT_TRUE(contains(lines[0], "later.lua"));
    asset("lib/words.lua", wordsSaying("'other'"));
    EXPECT_EQ(play(), Trace{"old"});
    asset("later.lua", "return 'new'");
    EXPECT_EQ(play(), (Trace{"reloaded a.lua", "new"}));
}

TEST_F(LuaModules, AnErrorInAModuleNamesItsLineAndItsCureWakesTheSlot) {
    asset("lib/words.lua", "\n" + wordsSaying("nil .. 1"));
    run(greeter);
    EXPECT_TRUE(contains(play().at(0), "x: lib/words.lua:2: attempt to concatenate"));
    asset("lib/words.lua", wordsSaying("'mended'"));
    EXPECT_EQ(play(), (Trace{"reloaded a.lua", "mended"}));
}

TEST_F(LuaModules, AModuleMayDefineAHookThatKeepsItsTick) {
    asset("hooks.lua",
          "function update(_, tick)\n data.ticks[#data.ticks + 1] = tick tick.dt = 0 end");
    run("data = { ticks = {} } require 'hooks' function lateUpdate(_, tick) print(tick.dt) end");
    EXPECT_EQ(play(), Trace{"0.25"});
}

TEST_F(LuaModules, NameEachMistake) {
    asset("egg.lua", "require 'hen'");
    asset("hen.lua", "require 'egg'");
    for (const auto& [source, cause] :
         {std::pair("require 'egg'", "hen.lua:1: egg.lua requires itself"),
          {"require '../secret.lua'", "require: "},
          {"for i = 1, 256 do pcall(require, 'm' .. i) end require 'egg'",
           "a file may require 256 modules"}}) {
        asset("b.lua", source);
        step();
        EXPECT_TRUE(contains(tryScene(R"({"components": {"lua.Scripts": "b.lua"}})"), cause));
    }
    trace();
    EXPECT_TRUE(
        contains(logOf("require 'egg'"), "a hook cannot load egg.lua; require it at the top"));
}

TEST_F(LuaModules, ScriptsReadAndWriteTheNewKindsOfFields) {
    install("skills_v1", directory(), "");
    load({"everyday_v1"});
    EXPECT_EQ(logOf(R"(
        local it = world.spawn("e.Bag", {["e.Standard"] = {pair = {4, "four"}, rolls = {3, 1}, cooldown = "1 min"},
                                         ["e.Node"] = {next = {name = "leaf"}},
                                         ["s.Caster"] = {main = {["s.Fire"] = {heat = 7}}}})
        local all = it:get("e.Standard")
        print(all.pair.second, all.rolls[1], all.cooldown, it:get("e.Node").next.name, it:get("s.Caster").main["s.Fire"].heat)
        it:destroy())"),
              "four 1 60 leaf 7");
}

}  // namespace
}  // namespace graft::test
