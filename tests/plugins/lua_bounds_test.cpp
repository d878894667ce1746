// What bounds a script beyond the instructions of one call: the engine's limits, the loops in C,
// the World's memory, and the frame.
#include "plugins/lua_stage.hpp"

namespace graft::test {
namespace {

struct Label {
    std::string text = "blank";
};
GRAFT_TYPE(Label, "b.Label", text);

class LuaBounds : public LuaStage {
protected:
    /// As the engine's RuntimeOptions would.
    void allowOnly(const host::ScriptLimits& limits) {
        const GraftScriptLimits given{sizeof(given), limits.instructions, limits.mebibytes,
                                      limits.seconds};
        ASSERT_EQ(lua::detail::budgetOf(engine()).setScriptLimits(engine().context(), &given),
                  GRAFT_OK);
    }

    /// Steps until a script is suspended, and gives that line.
    std::string firstError(int mostFrames) {
        Trace errors = trace("suspended");
        for (int frame = 0; frame < mostFrames && errors.empty(); ++frame) {
            step();
            errors = trace("suspended");
        }
        return errors.empty() ? "none" : errors.front();
    }

    static constexpr const char* worldIsFull =
        "the scripts have added more than 1 MiB to the World";
    static constexpr const char* longLoop = "for _ = 1, 6000000 do end print('done')";
};

TEST_F(LuaBounds, NoSceneOrSaveGetsMoreThanTheEngineAllows) {
    must(world().loadSceneText(R"({"resources": {"lua.Limits": {"instructions": 4000000000}}})",
                               "greedy"));
    const std::string log = logOf(longLoop);
    EXPECT_TRUE(
        contains(log, "lua.Limits.instructions is 4000000000, but the engine allows only 5000000"));
    EXPECT_TRUE(contains(log, "it takes more than 5000000 instructions"));
    restore();
    EXPECT_EQ(engine().resource<lua::Limits>()->instructions, 4'000'000'000U);
    EXPECT_TRUE(contains(logOf(longLoop), "it takes more than 5000000 instructions"));
    lua::allow(engine(), {.instructions = 4'000'000'000});
    EXPECT_EQ(logOf(longLoop), "done");
}

TEST_F(LuaBounds, AScriptCannotChangeTheLimits) {
    engine().resource<lua::Limits>()->mebibytes = 2;
    EXPECT_EQ(logOf("print(world.set('lua.Limits', 'mebibytes', 60))"),
              "nil a script cannot change lua.Limits");
    EXPECT_EQ(engine().resource<lua::Limits>()->mebibytes, 2U);
}

TEST_F(LuaBounds, AChainOfCallsEndsInAnError) {
    const std::string deep =
        "local function deep(n) return n > 0 and deep(n - 1) + 1 or 0 end deep(50000) ";
    for (const std::string& statements :
         {std::string("local t = {} setmetatable(t, { __call = t }) t()"),
          std::string(
              "local m = {} local t = setmetatable({}, m) m['__' .. 'call'] = t return t()"),
          deep + "local m = {} local t = setmetatable({}, m) m.__call = t t()",
          deep + "local m = {} local t <close> = setmetatable({}, { __close = setmetatable(m, m) "
                 "}) rawset(m, '__call', m)",
          deep + "local m = {} local t = setmetatable({}, m) local function f() m.__call = t t() "
                 "end f()",
          deep + "local t = setmetatable({}, {}) local p = setmetatable({}, { __newindex = "
                 "getmetatable(t) }) ;(function() p.__call = t t() end)()",
          deep + "local t = {} setmetatable(t, { __call = t })()",
          "local t = {} setmetatable(t, { __call = t }) " + deep + "t()",
          std::string("local t = print for _ = 1, 40000 do t = setmetatable({}, { __call = t }) "
                      "end t()")}) {
        EXPECT_TRUE(contains(logOf(statements), ".lua:1: a chain of __call is too long"))
            << statements;
    }
}

TEST_F(LuaBounds, AChainIsNotFollowedAgainForEachPendingClose) {
    EXPECT_TRUE(contains(logOf(R"lua(local m = {}
        local closer = setmetatable({}, { __close = setmetatable(m, m) })
        local function nest(n)
          local _ <close> = closer
          if n > 0 then nest(n - 1) else m.__call = m end
        end
        nest(1000))lua"),
                         "a chain of __call is too long"));
}

TEST_F(LuaBounds, ShortChainsAndLargeStacksStillWork) {
    EXPECT_EQ(logOf(R"lua(
        local inner = setmetatable({}, { __call = function(_, _, n) return n end })
        local outer = setmetatable({}, { __call = inner })
        local function deep(n) return n > 0 and deep(n - 1) + 1 or outer(0) end
        print(select("#", ("x"):rep(20000):byte(1, -1)), #string.char(("x"):rep(90000):byte(1, -1)), deep(30000)))lua"),
              "20000 90000 30000");
}

// Reading all metatables for each instruction would take minutes.
TEST_F(LuaBounds, ADeepRecursionIsNotSlowedByOtherMetatables) {
    EXPECT_EQ(logOf(R"lua(local class, objects = {}, {}
        for i = 1, 20000 do objects[i] = setmetatable({}, { __index = class }) end
        local function deep(n) return objects[n] and deep(n + 1) + 1 or 0 end
        print(deep(1)))lua"),
              "20000");
}

TEST_F(LuaBounds, LibraryFunctionsPayForWhatTheyRead) {
    engine().resource<lua::Limits>()->instructions = 100'000;
    const std::string text = "local s = ('1'):rep(50000) for _ = 1, 1000 do ";
    const std::string chain =
        "local t = {} for _ = 1, 1000 do t = setmetatable({}, { __index = t, __newindex = t }) "
        "end ";
    for (const std::string& statements :
         {text + "utf8.len(s) end", text + "utf8.offset(s, 50000) end", text + "s:upper() end",
          text + "s:reverse() end", text + "tonumber(s) end", text + "('%q'):format(s) end",
          "local s = (' '):rep(50000) for _ = 1, 1000 do s:packsize() end" + std::string(),
          chain + "table.move(t, 1, 5000, 1)", chain + "table.move({}, 1, 5000, 1, t)",
          chain + "table.unpack(t, 1, 5000)"}) {
        EXPECT_TRUE(contains(logOf(statements), "it takes more than 100000 instructions"))
            << statements;
    }
    EXPECT_EQ(logOf(text + "s:byte(7) utf8.len(s, 7, 9) utf8.codepoint(s, -1) end print('done')"),
              "done");
}

// Each would take minutes, on any machine.
TEST_F(LuaBounds, SlowStepsAreStoppedByTheTime) {
    allowOnly({.seconds = 0.05});
    for (const char* statements :
         {"local a, b = ('\\0'):rep(300000), ('\\0'):rep(300000) while true do local _ = a < b end",
          "local t = type for _ = 1, 2000 do t = setmetatable({}, { __call = t }) end "
          "table.move(setmetatable({}, { __index = pcall, __call = t }), 1, 4000000, 1, {})"}) {
        EXPECT_TRUE(contains(logOf(statements), "it has run for more than 0.05 seconds"))
            << statements;
    }
    std::string source = "return x";
    for (int term = 0; term < 500'000; ++term) {
        source += " or x";
    }
    asset("slow.lua", source);
    EXPECT_TRUE(contains(tryScene(R"({"components": {"lua.Scripts": "slow.lua"}})"),
                         "it has run for more than 0.05 seconds"));
}

class LuaWatched : public Stage {
protected:
    LuaWatched()
        : Stage({.faults = {.watchdog = 0.6,
                            .watchdogWhileSpawning = 3600,
                            .warn = [](const host::LogEntry&) {}},
                 .standardDirectory = GRAFT_BINARY_DIR "/lib/graft/plugins",
                 .scriptLimits = {.instructions = 4'000'000'000, .seconds = 1}}) {}
};

TEST_F(LuaWatched, AScriptIsStoppedByItsOwnTimeAndNotByTheWatchdog) {
    writeText(directory() / "a.lua", "function update() while true do end end");
    writeText(directory() / "b.lua", "function update() print('on') end");
    load({"witness"});
    scene(R"({"components": {"lua.Scripts": ["a.lua", "b.lua"]}})");
    step();
    const Trace log = trace();
    ASSERT_EQ(log.size(), 2U);
    EXPECT_TRUE(contains(log[0], "a.lua:1: it has run for more than 1 seconds"));
    EXPECT_EQ(log[1], "on");
}

TEST_F(LuaBounds, AFrameThatRunsAgainHasItsWholeAllowance) {
    allowOnly({.instructions = 20'000});
    must(world().keepHistory({.interval = 1}));
    run("function update() for _ = 1, 15000 do end end");
    step(3);
    for (int again = 0; again < 200; ++again) {
        must(world().rollBack(1));
        step();
    }
    EXPECT_EQ(trace(), Trace{});
}

TEST_F(LuaBounds, AFrameEndsHoweverManyHooksAFileCauses) {
    allowOnly({.instructions = 20'000});
    asset("other.lua", "function lateUpdate() print('on') end");
    scene(R"({"components": {"lua.Scripts": "other.lua"}})");
    run(R"(function onMessage(self) for _ = 1, 10000 do end for _ = 1, 10 do self:send("lua.Signal") end end
           function update(self) self:send("lua.Signal") end)");
    step(2);
    const Trace log = trace();
    ASSERT_EQ(log.size(), 3U);
    EXPECT_TRUE(contains(
        log[1],
        "the scripts of this file have taken more than 2000000 instructions in this frame"));
    EXPECT_EQ(log[2], "on");
}

class LuaHoard : public LuaBounds, public testing::WithParamInterface<const char*> {};

TEST_P(LuaHoard, WhatAScriptAddsToTheWorldCountsOverFrames) {
    engine().resource<lua::Limits>()->mebibytes = 1;
    asset("idle.lua", "");
    must(world().loadSceneText(R"({"prefabs": {"heavy": {"components": {"w.Link": {"label": ")" +
                                   std::string(60'000, 'x') + R"("}}}}})",
                               "prefabs"));
    run(std::string("local s = ('x'):rep(60000) function update(self, tick) ") + GetParam() +
        " end");
    step(5);
    EXPECT_EQ(trace(), Trace{});
    EXPECT_TRUE(contains(firstError(20), worldIsFull));
}

INSTANTIATE_TEST_SUITE_P(
    EachWay, LuaHoard,
    testing::Values(
        "world.spawn('', {}, { name = s })", "world.spawn('heavy')",
        "for _ = 1, 300 do world.spawn('') end", "world.spawn('', { ['w.Link'] = { label = s } })",
        "world.spawn(''):add('w.Link', { label = s })",
        "world.spawn('w.Dummy'):set('w.Stats', 'bag', { { name = s } })",
        "world.spawn('', {}, { layer = s .. tick.frame })",
        "world.setPresented(s .. tick.frame, false)",
        "self:sendAfter(1000, 'lua.Signal', { text = s })",
        "for _ = 1, 300 do self:sendAfter(1000, 'w.Hit') end", "self:addScript('idle.lua', { s })",
        "world.spawn(''):add('lua.Scripts', { entries = { { file = 'idle.lua', data = { a = { "
        "string = s:sub(40000) } } } } })",
        "data[tick.frame] = s",
        "for i = 1, 8 do local _, e = pcall(self.addScript, self, "
        "('n'):rep(990) .. tick.frame .. '-' .. i) assert(not e:find('MiB'), e) end"));

TEST_F(LuaBounds, MessagesCountWhileTheyWaitAndPcallDoesNotHelp) {
    engine().resource<lua::Limits>()->mebibytes = 1;
    for (const char* post : {"self.send, self", "world.emit"}) {
        EXPECT_EQ(logOf(std::string(
                            "local s, n = ('x'):rep(100000), 0 for _ = 1, 50 do n = n + (pcall(") +
                        post + ", 'lua.Signal', { text = s }) and 1 or 0) end print(n)"),
                  "11");
        step();
    }
}

TEST_F(LuaBounds, ABroadcastIsNotCopiedWithoutEndForActorsThatHaveNotStarted) {
    allowOnly({.mebibytes = 1});
    run(R"(function start(self)
             self:send("w.Hit")
             world.emit("lua.Signal", { text = ("x"):rep(100000) })
           end
           function onMessage() for _ = 1, 50 do world.spawn(""):subscribe("lua.Signal") end end)");
    step();
    EXPECT_TRUE(contains(hostLog(), "takes more than 1 MiB, so the rest of those miss lua.Signal"));
}

TEST_F(LuaBounds, WhatHasEndedNoLongerCounts) {
    engine().resource<lua::Limits>()->mebibytes = 1;
    run(R"(local s = ("x"):rep(50000)
           function update(self, tick)
             if data.last then data.last:destroy() self:cancel(data.timer) self:removeScript(data.slot) end
             data.last = world.spawn("w.Dummy", {}, { name = s, layer = s .. tick.frame })
             data.last:add("w.Link", { label = s })
             data.timer = self:sendAfter(1000, "lua.Signal", { text = s })
             data.slot = self:addScript("idle.lua", { s })
             data.text = tick.frame % 2 == 0 and s or nil
             self:sendAfter(0, "lua.Signal", { text = s })
             self:set("w.Stats", "bag", { { name = data.text } })
             world.emit("lua.Signal", { text = s })
           end)");
    asset("idle.lua", "");
    EXPECT_EQ(firstError(100), "none");
}

TEST_F(LuaBounds, WhatTheSceneHasMadeDoesNotCount) {
    engine().resource<lua::Limits>()->mebibytes = 1;
    const Actor actor =
        run("local s = ('x'):rep(100000) function update(self) self:sendAfter(0, 'lua.Signal', { "
            "text = s }) end");
    must(actor.fields().add("w.Link"));
    must(actor.fields().write("w.Link", "label", std::string_view(std::string(3'000'000, 'x'))));
    EXPECT_EQ(firstError(30), "none");
}

TEST_F(LuaBounds, TheFileThatFillsTheWorldIsSuspendedAndNoOther) {
    engine().resource<lua::Limits>()->mebibytes = 1;
    asset("busy.lua", "function update() world.spawn('w.Dummy'):destroy() world.emit('w.Hit') end");
    scene(R"({"components": {"lua.Scripts": "busy.lua"}})");
    run("function update() world.spawn('', {}, { name = ('x'):rep(50000) }) end");
    step(60);
    const Trace log = trace();
    ASSERT_EQ(log.size(), 1U);
    EXPECT_TRUE(contains(log[0], std::string("x: a.lua:1: ") + worldIsFull));
}

TEST_F(LuaBounds, AnErrorKeepsNoMoreThanItsBeginning) {
    const Actor actor = run("function start() error(('x'):rep(1000000)) end");
    EXPECT_LT(actor.slots().get<lua::Script>(actor.slots().next())->error.capacity(), 2000U);
}

TEST_F(LuaBounds, AnIdleInstanceDoesNotKeepTheRoomThatAScriptHasFilled) {
    static auto describe = [](Plugin& plugin) {
        plugin.component<Label>();
        plugin.actor<Label>("b.Sign");
    };
    must(runtime().link(makePlugin("pooled", "1.0", describe)));
    const World pooled = viewOf("pooled");
    must(pooled.pool("b.Sign").create({.size = 1}));
    for (const char* statements :
         {"world.acquire('b.Sign', { ['b.Label'] = { text = ('x'):rep(9000) } }):destroy()",
          "local sign = world.acquire('b.Sign') sign:set('b.Label', 'text', ('x'):rep(9000)) "
          "sign:destroy()"}) {
        EXPECT_EQ(logOf(statements), "");
        step();
        const Actor sign = pooled.acquire("b.Sign");
        EXPECT_EQ(sign.get<Label>()->text, "blank");
        EXPECT_LT(sign.get<Label>()->text.capacity(), 1000U);
        sign.destroy();
    }
}

TEST_F(LuaBounds, AFieldThatShrinksGivesItsMemoryBack) {
    const Actor actor = run("");
    must(actor.fields().write("@1", "file", std::string_view("./././././././././././././a.lua")));
    must(actor.fields().write("@1", "file", std::string_view("a.lua")));
    EXPECT_LT(actor.slots().get<lua::Script>(actor.slots().next())->file.capacity(), 25U);
}

}  // namespace
}  // namespace graft::test
