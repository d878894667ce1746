// What becomes of the functions and tables of a file when a script's data holds them.
#include "plugins/lua_data_stage.hpp"

namespace graft::test {
namespace {

class LuaFileValues : public LuaData {
protected:
    /// What the next frame prints with this version of a.lua.
    std::string printedAfter(const std::string& source) {
        asset("a.lua", source);
        const std::string all = printed();
        return all.substr(all.find('\n') + 1);
    }

    /// What the first frame logs for an actor "x" and then an actor "y", which runs the same file.
    std::string printedByTwo(const std::string& source) {
        asset("a.lua", source);
        scene(R"({"name": "x", "components": {"lua.Scripts": "a.lua"}},
                 {"name": "y", "components": {"lua.Scripts": "a.lua"}})");
        return printed();
    }
};

TEST_F(LuaFileValues, AnObjectKeepsItsClassAmongOthersOfOneFactory) {
    const auto version = [](const std::string& classes) {
        return R"(local function class(name)
                    local c, mt = { name = name }, {}
                    mt.__index = c
                    function c.new() return setmetatable({}, mt) end
                    return c
                  end
                  function start() data.s = Sheep.new() end
                  function update() print(data.s.name) end )" +
               classes;
    };
    run(version("Sheep = class('sheep')"));
    EXPECT_EQ(printedAfter(version("Bear = class('bear') Sheep = class('sheep')")), "sheep");
    EXPECT_TRUE(contains(printedAfter(version("Bear = class('bear')")), "refers to Sheep.new.mt"));
    EXPECT_EQ(printedAfter(version("Sheep = class('sheep') Any = Sheep")), "sheep");
}

TEST_F(LuaFileValues, NamesThatPartAreAnErrorAndTheDataStays) {
    const auto version = [](const std::string& states) {
        return "local function noop() return 'noop' end local States = { " + states +
               " } function start() data.state = States.idle end "
               "function update() print(data.state()) end";
    };
    const Actor x = run(version("idle = noop, dead = noop"));
    const std::string parted = version("idle = noop, dead = function() return 'dead' end");
    EXPECT_TRUE(
        contains(printedAfter(parted), "noop and States.dead, which are no longer the same"));
    EXPECT_EQ(printedAfter(version("dead = noop, idle = noop")), "noop");
    printedAfter(parted);
    set(x.handle(), "@1", "data", R"({"state[named]": {"string": "States.idle"}})");
    EXPECT_EQ(printed(), "noop");
}

TEST_F(LuaFileValues, AnAliasThatMovesTakesNoStoredFunctionWithIt) {
    const auto version = [](const std::string& kinds, const std::string& alias) {
        return "local Kinds = { bear = { cry = function() return 'growl' end }, " + kinds +
               " } local Any = Kinds." + alias +
               " function start() data.cry = Kinds.wolf.cry end "
               "function update() print(data.cry()) end";
    };
    const std::string wolf = "wolf = { cry = function() return 'howl' end }";
    run(version(wolf, "wolf"));
    EXPECT_TRUE(contains(printedAfter(version(wolf, "bear")), "no longer the same"));
    EXPECT_TRUE(contains(printedAfter(version("", "bear")), "refers to Kinds.wolf.cry"));
    EXPECT_EQ(printedAfter(version(wolf, "wolf")), "howl");
}

TEST_F(LuaFileValues, ANewNameOfAKeyDoesNotBringBackItsDefault) {
    const std::string source = R"(Orc = {} data = { kills = { [Orc] = 0 } }
                                  function start() data.kills[Orc] = 5 end
                                  function update() print(data.kills[Orc]) end )";
    run(source);
    EXPECT_EQ(printedAfter(source + "Troll = Orc"), "5");
    EXPECT_EQ(printedAfter(source), "5");
}

TEST_F(LuaFileValues, AConstructorMayMakeItsClassItsOwnIndex) {
    EXPECT_EQ(printedBy(R"(
        Account = { limit = 100 }
        function Account:new(o) o = o or {} setmetatable(o, self) self.__index = self return o end
        function Account:twice() return 2 * self.limit end
        Special = Account:new({ limit = 7 })
        local Plain = { limit = 1 }
        function start() data.a, data.b = Special:new(), Account.new(Plain) end
        function update() print(data.a:twice(), data.b.limit, getmetatable(data.a) == Special) end)"),
              "14 1 true");
}

TEST_F(LuaFileValues, AnyOtherChangeToAClassIsAnErrorAndIsUndone) {
    const std::string all = printedByTwo(R"(
        local Foe = { stats = { made = 0 } }
        Foe.__index = Foe
        function start() data.foe = setmetatable({}, Foe) end
        function update(self)
          if self:name() == "x" then data.foe.stats.made = 1 else print("made", Foe.stats.made) end
        end)");
    EXPECT_TRUE(contains(all, "a.lua:5: a hook has changed Foe.stats"));
    EXPECT_TRUE(all.ends_with("made 0")) << all;
}

TEST_F(LuaFileValues, AHookThatFailsLeavesNoChangeForAnotherSlot) {
    EXPECT_TRUE(printedByTwo(R"(
        local Idle = { run = print }
        function start() data.state = Idle end
        function update(self)
          if self:name() == "x" then Idle.n = 1 error("no") else print("n", Idle.n) end
        end)")
                    .ends_with("n nil"));
}

TEST_F(LuaFileValues, AStoredTableIsEqualToTheFilesTable) {
    EXPECT_EQ(printedBy(R"(
        local Idle, Chase, Keyed = { name = "idle" }, { name = "idle" }, {}
        local Walk, Kind = { run = function() end }, { __index = { size = 3 } }
        local Made, after = setmetatable({}, Kind), { [Keyed] = "next" }
        data = { first = Chase }
        function start() data.a, data.b, data.c, data.d = Idle, Walk, Made, Keyed end
        function update()
          print(data.a == Idle, Chase == data.a, data.first == Chase, getmetatable(data.a),
                rawequal(data.b, Walk), data.c == Made, data.c.size, getmetatable(data.c) == Kind,
                after[data.d])
        end)"),
              "true false true nil true true 3 true next");
}

TEST_F(LuaFileValues, APlainTableBecomesTheSlotsOwnAndOutlastsItsName) {
    EXPECT_EQ(printedByTwo(R"(
        local START = { x = 0, far = { y = 0 } }
        function start() data.pos = START data.pos.x = data.pos.x + 1 end
        function update()
          data.pos.far.y = data.pos.far.y + 1
          print(data.pos.x, data.pos.far.y, START.x, START.far.y)
        end)"),
              "1 1 0 0\n1 1 0 0");
    EXPECT_EQ(printedAfter("function update() print(data.pos.x, data.pos.far.y) end"), "1 1\n1 1");
}

TEST_F(LuaFileValues, AHookThatAnotherCausesKeepsItsChangeToItself) {
    EXPECT_EQ(printedByTwo(R"(
        local START = { x = 0 }
        function onMessage() data.pos = START data.pos.x = 1 end
        function update(self)
          if self:name() == "x" then world.find("y"):sendNow("lua.Signal")
          else print(data.pos.x, START.x) end
        end)"),
              "1 0");
}

TEST_F(LuaFileValues, AWriteToADefaultThroughALocalIsAnError) {
    run(R"(data = { gun = { ammo = 5 } } local gun = data.gun
           function update() gun.ammo = gun.ammo - 1 end)");
    EXPECT_TRUE(contains(printed(), "a.lua:2: a hook has changed gun"));
    EXPECT_TRUE(contains(printedAfter("data = {} local all = data function update() all.n = 1 end"),
                         "a hook has changed all"));
    EXPECT_TRUE(contains(printedAfter(R"(
        local function machine() local m = { at = "a" } function m.go() m.at = "b" end return m end
        data = { m = machine() }
        function update() data.m.go() end)"),
                         "a hook has changed data.m.go.m"));
}

TEST_F(LuaFileValues, StringsHaveTheMethodsOfTheRunningFile) {
    asset("b.lua", "function onMessage() print(('').twice) end");
    run(R"(function string.twice(s) return s .. s end
           local loaded = ("a"):twice()
           function start(self) self:addScript("b.lua") print(("b"):twice()) end
           function update(self) self:sendNow("lua.Signal") print(loaded, ("c"):twice()) end)");
    EXPECT_EQ(trace(), Trace{"bb"});
    EXPECT_EQ(printed(), "nil\naa cc");
}

}  // namespace
}  // namespace graft::test
