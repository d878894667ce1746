// Scripts' hooks, their data, and reloading them.
#include "plugins/lua_stage.hpp"

namespace graft::test {
namespace {

using Lua = LuaStage;

constexpr std::string_view counter = R"(data = { count = 0 }
function update(self)
  data.count = data.count + 1
  print("count " .. data.count)
end)";

TEST_F(Lua, HasTheHooksOfAComponentInTheirOrder) {
    std::string source;
    for (const std::string hook :
         {"awake", "start", "onActivate", "onEnable", "onReady", "update", "fixedUpdate",
          "lateUpdate", "onReloaded", "onDisable", "onDeactivate", "onDestroy"}) {
        source.append("function ")
            .append(hook)
            .append("() print('")
            .append(hook)
            .append("') end\n");
    }
    const Actor x = run(source);
    frames();
    reload("lua");
    must(x.destroy());
    EXPECT_EQ(trace(),
              (Trace{"awake", "start", "onActivate", "onEnable", "onReady", "update", "fixedUpdate",
                     "lateUpdate", "onReloaded", "onDisable", "onDeactivate", "onDestroy"}));
}

TEST_F(Lua, HearsEventsWithTheirContent) {
    const Actor x = run(R"(
        function update(_, tick) if tick.frame == 1 then print(tick.dt, tick.time) end end
        function onMessage(_, m) print(m.name, m.fields.damage, m.sender) end
        function onCollision(_, c) print(c.phase, c.other, c.collider, c.normal.y, c.depth) end
        function onCollisionCorrection(_, by) print("pushed", by.x) end
        function onAnimationEvent(_, e) print(e.clip, e.marker) end
        function onEnvironmentPreview(_, p) print(p.on, p.settings.damage) end)");
    const Actor y = actor("engine", spawn("w.Dummy", "y"));
    must(x.fields().send("w.Hit", Datum::json(R"({"damage": 3})"), y));
    must(world().preview("w.Hit", host::Value::Object{{"damage", 9}}));
    must(engine().producers().touch({{x, 0, ColliderKind::dynamicBody}, {y}, {}, {0, 1, 0}, 0.5F}));
    must(engine().producers().correct(x, {2, 0, 0}));
    must(engine().producers().passMarker(x, "walk", "left"));
    step();
    EXPECT_EQ(trace(), (Trace{"true 9", "x: hit for 3 by y", "w.Hit 3 y", "0.25 0.25",
                              "enter y 1 1.0 0.5", "pushed 2.0", "walk left"}));
}

TEST_F(Lua, HearsOfATriggerInEachPhase) {
    const Actor x = run("function onTrigger(_, t) print(t.phase, t.other) end");
    const Actor y = actor("engine", spawn("w.Dummy", "y"));
    must(engine().producers().touch({{x}, {y, 0, ColliderKind::trigger}}));
    step(2);
    must(engine().producers().separate({x}, {y}));
    step();
    EXPECT_EQ(trace(), (Trace{"enter y", "stay y", "exit y"}));
}

TEST_F(Lua, DataOutlastsReloadsOfTheScriptAndThePluginAndIsSaved) {
    run(counter);
    step();
    asset("a.lua",
          std::string(counter) + "\nfunction onReloaded() data.count = data.count + 10 end");
    step();
    reload("lua");
    step();
    const std::string save = must(world().saveBytes(host::SaveFormat::json));
    must(runtime().unload("lua", host::Runtime::Cascade::yes));
    step();
    must(runtime().load("lua"));
    step();
    must(world().openBytes(save, "save"));
    step();
    EXPECT_EQ(trace(),
              (Trace{"count 1", "reloaded a.lua", "count 12", "count 23", "count 34", "count 34"}));
}

TEST_F(Lua, DataKeepsEveryKindOfValueExactly) {
    run(R"(function start(self)
             data.deep = { list = { 1, 2.0, "three", { true } }, empty = {}, [-4] = self }
             data["a.b[1]\\"] = math.maxinteger
             data[""] = "zero\0byte"
             data[1] = 0.1
           end
           function update(self)
             local deep = data.deep
             print(deep.list[1], deep.list[2], deep.list[3], deep.list[4][1], next(deep.empty),
                   deep[-4] == self, data["a.b[1]\\"], #data[""], data[1] == 0.1)
           end)");
    restore(host::SaveFormat::json);
    step();
    EXPECT_EQ(trace(), Trace{"1 2.0 three true nil true 9223372036854775807 9 true"});
}

TEST_F(Lua, EachSlotHasItsOwnDataWhichASceneGivesAndEdits) {
    asset("a.lua", counter);
    const auto level = [](int count) {
        return R"({"actors": [{"name": "x", "components": {"lua.Scripts": ["a.lua",
                   {"file": "a.lua", "data": {"count": )" +
               std::to_string(count) + "}}]}}]}";
    };
    must(world().loadSceneText(level(100), "level"));
    step();
    must(world().reloadSceneText(level(200), "level"));
    step();
    must(world().reloadSceneText(
        R"({"actors": [{"name": "x", "components": {"lua.Scripts": "a.lua"}}]})", "level"));
    step();
    EXPECT_EQ(trace(), (Trace{"count 1", "count 101", "count 2", "count 201", "count 3"}));
}

TEST_F(Lua, AScriptOfAComponentRunsWithItAndHearsOfItsEdits) {
    asset("a.lua", R"(function onChanged(_, change) print(change.component, change.field) end
                      function onDisable() print("off") end)");
    scene(R"({"name": "x", "archetype": "w.Dummy", "components": {"w.Ears": {},
              "lua.Scripts": {"file": "a.lua", "owner": "w.Stats"}}})");
    set(named("x"), "w.Ears", "point.x", "1");
    set(named("x"), "w.Stats", "hp", "1");
    must(world().setEnabled(named("x"), "w.Stats", false));
    EXPECT_EQ(trace(), (Trace{"w.Stats hp", "off"}));
}

TEST_F(Lua, AHookThatItsOwnScriptCausesSharesItsData) {
    run(R"(function update(self)
             data.order = "a"
             self:sendNow("lua.Signal", { name = "b" })
             print(data.order .. "c")
           end
           function onMessage(_, message) data.order = data.order .. message.fields.name end)");
    step();
    EXPECT_EQ(trace(), Trace{"abc"});
}

TEST_F(Lua, ASyntaxErrorKeepsTheOldScriptAlsoAcrossAReloadOfThePlugin) {
    run(counter);
    asset("a.lua", "function update()\n  if then\nend");
    step();
    reload("lua");
    step();
    EXPECT_EQ(trace(),
              (Trace{"refused: a.lua:2: unexpected symbol near 'then'. The old script runs on",
                     "count 1", "count 2"}));
}

TEST_F(Lua, ARunTimeErrorSuspendsItsSlotAloneUntilTheFileChanges) {
    const std::string source = R"(function update()
  data.count = (data.count or 0) + 1
  print(data.label .. data.count)
end)";
    asset("a.lua", source);
    scene(R"({"name": "x", "components": {"lua.Scripts":
              ["a.lua", {"file": "a.lua", "data": {"label": "sound "}}]}})");
    step();
    reload("lua");
    step();
    const std::string error =
        "a.lua:3: attempt to concatenate a nil value (field 'label') (in "
        "update); this script is suspended until its file or its data changes";
    EXPECT_EQ(trace(), (Trace{"x: " + error, "sound 1", "x: from earlier: " + error, "sound 2"}));
    asset("a.lua", "data = { label = 'mended ' }\n" + source);
    step();
    EXPECT_EQ(trace(), (Trace{"reloaded a.lua", "mended 1", "sound 3"}));
}

TEST_F(Lua, AWriteToASuspendedSlotWakesIt) {
    const Actor x = run("function update() print(data.count + 1) end");
    step();
    EXPECT_TRUE(contains(trace().at(0), "suspended"));
    set(x.handle(), "@1", "data", R"({"count": {"int64": 4}})");
    step();
    EXPECT_EQ(trace(), Trace{"5"});
}

TEST_F(Lua, ANewDefaultReachesIntoTablesButNoListIsFilledUpAgain) {
    run("data = { gun = { rate = 1 }, queue = { 7, 8 } } "
        "function start() data.gun.rate = 5 table.remove(data.queue) end");
    asset("a.lua",
          "data = { gun = { rate = 1, spread = 2 }, queue = { 7, 8 } } "
          "function update() print(data.gun.rate, data.gun.spread, #data.queue) end");
    step();
    EXPECT_EQ(trace(), (Trace{"reloaded a.lua", "5 2 1"}));
}

TEST_F(Lua, ASceneEditThatNamesAMissingScriptWaitsWholeUntilThatIsThere) {
    const auto level = [&](const std::string& actors) {
        writeText(directory() / "level.json", R"({"actors": [)" + actors + "]}");
    };
    asset("a.lua", "");
    level(R"({"name": "x", "components": {"lua.Scripts": "a.lua", "w.Stats": {"hp": 1}}})");
    must(world().loadScene(directory() / "level.json"));
    runtime().watch();
    level(R"({"name": "x", "components": {"lua.Scripts": "b.lua", "w.Stats": {"hp": 22}}})");
    runtime().applyChanges();
    EXPECT_TRUE(contains(hostLog(), "there is no asset \"b.lua\""));
    EXPECT_EQ(get(named("x"), "w.Stats", "hp"), "1.0");
    writeText(directory() / "b.lua", "function start() print('b') end");
    runtime().applyChanges();
    EXPECT_EQ(get(named("x"), "w.Stats", "hp"), "22.0");
    step();
    EXPECT_EQ(trace(), Trace{"b"});

    level(R"({"components": {"lua.Scripts": "c.lua"}})");
    runtime().applyChanges();
    EXPECT_TRUE(contains(hostLog(), "there is no asset \"c.lua\""));
    EXPECT_TRUE(world().find("x"));
}

TEST_F(Lua, AMendedScriptCatchesUpWithItsActor) {
    const std::string rest = "\nfunction onEnable() print('onEnable') end";
    run("function start() error('not yet') end" + rest);
    step();
    EXPECT_TRUE(contains(trace().at(0), "x: a.lua:1: not yet (in start)"));
    asset("a.lua", "function start() print('start') end" + rest);
    step();
    EXPECT_EQ(trace(), (Trace{"reloaded a.lua", "start", "onEnable"}));
}

TEST_F(Lua, NamesTheActorAndTheFieldOfAScriptThatIsMissingOrWrong) {
    const std::string entry = R"({"name": "x", "components": {"lua.Scripts": "b.lua"}})";
    EXPECT_TRUE(
        contains(tryScene(entry), "x: lua.Scripts: entries[0].file: there is no asset \"b.lua\""));
    asset("b.lua", "\n\nlocal = 1");
    EXPECT_TRUE(contains(tryScene(entry), "entries[0].file: b.lua:3: "));
    asset("b.lua", "world.spawn('w.Dummy')");
    EXPECT_TRUE(contains(tryScene(entry), "b.lua:1: only a hook can reach the World"));
    EXPECT_EQ(world().count(), 0U);
}

TEST_F(Lua, ClonesAndPoolsGetTheScriptsOfTheirComponent) {
    const Actor x = run(counter);
    step();
    engine().clone(x);
    must(engine().pool("p").create({.archetype = "w.Dummy", .size = 1}));
    const lua::Scripts scripts{{{.file = "a.lua", .data = {{"count", std::int64_t{50}}}}}};
    must(engine().acquire("p", scripts).destroy());
    engine().acquire("p", scripts);
    step();
    EXPECT_EQ(trace(), (Trace{"count 1", "count 2", "count 1", "count 51"}));
}

/// With no linked plugin, which history could not run again.
using LuaHistory = StandardStage;

TEST_F(LuaHistory, RewindsUnderTheScriptThatRanAndReplaysUnderItsMend) {
    const auto adding = [](const std::string& amount) {
        return "function update(self, tick) self:set('w.Stats', 'hp', tick.frame < 5 and 1 or " +
               amount + ") end";
    };
    asset("a.lua", adding("2"));
    scene(R"({"name": "x", "archetype": "w.Dummy", "components": {"lua.Scripts": "a.lua"}})");
    must(world().keepHistory());
    step(8);
    asset("a.lua", adding("3"));
    must(world().rewind(2));
    EXPECT_EQ(get(named("x"), "w.Stats", "hp"), "2.0");
    const host::Replayed replayed = must(world().replay());
    ASSERT_TRUE(replayed.difference);
    EXPECT_EQ(replayed.difference->frame, 7U);
    EXPECT_EQ(get(named("x"), "w.Stats", "hp"), "3.0");
}

}  // namespace
}  // namespace graft::test
