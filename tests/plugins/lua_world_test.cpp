// What a script can do to its World.
#include "plugins/lua_stage.hpp"

namespace graft::test {
namespace {

using LuaWorld = LuaStage;

TEST_F(LuaWorld, ReadsAndWritesAnyComponentByItsSchema) {
    const Actor x = run(R"(function start(self)
        self:set("w.Stats", { mood = "angry", bag = { { name = "key" } }, rival = self })
        self:set("w.Stats", "bag[0].weight", 1.5)
        local stats = self:get("w.Stats")
        print(stats.hp, stats.level, stats.mood, #stats.bag, stats.bag[1].weight, stats.rival)
        stats.level, stats.bag = 7, {}
        self:set("w.Stats", stats)
        print(self:get("w.Ears"))
    end)");
    EXPECT_EQ(trace(), (Trace{"10.0 1 angry 1 1.5 x", "nil x: the actor has no w.Ears"}));
    EXPECT_TRUE(contains(get(x.handle(), "w.Stats"), R"("level":7,"mood":"angry","bag":[],)"));
}

TEST_F(LuaWorld, AMistakeIsAnErrorAtItsLine) {
    EXPECT_TRUE(contains(logOf("\nself:get('w.Stats', 'hpp')"),
                         ".lua:2: w.Stats has no field \"hpp\" (did you mean hp?)"));
    EXPECT_TRUE(contains(logOf("self:set('w.Stats', 'level', 300)"), "level"));
    EXPECT_TRUE(contains(logOf("self:set('w.Stats', 'hp', -1)"), "x: w.Stats: hp is below zero"));
    EXPECT_TRUE(contains(logOf("world.spawn('w.Dumy')"), "w.Dumy"));
    EXPECT_TRUE(contains(logOf("self.destroy()"), "actor expected"));
    EXPECT_TRUE(contains(logOf("score = 1"), "cannot assign to the global score"));
    EXPECT_TRUE(contains(logOf("data.f = function() end"), ".lua:1: data.f is a function"));
    EXPECT_TRUE(contains(logOf("local t = {} t.me = t self:set('w.Stats', t)"),
                         "the value nests more than 16 tables"));
    EXPECT_TRUE(contains(logOf("error({})"), ".lua:1: an error that is a table"));
    EXPECT_TRUE(contains(logOf("world.near({}, 1)"), "needs the plugin spatial"));
}

TEST_F(LuaWorld, SpawnsAcquiresAndDestroys) {
    must(engine().pool("w.Dummy").create({.size = 1}));
    EXPECT_EQ(logOf(R"(
        local made = world.spawn("w.Dummy", { ["w.Stats"] = { hp = 3 }, ["w.Late"] = {} },
                                 { name = "made", active = false })
        print(made == world.find("made"), made:get("w.Stats", "hp"), made:has("w.Late"), made:live())
        local taken = world.acquire("w.Dummy", { ["w.Stats"] = { level = 4 } })
        print(taken:get("w.Stats", "level"), #world.with("w.Stats"), (world.acquire("w.Dummy")))
        print(taken:destroy(), taken:alive(), (taken:destroy())))"),
              "true 3.0 true false\n4 2 nil\ntrue false nil");
    EXPECT_EQ(world().count(), 1U);
}

TEST_F(LuaWorld, SendsEmitsAndStartsTimers) {
    spawn("w.Dummy", "y");
    run(R"(function start(self)
             local y = world.find("y")
             y:send("w.Hit", { damage = 2 })
             y:subscribe("w.Hit")
             world.emit("w.Hit", { damage = 3 })
             y:sendAfter(0.4, "w.Hit", { damage = 4 })
             y:cancel(y:sendAfter(0.4, "w.Hit", { damage = 5 }))
             y:sendNow("w.Hit")
           end)");
    step(4);
    EXPECT_EQ(trace(), (Trace{"y: hit for 1 by x", "y: hit for 2 by x", "y: hit for 3 by x",
                              "y: hit for 4 by "}));
}

TEST_F(LuaWorld, ReachesResourcesLayersSwitchesAndMembership) {
    const Actor x = run(R"(function start(self)
        world.set("w.Tally", "count", world.get("w.Tally").count + 5)
        world.setPresented("cellar", false)
        self:add("w.Ears", { point = { x = 2 } })
        self:remove("w.Target")
        self:setEnabled("w.Stats", false)
    end
    function update(self)
        print(table.concat(self:components(), " "), self:enabled("w.Stats"), world.presented("cellar"))
    end)");
    step();
    EXPECT_EQ(trace(), Trace{"w.Stats lua.Scripts w.Ears false false"});
    EXPECT_EQ(get(x.handle(), "w.Ears", "point.x"), "2.0");
    EXPECT_EQ(host::toJson(must(world().getResource("w.Tally"))), R"({"count":5})");
}

TEST_F(LuaWorld, AddsAndRemovesScripts) {
    asset("b.lua", "function update(self) print(data.word) self:removeScript() end");
    run("function start(self) self:addScript('b.lua', { word = 'once' }) end");
    step(3);
    EXPECT_EQ(trace(), Trace{"once"});
}

TEST_F(LuaWorld, AsksTheIndex) {
    scene(
        R"({"name": "near", "components": {"core.Transform": {}, "spatial.SpatialIndexed": {}}})");
    EXPECT_EQ(logOf("print(world.near({ x = 1 }, 2)[1], #world.near({ x = 3 }, 2))"), "near 0");
    EXPECT_TRUE(contains(logOf("world.near({}, 2, 'w.Stast')"), "w.Stast"));
    EXPECT_TRUE(contains(logOf("world.near({ 1, 2 }, 2)"), "is no list"));
}

TEST_F(LuaWorld, TablesAndRandomNumbersGoTheSameWayInEveryRun) {
    EXPECT_EQ(logOf(R"(local keys = ""
                       for key in pairs({ b = 1, a = 1, [2] = 1, c = 1, [1] = 1 }) do keys = keys .. key end
                       local words = { "bb", "aa", "c", "d" }
                       table.sort(words, function(one, other) return #one < #other end)
                       print(keys, table.concat(words)))"),
              "12abc cdbbaa");
    const auto draw = [&](std::uint64_t seed) {
        must(engine().random().seed(seed));
        return logOf("print(math.random(), math.random(1000), math.random(-5, -5))");
    };
    const std::string first = draw(1);
    EXPECT_TRUE(first.ends_with(" -5")) << first;
    EXPECT_EQ(draw(1), first);
    EXPECT_NE(draw(2), first);
}

}  // namespace
}  // namespace graft::test
