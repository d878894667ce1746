// That a script finds its data as it left it.
#include "plugins/lua_data_stage.hpp"

namespace graft::test {
namespace {

TEST_F(LuaData, NilStaysAtAnyDepth) {
    EXPECT_EQ(printedBy(R"(
        data = { "first", shield = true, gun = { rate = 1, sight = { zoom = 2 } }, bag = { rope = 1 },
                 map = { name = "old", size = 3 }, foes = { { hp = 1, boss = true }, { hp = 2 } } }
        function start()
          data[1], data.shield, data.gun.sight.zoom, data.bag = nil
          data.map = { name = "new" }
          table.remove(data.foes, 1)
        end
        function update()
          print(data[1], data.shield, data.gun.rate, next(data.gun.sight), data.bag, data.map.size,
                #data.foes, data.foes[1].boss)
        end)"),
              "nil nil 1 nil nil nil 1 nil");
}

TEST_F(LuaData, ANewDefaultArrivesBesideANilAndANilOutlastsItsDefault) {
    const std::string hooks = R"(function start() data.a, data.t.a = nil end
                                 function update() print(data.a, data.b, data.t.a, data.t.b) end)";
    run("data = { a = 1, t = { a = 1 } }" + hooks);
    asset("a.lua", "data = { b = 2, t = { b = 2 } }" + hooks);
    EXPECT_EQ(printed(), "reloaded a.lua\nnil 2 nil 2");
    asset("a.lua", "data = { a = 1, b = 3, t = { a = 1 } }" + hooks);
    EXPECT_EQ(printed(), "reloaded a.lua\nnil 2 nil 2");
}

TEST_F(LuaData, AKeyThatWasNilCanBeSetAgain) {
    const Actor x = run(R"(data = { on = true }
                           function update() print(data.on) data.on = not data.on or nil end)");
    step(3);
    EXPECT_EQ(trace(), (Trace{"true", "nil", "true"}));
    EXPECT_EQ(get(x.handle(), "@1", "data"), R"({"on[nil]":{"bool":true}})");
}

TEST_F(LuaData, ATableThatIsHeldTwiceStaysOneAlsoInACycle) {
    EXPECT_EQ(printedBy(R"(
        local shared = {}
        data = { left = shared, right = shared }
        function start()
          data.a, data.me, data.list = { hp = 1 }, data, {}
          data.cur = data.a
          for i = 1, 100 do data.list[i] = { before = data.list[i - 1], owner = data.a } end
          data.list[1].before = data.list[100]
        end
        function update(_, tick)
          data.cur.hp = tick.frame
          print(data.a.hp == tick.frame, data.me == data, data.left == data.right,
                data.list[1].before.before == data.list[99], data.list[7].owner == data.a)
        end)"),
              "true true true true true");
}

TEST_F(LuaData, ASharedTableOutlastsTheKeyThatFirstHeldIt) {
    run(R"(function start() data.a = { hp = 7 } data.b, data.c = data.a, data.a end
           function update() data.a = nil print(data.b.hp, data.b == data.c) end)");
    step(2);
    EXPECT_EQ(trace(), (Trace{"7 true", "7 true"}));
}

TEST_F(LuaData, KeysOfEveryKindAreKept) {
    EXPECT_EQ(printedBy(R"(
        local function named() end
        function start(self)
          data["n]o[de\\"] = {}
          data.t = { [true] = 1, [false] = 2, [0.1] = 3, [-math.huge] = 4, [2^63] = 5, [self] = 6,
                     [data["n]o[de\\"]] = { 7 }, [named] = 8, ["x[nil]"] = 9, ["[same]"] = 10,
                     ["1"] = 11, [1] = 12, [""] = { [""] = 13 }, ["\xff"] = 14, [data] = 15 }
        end
        function update(self)
          local t = data.t
          print(t[true], t[false], t[0.1], t[-math.huge], t[2^63], t[self], t[data["n]o[de\\"]][1],
                t[named], t["x[nil]"], t["[same]"], t["1"], t[1], t[""][""], t["\xff"], t[data])
        end)"),
              "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15");
}

TEST_F(LuaData, TablesThatAreOnlyKeysAreKeptInTheOrderOfTheirMaking) {
    EXPECT_EQ(printedBy(R"(
        local kinds = { orc = {} }
        function start()
          data.foes, data.bosses, data.kills = {}, {}, { [kinds.orc] = 3 }
          for id = 1, 12 do
            local foe = { id = id }
            data.foes[foe], data.bosses[foe] = true, id % 5 == 0 and "!" or nil
          end
        end
        function update()
          local line = ""
          for foe in pairs(data.foes) do line = line .. foe.id .. (data.bosses[foe] or "") .. " " end
          print(line .. data.kills[kinds.orc])
        end)"),
              "1 2 3 4 5! 6 7 8 9 10! 11 12 3");
}

TEST_F(LuaData, MetatablesAndTheFilesFunctionsAreKept) {
    EXPECT_EQ(printedBy(R"(
        local Foe = { kind = "foe" }
        Foe.__index = Foe
        function Foe:twice() return 2 * self.hp end
        local function idle() return "idle" end
        data = { first = setmetatable({ hp = 1 }, Foe), bare = setmetatable({}, Foe),
                 greet = function() return "hello" end }
        function start()
          data.foe = setmetatable({ hp = 4 }, Foe)
          data.heir = setmetatable({ hp = 5 }, { __index = Foe })
          data.proto = { __index = { hp = 6 } }
          data.copy = setmetatable({}, data.proto)
          data.state, data.round = idle, math.floor
          setmetatable(data.bare, nil)
        end
        function update()
          print(data.first:twice(), data.foe:twice(), getmetatable(data.foe) == Foe,
                data.heir:twice(), getmetatable(data.heir).__index == Foe, data.copy.hp,
                getmetatable(data.copy) == data.proto, data.bare.kind, data.state == idle,
                data.round(1.5), data.greet())
        end)"),
              "2 8 true 10 true 6 true nil true 1 hello");
}

TEST_F(LuaData, AStoredFunctionFollowsItsFileAndWaitsIfItIsGone) {
    const auto version = [](const std::string& name, const std::string& result) {
        return "local function " + name + "() return " + result +
               " end function start() data.state = " + name +
               " end function update() print(data.state()) end";
    };
    run(version("idle", "1"));
    asset("a.lua", version("idle", "2"));
    EXPECT_EQ(printed(), "reloaded a.lua\n2");
    asset("a.lua", version("rest", "3"));
    EXPECT_TRUE(contains(printed(), "data.state refers to idle, which the file no longer has"));
    asset("a.lua", version("rest", "3") + " idle = rest");
    EXPECT_EQ(printed(), "reloaded a.lua\n3");
}

TEST_F(LuaData, WhatCannotBeKeptIsAnError) {
    EXPECT_TRUE(contains(logOf("\n\ndata.done = function() end\n"),
                         ".lua:3: data.done is a function that a hook has made"));
    EXPECT_TRUE(contains(logOf("\ndata.t = setmetatable({}, { __index = function() end })\n"),
                         ".lua:2: data.t[metatable].__index is a function that a hook has made"));
    EXPECT_TRUE(contains(logOf("data.t = setmetatable({}, {}) getmetatable(data.t).__gc = print"),
                         "metatable cannot have __gc"));
    EXPECT_TRUE(contains(logOf("for _ = 1, 20 do data.t = { data.t } end"), "more than 16 tables"));
    EXPECT_TRUE(contains(logOf("\nself:addScript('a.lua', { print })"),
                         ".lua:2: data[1] is a function, which another script cannot be given"));
}

TEST_F(LuaData, ThatIsWrittenFromOutsideIsChecked) {
    const Actor x = run("function update() print('runs') end");
    const std::pair<const char*, const char*> mistakes[] = {
        {R"({"t[metatable].__gc[named]": {"string": "print"}})", "cannot have __gc"},
        {R"({"t[metatable]": {"bool": true}})", "is no table"},
        {R"({"t[same]": {"bool": true}})", "data.t is no path"},
        {R"({"t[nan]": {"bool": true}})", "data.t[nan] is no path"},
        {R"({"t[#0:0]": {"bool": true}})", "is no path"},
        {R"({"t[": {"bool": true}})", "is no path"}};
    for (const auto& [data, error] : mistakes) {
        set(x.handle(), "@1", "data", data);
        EXPECT_TRUE(contains(printed(), error));
    }
}

TEST_F(LuaData, TheSameTablesGiveTheSameEntries) {
    const Actor x = run(R"(function start()
                             local t = { 1 }
                             data.z, data.m, data.deep, data.b = t, t, { t }, t
                           end)");
    EXPECT_EQ(get(x.handle(), "@1", "data"),
              R"({"b[1]":{"int64":1},"deep[1][same]":{"string":"b"},"m[same]":{"string":"b"},)"
              R"("z[same]":{"string":"b"}})");
}

TEST_F(LuaData, AScenesNullIsNilAndItsEditsReplaceANil) {
    asset("a.lua", R"(data = { a = 1, b = 2, t = { c = 3 } }
                      function start() data.b, data.t, data.given = nil end
                      function update() print(data.a, data.b, data.t and data.t.c, data.given) end)");
    give(R"({"a": null, "given": 1})");
    EXPECT_EQ(printed(), "nil nil nil nil");
    give(R"({"b": 5, "t": {"c": 6}, "given": 1})");
    EXPECT_EQ(printed(), "1 5 6 nil");
    give(R"({"b": 5, "t": null, "given": 2})");
    EXPECT_EQ(printed(), "1 5 nil 2");
}

TEST_F(LuaData, AScenesEditGoesThroughASharedTableAndLosesNone) {
    asset("a.lua",
          R"(function start() data.a = { hp = 1, mp = 2 } data.b, data.c = data.a, data.a end
                      function update() print(data.a == data.b, data.b == data.c, data.c.hp, data.c.mp) end)");
    give("{}");
    give(R"({"b": {"hp": 5}})");
    EXPECT_EQ(printed(), "true true 5 2");
    give(R"({"b": {"hp": 5}, "a": 0})");
    EXPECT_EQ(printed(), "false true 5 2");
}

TEST_F(LuaData, SharedDefaultsReachASlotThatHasOneOfTheirPlaces) {
    asset("a.lua", R"(local stats = { hp = 1, mp = 2 }
                      data = { a = stats, b = stats, c = stats, d = stats }
                      function update() print(data.a, data.b.hp, data.b.mp, data.c.hp, data.c == data.d) end)");
    give(R"({"a": 0, "b": {"hp": 5}})");
    EXPECT_EQ(printed(), "0 5 2 1 true");
}

TEST_F(LuaData, AScenesEditWritesAListWhole) {
    asset("a.lua", R"(function start() data.same, data.last = data.wp, data.wp[3] end
                      function update()
                        local first = table.remove(data.wp, 1)
                        print(first and first.x, #data.wp, data.same == data.wp, data.last.x)
                      end)");
    give(R"({"wp": [{"x": 1}, {"x": 2}, {"x": 3}]})");
    EXPECT_EQ(printed(), "1 2 true 3");
    give(R"({"wp": [{"x": 1}, {"x": 2}, {"x": 3}], "other": 1})");
    EXPECT_EQ(printed(), "2 1 true 3");
    give(R"({"wp": [{"x": 1}, {"x": 2}, {"x": 9}]})");
    EXPECT_EQ(printed(), "1 2 true 3");
    give(R"({"wp": [{"x": 1}]})");
    EXPECT_EQ(printed(), "1 0 true 3");
    give(R"({"wp": [{"x": 1}, {"x": 2}]})");
    give(R"({"wp": []})");
    EXPECT_EQ(printed(), "nil 0 true 3");
}

}  // namespace
}  // namespace graft::test
