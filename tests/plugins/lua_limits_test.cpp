// What a script cannot do.
#include "plugins/lua_stage.hpp"

namespace graft::test {
namespace {

using LuaLimits = LuaStage;

TEST_F(LuaLimits, NoFileProcessOrBytecodeIsInReach) {
    EXPECT_EQ(logOf("print(io, os, package, dofile, loadfile, load, debug, string.dump, "
                    "('').dump, coroutine, getmetatable(''), getmetatable(self))"),
              "nil nil nil nil nil nil nil nil nil nil false false");
    asset("b.lua", "\x1bLuaT");
    const auto tryFile = [&](const std::string& file) {
        return tryScene(R"({"components": {"lua.Scripts": ")" + file + "\"}}");
    };
    EXPECT_TRUE(contains(tryFile("b.lua"), "b.lua: attempt to load a binary chunk"));
    EXPECT_TRUE(contains(tryFile("../plugins/b.lua"), "is no asset's name"));
}

TEST_F(LuaLimits, OneScriptCannotChangeAnothersLibraries) {
    EXPECT_EQ(logOf("math.floor, string.upper, world.find = nil"), "");
    EXPECT_EQ(logOf("print(math.floor(1.5), ('a'):upper(), world.find('x'))"), "1 A x");
}

TEST_F(LuaLimits, AnEndlessLoopEndsWhateverItHidesIn) {
    engine().resource<lua::Limits>()->instructions = 100'000;
    for (const char* loop :
         {"while true do end", "while true do pcall(function() while true do end end) end",
          "local t <close> = setmetatable({}, { __close = function() while true do end end })",
          "table.sort({ 1, 2 }, function() while true do end end)",
          "string.rep('', math.maxinteger)", "table.move({}, 1, math.maxinteger - 1, 2)",
          "('a'):rep(200):match('a*a*a*a*a*a*a*b')"}) {
        EXPECT_TRUE(contains(logOf(std::string("local _ = 0;") + loop),
                             ".lua:1: it takes more than 100000 instructions"))
            << loop;
    }
    EXPECT_EQ(logOf("for _ = 1, 50000 do end print('done')"), "done");
}

TEST_F(LuaLimits, AStoppedScriptIsTriedAgainOnlyWhenItsLimitHasRisen) {
    run("function update() print('tried') for _ = 1, 6000000 do end print('done') end");
    step();
    EXPECT_EQ(trace("suspended").size(), 1U);
    restore(host::SaveFormat::json);
    EXPECT_EQ(trace("from earlier: a.lua:1: it takes more than 5000000 instructions").size(), 1U);
    lua::allow(engine(), {.mebibytes = 100});
    engine().resource<lua::Limits>()->instructions = 1000;
    step();
    engine().resource<lua::Limits>()->instructions = lua::Limits().instructions;
    step();
    EXPECT_EQ(trace(), Trace{});
    lua::allow(engine(), {.instructions = 7'000'000});
    restore();
    step();
    EXPECT_EQ(trace(), (Trace{"tried", "done"}));
}

TEST_F(LuaLimits, AScriptWhoseMemoryRanOutIsTriedAgainInAnOpenedSave) {
    run("function update(_, tick) assert(tick.frame > 1, 'memory ran out') print('on') end");
    step(2);
    EXPECT_EQ(trace().size(), 1U);
    restore();
    step();
    EXPECT_EQ(trace(), Trace{"on"});
}

TEST_F(LuaLimits, AFilesOwnStatementsHaveTheSameLimit) {
    run("function update() print('old') end");
    asset("a.lua", "while true do end");
    step();
    EXPECT_EQ(
        trace(),
        (Trace{"refused: a.lua:1: it takes more than 5000000 instructions; raise "
               "--script-instructions or RuntimeOptions::scriptLimits. The old script runs on",
               "old"}));
}

TEST_F(LuaLimits, MemoryIsLimitedAndFreeAgainAfterwards) {
    engine().resource<lua::Limits>()->mebibytes = 2;
    for (const char* hoard :
         {"local t = {} for i = 1, 1e9 do t[i] = { i } end",
          "local s = 'x' while true do s = s .. s end", "local s = ('x'):rep(1 << 25)"}) {
        const std::string log = logOf(hoard);
        EXPECT_TRUE(contains(log, ".lua:1: ")) << hoard;
        EXPECT_TRUE(contains(log, "MiB; raise lua.Limits.mebibytes") ||
                    contains(log, "not enough memory"))
            << log;
    }
    EXPECT_EQ(logOf("for _ = 1, 100 do local s = ('x'):rep(1 << 18) end print('done')"), "done");
}

TEST_F(LuaLimits, ASlowLeakSuspendsTheScriptThatHasItAndNoOther) {
    engine().resource<lua::Limits>()->mebibytes = 2;
    asset("busy.lua",
          "function update() for i = 1, 3000 do local _ = { i } end "
          "world.set('w.Tally', 'count', world.get('w.Tally', 'count') + 1) end");
    scene(R"({"name": "other", "components": {"lua.Scripts": "busy.lua"}})");
    run("local kept = {} function update() for i = 1, 300 do kept[#kept + 1] = { i } end end");
    step(200);
    EXPECT_EQ(trace(), Trace{"x: a.lua: its local variables have filled the scripts' memory; raise "
                             "lua.Limits.mebibytes; this script is suspended until its file or its "
                             "data changes, or that limit rises"});
    EXPECT_EQ(host::toJson(must(world().getResource("w.Tally", "count"))), "200");
    asset("a.lua", "function update() print('mended') end");
    step();
    EXPECT_EQ(trace(), (Trace{"reloaded a.lua", "mended"}));
}

TEST_F(LuaLimits, EverydayPatternsAreCheap) {
    EXPECT_EQ(logOf(R"lua(
        local row = "iron sword of the northern wastes, 12, 340, rare, heavy, a long note"
        local pairs = 0
        for _ in ("alpha = beta "):rep(200):gmatch("(%w+)%s*=%s*([%w_-]+)") do pairs = pairs + 1 end
        print(pairs, select(2, row:match("^(.-),%s*(%d+),%s*(%d+),%s*(%a+),%s*(.-),%s*(.+)$"))))lua"),
              "200 12 340 rare heavy a long note");
}

TEST_F(LuaLimits, DataIsLimitedToo) {
    EXPECT_TRUE(contains(logOf("local s = ('x'):rep(1 << 20) for i = 1, 1000 do data[i] = s end"),
                         "data has more than 65,536 values or 4 MiB of text"));
}

TEST_F(LuaLimits, APrintedLineIsCutHoweverManyArgumentsItHas) {
    EXPECT_EQ(logOf("local s, t = ('x'):rep(60000), {} for i = 1, 2000 do t[i] = s end "
                    "print(table.unpack(t))")
                  .size(),
              65'536U);
}

TEST_F(LuaLimits, AScriptPaysForTheHooksThatItCauses) {
    engine().resource<lua::Limits>()->instructions = 100'000;
    run(R"(function onMessage() for _ = 1, 20000 do end end
           function update(self, tick)
               for _ = 1, tick.frame == 1 and 2 or 20 do self:sendNow("lua.Signal") end
               print("done")
           end)");
    step();
    EXPECT_EQ(trace(), Trace{"done"});
    step();
    const Trace log = trace();
    ASSERT_EQ(log.size(), 1U);
    EXPECT_TRUE(contains(log[0], "a.lua:3: it takes more than 100000 instructions"));
}

TEST_F(LuaLimits, RecursionEndsInAnErrorOfTheScript) {
    EXPECT_TRUE(contains(logOf("local function f() return 1 + f() end f()"), "suspended"));
    run(R"(function onMessage(self) self:sendNow("lua.Signal") end
           function update(self) self:sendNow("lua.Signal") end)");
    step(2);
    EXPECT_EQ(trace("suspended").size(), 1U);
    EXPECT_EQ(logOf("print('others run on')"), "others run on");
}

}  // namespace
}  // namespace graft::test
