// The plugin reuses what it can from one call of a hook to the next. No script may notice.
#include "plugins/lua_stage.hpp"

#include <graft/host/survey.hpp>

namespace graft::test {
namespace {

class LuaCalls : public LuaStage {
protected:
    /// Writes the file, and gives `count` new actors a slot for it. Returns the last.
    Actor attach(const std::string& file, std::string_view source, int count = 1) {
        asset(file, source);
        Actor last;
        for (int i = 0; i < count; ++i) {
            last = engine().spawn({.archetype = "w.Dummy"});
            EXPECT_TRUE(last.slots().add(lua::Script{file}));
        }
        return last;
    }

    static const lua::Script& scriptOf(Actor actor) {
        return *actor.slots().get<lua::Script>(actor.slots().next());
    }
};

// A key that is a boolean makes the plugin flatten the whole table after each hook.
TEST_F(LuaCalls, ValuesThatAreWrittenInPlaceGiveTheSameDataAsFlattening) {
    const std::string source = R"(
        local origin = { x = 0 }
        local function helper() end
        data = { n = 1, text = "a", on = true, list = { 1, 2 }, gun = { rate = 5 }, gun2 = 0,
                 empty = {}, spare = { rate = 5 } }
        local edits = {
          function() data.n = data.n + 1 end,
          function() data.n = data.n + 0.0 end,
          function() data.n, data.text = ("long"):rep(20), 7 end,
          function() data.n, data.on = "", false end,
          function(self) data.text = self:name() end,
          function() data.list[2], data.gun.rate = "two", 6.5 end,
          function() data.list[3] = 3 end,
          function() data.list[1], data.list[4] = nil, 4 end,
          function() data.empty.full = 1 end,
          function() data.empty.full = nil end,
          function() data.empty = 0 end,
          function() data.empty = {} end,
          function() data.gun2, data.fresh = nil, 0 end,
          function() data.gun2, data.fresh = 0, nil end,
          function() data.spare = data.gun end,
          function() data.spare = { rate = 5 } end,
          function() setmetatable(data.gun, {}) end,
          function() setmetatable(data.gun, nil) end,
          function() data.on = helper end,
          function() data.on, data.spare = true, { x = 1 } end,
          function() data.spare = origin end,
          function() data.spare = { x = 1 } end,
          function() data["gun.rate"], data.gun.rate = data.gun.rate, nil end,
          function() data.gun.rate, data["gun.rate"] = 1, nil end,
          function() data.list["2"], data.list[2] = data.list[2], nil end,
          function() data.gun2 = world.with("w.Stats")[1] end }
        function update(self, tick) edits[tick.frame](self) end)";
    const Actor plain = attach("plain.lua", source);
    const Actor flattened = attach("odd.lua", source + " data[true] = 1");
    lua::Data before;
    for (int frame = 1; frame <= 26; ++frame) {
        step();
        lua::Data expected = scriptOf(flattened).data;
        ASSERT_EQ(expected.erase("[true]"), 1U);
        EXPECT_TRUE(scriptOf(plain).data == expected) << "in frame " << frame;
        EXPECT_FALSE(std::exchange(before, expected) == expected) << "in frame " << frame;
    }
    EXPECT_EQ(trace(), Trace{});
}

TEST_F(LuaCalls, AHookThatFailsKeepsNoneOfItsValues) {
    const Actor x = attach("a.lua", R"(
        data = { a = 0, z = 0 }
        function update() data.a, data.z = data.a + 1, data.a < 2 and 0 or function() end end)");
    step(3);
    EXPECT_EQ(trace("data.z is a function that a hook has made").size(), 1U);
    EXPECT_EQ(std::get<std::int64_t>(scriptOf(x).data.at("a")), 2);
}

TEST_F(LuaCalls, TextThatGrowsInPlaceCountsAndTextThatShrinksIsFreed) {
    engine().resource<lua::Limits>()->mebibytes = 1;
    attach("breathes.lua", R"(
        data = { text = "" }
        function update(_, tick) data.text = ("x"):rep(tick.frame % 2 * 100000) end)");
    step(40);
    EXPECT_EQ(trace(), Trace{});
    attach("grows.lua", R"(
        data = { text = "" }
        function update() data.text = data.text .. ("x"):rep(10000) end)",
           10);
    step(14);
    EXPECT_FALSE(trace("the scripts have added more than 1 MiB to the World").empty());
}

TEST_F(LuaCalls, ATableThatAScriptHoldsOnToIsNeverGivenToAnotherSlot) {
    attach("a.lua", R"(
        local last
        data = { n = 0 }
        function update()
          if last then last.n = 100 end
          data.n, last = data.n + 1, data
          print(data.n)
        end)",
           2);
    step(2);
    EXPECT_EQ(trace(), (Trace{"1", "1", "2", "2"}));
}

TEST_F(LuaCalls, NoHookSeesWhatAnotherHasDoneToItsTick) {
    int files = 0;
    for (const char* write :
         {"tick.dt = 9", "local a; a, tick.dt = 1, 9", "tick.dt\n= 9", "tick.dt --[[ ) ]] = 9",
          "local same = tick same.dt = 9", "tick['dt'] = 9", "rawset(tick, 'dt', 9)",
          "local a <const> tick.dt = 9", "function tick.dt() end"}) {
        attach("writes" + std::to_string(++files) + ".lua",
               std::string("function update(_, tick) ") + write + " end");
    }
    attach("varargs.lua", "function update(...) select(2, ...).dt = 9 end");
    attach("reads.lua", "function update(_, tick) print(tick.dt) end");
    step();
    EXPECT_EQ(trace(), Trace{"0.25"});
}

TEST_F(LuaCalls, EachPhaseAndEachFixedStepHasItsOwnTick) {
    must(engine().clock().setFixedStep(0.125));
    attach("a.lua", R"(
        function fixedUpdate(_, tick) print("fixed", (tick.frame), (tick.dt), (tick.time)) end
        function update(_, tick) print("update", (tick.frame), (tick.dt)) end)");
    step(2);
    EXPECT_EQ(trace(), (Trace{"update 1 0.25", "fixed 1 0.125 0.125", "fixed 1 0.125 0.25",
                              "update 2 0.25", "fixed 2 0.125 0.375", "fixed 2 0.125 0.5"}));
}

TEST_F(LuaCalls, StringsHaveTheMethodsOfTheRunningFileWhateverRanBefore) {
    const auto source = [](const std::string& name, const std::string& statements) {
        return "function string.owner() return '" + name + "' end function update(self) " +
               statements + " print((''):owner()) end";
    };
    asset("inner.lua",
          "function string.owner() return 'inner' end "
          "function awake() print((''):owner()) error('stop', 0) end");
    attach("a.lua", source("a", ""));
    attach("b.lua", source("b",
                           "if not data.done then data.done = true "
                           "self:addScript('inner.lua') end"));
    const auto owners = [&] {
        step();
        Trace lines = trace();
        std::erase_if(lines, [](const std::string& line) { return line.size() > 5; });
        return lines;
    };
    EXPECT_EQ(owners(), (Trace{"a", "inner", "b"}));
    EXPECT_EQ(owners(), (Trace{"a", "b"}));
    asset("b.lua", source("new", ""));
    EXPECT_EQ(owners(), (Trace{"a", "new"}));
}

TEST_F(LuaCalls, ALimitThatIsLoweredInMidFrameHoldsForTheNextHook) {
    attach("a.lua", "function update() print('begins') for _ = 1, 9000 do end end", 2);
    during("begins", [&] { engine().resource<lua::Limits>()->instructions = 2000; });
    step();
    EXPECT_EQ(trace("it takes more than 2000 instructions").size(), 1U);
}

TEST_F(LuaCalls, ARewindAndItsReplayGiveTheSameWorld) {
    const GraftActor x = attach("a.lua", R"(
        data = { walked = 0.0, frames = 0 }
        function update(self, tick)
          data.walked, data.frames = data.walked + tick.dt, data.frames + tick.frame
          self:set("w.Stats", "hp", self:get("w.Stats", "hp") + data.walked)
        end)")
                             .handle();
    must(world().keepHistory());
    step(4);
    const std::uint64_t hash = world().hash();
    must(world().rewind(1));
    EXPECT_EQ(get(x, "w.Stats", "hp"), "11.5");
    EXPECT_FALSE(must(world().replay()).difference);
    EXPECT_EQ(world().hash(), hash);
}

TEST_F(LuaCalls, AReadByNameIsNoChange) {
    const Actor x = attach("a.lua", R"(
        function update(self, tick)
          if self:get("w.Stats").hp + self:get("w.Stats", "hp") == 20 and tick.frame == 5 then
            self:set("w.Stats", "hp", 1)
          end
        end)");
    step(2);
    const Moment moment = engine().now();
    step(2);
    EXPECT_EQ(host::Survey(world()).changedSince("w.Stats", moment), std::vector<GraftActor>{});
    step();
    EXPECT_EQ(host::Survey(world()).changedSince("w.Stats", moment), std::vector{x.handle()});
}

}  // namespace
}  // namespace graft::test
