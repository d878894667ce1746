// Sequences in scripts.
#include "plugins/lua_stage.hpp"

namespace graft::test {
namespace {

class LuaSequence : public LuaStage {
protected:
    static std::string script(const std::string& steps) {
        return "data = { door = {} }\n"
               "function update(self, tick) sequence(data.door, function(steps)\n"
               "local function say(text) print(tick.frame .. ' ' .. text) end\n" +
               steps + "\nend) end";
    }

    /// In frames of half a second.
    Trace play(int count) {
        for (int frame = 0; frame < count; ++frame) {
            must(world().step(0.5));
        }
        return trace();
    }
};

constexpr const char* luaDoor = R"(
    if steps:once("shake") then say("shake") end
    steps:wait("pause", 2)
    if steps:once("open") then say("open") end
    if steps:waitFor("linger", "knock", 5) then say("knocked") end
    if steps:timedOut() then say("timed out") end
    steps:loop())";

TEST_F(LuaSequence, RunsAsInCppAndHearsASignalWithNoHook) {
    const Actor x = run(script(luaDoor));
    EXPECT_EQ(play(20), (Trace{"1 shake", "5 open", "15 timed out", "16 shake", "19 open"}));
    must(x.fields().send("lua.Signal", Datum::json(R"({"name": "other"})")));
    EXPECT_EQ(play(1), Trace{});
    must(x.fields().send("lua.Signal", Datum::json(R"({"name": "knock"})")));
    EXPECT_EQ(play(2), (Trace{"22 knocked", "23 shake"}));
}

TEST_F(LuaSequence, HearsAMessageThatItsOwnHookDelivers) {
    run(script(R"(
        if steps:waitFor("echo", "lua.Signal") then say("heard") end
        if tick.frame == 2 then self:sendNow("lua.Signal") end)"));
    EXPECT_EQ(play(4), Trace{"3 heard"});
}

TEST_F(LuaSequence, OutlastsAnEditASaveAndThePluginsReload) {
    run(script(luaDoor));
    play(2);
    asset("a.lua", script(R"(
        if steps:during("glow", 1) then say(steps:progress()) end
        steps:wait("pause", 1.5)
        if steps:waitUntil("ready", tick.frame > 4) then steps:goTo("glow") end)"));
    restore(host::SaveFormat::json);
    reload("lua");
    trace();
    EXPECT_EQ(play(5), (Trace{"6 0.5", "7 1.0"}));
}

TEST_F(LuaSequence, ReportsARemovedStep) {
    run(script(luaDoor));
    play(2);
    asset("a.lua", script(R"(steps:once("shake") if steps:once("slam") then say("slam") end)"));
    EXPECT_EQ(play(2),
              (Trace{"reloaded a.lua",
                     R"(x: a sequence has no step "pause", and goes on with "slam")", "4 slam"}));
}

TEST_F(LuaSequence, NamesEachMistake) {
    EXPECT_TRUE(contains(logOf("sequence({}, print)"), "a sequence runs in update"));
    run(R"(local kept
        function update()
            print(select(2, pcall(sequence, data.missing, print)))
            pcall(sequence, {}, function(steps) kept = steps error() end)
            print(select(2, pcall(kept.once, kept, "late")))
        end)");
    const Trace lines = play(1);
    EXPECT_TRUE(contains(lines.at(0), "declare data = { door = {} }"));
    EXPECT_EQ(lines.at(1), "these steps are of a sequence that has returned");
}

}  // namespace
}  // namespace graft::test
