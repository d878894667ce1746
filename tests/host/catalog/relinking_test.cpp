// A reload links only what has changed. What the other plugins have linked has to follow it.
#include "support/sketches.hpp"
#include "support/stage.hpp"

#include <algorithm>
#include <random>

namespace graft::test {
namespace {

class Relinking : public Stage {
protected:
    using Scripts = std::map<std::string, std::string>;

    Relinking() : Stage({.probeLimit = 0}) {}

    void begin(const Scripts& scripts) {
        write(scripts);
        must(runtime().loadDirectories({directory()}));
    }

    /// Each plugin's builds are numbered from 1.
    void write(const Scripts& scripts) {
        for (const auto& [name, script] : scripts) {
            installSketch(directory(), name, ++builds_[name], script);
        }
    }

    host::Report edit(const std::string& name, const std::string& script) {
        write({{name, script}});
        return runtime().reload({name});
    }

    Trace frame() {
        trace();
        step();
        return trace();
    }

private:
    std::map<std::string, int> builds_;
};

TEST_F(Relinking, GivesAnUnchangedArchetypeTheNewCodeAndDefaultsOfItsComponents) {
    begin({{"a", "component a.C 1 tunable"},
           {"b", "needs a; component b.C 0; archetype b.Plain b.C a.C; archetype b.Set a.C=7"}});
    const GraftActor plain = spawn("b.Plain");
    const GraftActor preset = spawn("b.Set");
    EXPECT_TRUE(must(edit("a", "component a.C 2 tunable")).plugins.at(0).unmapped);
    EXPECT_EQ(frame(), (Trace{"b 1: update", "a 2: update", "a 2: update"}));
    EXPECT_EQ((Trace{get(plain, "a.C", "x"), get(preset, "a.C", "x"),
                     get(spawn("b.Plain"), "a.C", "x"), get(spawn("b.Set"), "a.C", "x")}),
              (Trace{"2", "7", "2", "7"}));
}

TEST_F(Relinking, ReachesTheTablesOfRemovedArchetypesAndTheColumnsThatArchetypesHaveLost) {
    begin({{"a", "component a.C 1"}, {"b", "needs a; archetype b.Gone a.C; archetype b.Bare a.C"}});
    spawn("b.Gone");
    const GraftActor bare = spawn("b.Bare");
    set(bare, "a.C", "x", "9");
    must(edit("b", "needs a; archetype b.Bare"));
    EXPECT_EQ(must(edit("a", "component a.C 1 wide")).migratedValues, 2U);
    EXPECT_EQ(frame(), Trace{"a 2: update"});
    must(edit("b", "needs a; uses a.C 0 wide; archetype b.Bare a.C"));
    EXPECT_EQ(get(bare, "a.C", "x"), "9");
}

TEST_F(Relinking, KeepsLaterPluginsInTheirOwnContextsAsEarlierOnesComeAndGo) {
    begin({{"a", "component a.C 0; system a.S"},
           {"m", "component m.C 0; archetype m.A m.C; resource m.R 3; system m.S state=m.R"},
           {"z", "component z.C 0; archetype z.A z.C"}});
    spawn("m.A");
    spawn("z.A");
    must(runtime().unload("a"));
    EXPECT_EQ(frame(), (Trace{"m 1: m.S 3", "m 1: update", "z 1: update"}));
    must(runtime().unload("z"));
    must(runtime().load("a"));
    EXPECT_EQ(frame(), (Trace{"a 1: a.S", "m 1: m.S 3", "m 1: update"}));
}

TEST_F(Relinking, PassesATypeThatTwoPluginsDeclareFromOneToTheOther) {
    begin({{"a", "marker s.C 1"},
           {"b", "marker s.C 2; archetype b.A s.C"},
           {"c", "needs b; uses s.C 0 tunable"}});
    const GraftActor actor = spawn("b.A");
    EXPECT_TRUE(must(runtime().unload("a")).plugins.at(0).unmapped);
    EXPECT_EQ(get(actor, "s.C", "x"), "2");
    must(runtime().load("a"));
    EXPECT_EQ(get(actor, "s.C", "x"), "1");
}

TEST_F(Relinking, TakesBackAnOptionThatOnlyAUserGave) {
    begin({{"a", "marker a.C 1; archetype a.A a.C"}, {"b", "needs a; uses a.C 0 tunable"}});
    const GraftActor actor = spawn("a.A");
    must(edit("a", "marker a.C 2; archetype a.A a.C"));
    must(edit("b", "needs a; uses a.C 0"));
    must(edit("a", "marker a.C 3; archetype a.A a.C"));
    EXPECT_EQ(get(actor, "a.C", "x"), "2");
}

TEST_F(Relinking, RefusesWhatBreaksAnUnchangedPluginAndForgetsTheAttempt) {
    begin({{"a", "marker a.C 0; marker a.D 0"},
           {"b", "needs a"},
           {"c", "needs b; component c.C 0 sibling=a.D; archetype c.A c.C a.C; service c.V"}});
    spawn("c.A");
    EXPECT_TRUE(contains(outcome(edit("a", "marker a.C 0 requires=a.D; marker a.D 0")),
                         "c: the archetype c.A lacks a.D, which a.C requires"));
    EXPECT_TRUE(contains(outcome(edit("a", "marker a.C 0; message a.D 0")),
                         "c: c.C names a.D, which is a message and not a component"));
    EXPECT_TRUE(contains(outcome(edit("a", "marker a.C 0; marker a.E 0 was=a.D")),
                         "c: it uses a.D, which no loaded plugin declares"));
    EXPECT_TRUE(contains(outcome(edit("b", "")), "c: it uses a.D without depending on a"));
    EXPECT_TRUE(contains(outcome(edit("b", "needs a; archetype c.A")),
                         "b and c both declare the archetype c.A"));
    EXPECT_TRUE(
        contains(outcome(edit("b", "needs a; service c.V")), "b and c both offer the service c.V"));
    EXPECT_TRUE(must(edit("b", "needs a")).types.empty());
    spawn("c.A");
    EXPECT_EQ(frame(), Trace{"c 1: update"});
}

TEST_F(Relinking, ComparesANewBuildWithTheBuildsThatRunAndWithNoOthers) {
    begin({{"a", "marker a.C 0; service a.V"}, {"b", "needs a"}});
    must(edit("b", "needs a; marker b.C 0; uses a.C 0; calls a.V"));
    EXPECT_TRUE(contains(outcome(edit("a", "marker a.C 0 wide; service a.V")),
                         "a and b were built with different layouts of a.C"));
    EXPECT_TRUE(contains(outcome(edit("a", "marker a.C 0; service a.V take")),
                         "a and b were built with different tables of the service a.V"));
    must(edit("b", "needs a"));
    EXPECT_EQ(outcome(edit("a", "marker a.C 0 wide; service a.V take")), "ok");
    EXPECT_TRUE(contains(outcome(edit("b", "needs a; calls a.V")), "tables of the service a.V"));
    EXPECT_TRUE(contains(outcome(edit("b", "needs a; uses a.C 0")), "layouts of a.C"));
    must(edit("b", "needs a; uses a.C 0 wide; calls a.V take"));
    must(runtime().unload("b"));
    EXPECT_EQ(outcome(edit("a", "marker a.C 0; service a.V")), "ok");
}

TEST_F(Relinking, ReportsOnlyTheTypesThatHaveChanged) {
    begin({{"a",
            "marker a.Same 0; marker a.Wide 0; marker a.Old 0; marker a.Tuned 0 tunable; "
            "marker a.Both 0; message a.Both 0"},
           {"b", "needs a; marker b.C 0; archetype b.A b.C a.Same"}});
    const host::Report report =
        must(edit("a",
                  "marker a.Same 0; marker a.Wide 0 wide; marker a.New 0 was=a.Old; "
                  "marker a.Tuned 1 tunable; marker a.Both 0"));
    Trace changed;
    for (const host::Report::TypeChange& type : report.types) {
        changed.push_back(type.name);
    }
    EXPECT_EQ(changed, (Trace{"a.Wide", "a.New", "a.Tuned", "a.Both"}));
    EXPECT_TRUE(report.archetypes.empty());
}

TEST_F(Relinking, LetsAComponentGoOnceNoPluginRequiresIt) {
    begin({{"a", "marker a.C 0; archetype a.A a.C"}, {"b", "needs a; marker b.C 0"}});
    const GraftActor actor = spawn("a.A");
    must(world().add(actor, "b.C"));
    must(edit("b", "needs a; marker b.C 0 requires=a.C"));
    must(edit("a", "marker a.C 0; archetype a.A a.C"));
    EXPECT_FALSE(world().remove(actor, "a.C"));
    must(edit("b", "needs a; marker b.C 0"));
    EXPECT_EQ(outcome(world().remove(actor, "a.C")), "ok");
}

TEST_F(Relinking, KeepsTheArchetypesThatASceneHasAddedMeanwhile) {
    begin({{"a", "component a.C 0"}});
    must(world().loadSceneText(R"({"actors": [{"archetype": "late.A", "name": "early"}]})",
                               "scene"));
    must(edit("a", "component a.C 0"));
    must(edit("a", "component a.C 0"));
    write({{"late", "component late.C 3; archetype late.A late.C"}});
    must(runtime().reload());
    step();
    EXPECT_EQ(get(named("early"), "late.C", "x"), "3");
}

/// Makes up plugins that share a few names, so that they often depend on each other or clash.
/// `--gtest_random_seed` gives other plugins.
class SketchInventor {
public:
    static constexpr std::array plugins{"a", "b", "c", "d"};
    static constexpr std::array types{"t.P", "t.Q", "t.R", "t.S", "t.T", "t.U"};
    static constexpr std::array archetypes{"t.A", "t.B", "t.C", "t.D", "t.E", "t.F"};
    static constexpr std::array systems{"t.s", "t.t", "t.u", "t.v", "t.w", "t.x", "t.y", "t.z"};
    static constexpr std::array services{"t.V", "t.W"};

    bool oneIn(unsigned count) { return random_() % count == 0; }

    template <class Names>
    std::string any(const Names& names) {
        return names[random_() % names.size()];
    }

    /// Drops, adds or keeps a line.
    std::vector<std::string> edited(std::vector<std::string> lines) {
        if (!lines.empty() && oneIn(lines.size() > 5 ? 1 : 4)) {
            lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(random_() % lines.size()));
        }
        if (!oneIn(5)) {
            lines.push_back(line());
        }
        return lines;
    }

private:
    std::string sometimes(unsigned count, const std::string& option) {
        return oneIn(count) ? " " + option : "";
    }

    std::string line() {
        switch (random_() % 8) {
            case 0:
                return any(std::array{"needs ", "wants ", "wants "}) + any(plugins);
            case 1:
            case 2:
                return "archetype " + any(archetypes) + " " + any(types) + (oneIn(2) ? "=7" : "") +
                       sometimes(2, any(types)) + sometimes(8, "was=" + any(archetypes));
            case 3:
                return oneIn(3) ? any(std::array{"service ", "calls "}) + any(services) +
                                      sometimes(3, "take")
                                : "system " + any(systems) + sometimes(2, "before=" + any(systems));
            default:
                return any(std::array{"component ", "component ", "marker ", "marker ", "marker ",
                                      "message ", "resource ", "uses "}) +
                       any(types) + " " + std::to_string(random_() % 4) + sometimes(4, "tunable") +
                       sometimes(8, "wide") + sometimes(8, "was=" + any(types)) +
                       sometimes(8, "requires=" + any(types)) +
                       sometimes(4, "sibling=" + any(types));
        }
    }

    std::mt19937 random_{static_cast<unsigned>(GTEST_FLAG_GET(random_seed))};
};

/// A Runtime that has linked the plugins of one folder, all at once.
class FreshGame : public Stage {
public:
    explicit FreshGame(const fs::path& folder) : Stage({.probeLimit = 0}) {
        must(runtime().loadDirectories({folder}));
    }

    Trace survey() {
        return surveyOf(runtime(), [this] { return trace(); });
    }

    /// What a new World can do with the plugins, and what they then log.
    static Trace surveyOf(host::Runtime& runtime, const std::function<Trace()>& takeTrace) {
        host::World& world = runtime.createWorld();
        Trace seen;
        for (const char* archetype : SketchInventor::archetypes) {
            const host::Result<GraftActor> actor = world.spawn({archetype});
            for (std::size_t i = 0; actor && i < SketchInventor::types.size(); ++i) {
                const char* const type = SketchInventor::types.at(i);
                const bool isAdded = static_cast<bool>(world.add(*actor, type));
                const host::Result<host::Value> value = world.get(*actor, type);
                seen.push_back(std::string(archetype) + " " + type + (isAdded ? " added " : " ") +
                               (value ? host::toJson(*value) : "absent"));
            }
        }
        takeTrace();
        must(world.step(0.25));
        std::ranges::move(takeTrace(), std::back_inserter(seen));
        must(runtime.endWorld(world));
        return seen;
    }

private:
    void TestBody() override {}
};

/// Only a running game has a plugin that is behind, for which a change of layout can wait.
std::string withNoGameRunning(const host::Report::Refusal& refusal) {
    if (refusal.waitingFor.empty()) {
        return refusal.message;
    }
    const std::size_t advice =
        refusal.message.find("The change waits for " + refusal.waitingFor.at(0));
    EXPECT_NE(advice, std::string::npos) << refusal.message;
    return refusal.message.substr(0, advice) + "Rebuild both";
}

TEST_F(Relinking, GivesWhatLinkingAllPluginsAnewGivesAfterAnyEdits) {
    SketchInventor inventor;
    std::map<std::string, std::vector<std::string>> running;
    const auto scriptOf = [](const std::vector<std::string>& lines) {
        std::string script;
        for (const std::string& line : lines) {
            script += line + ";";
        }
        return script;
    };
    begin({{"idle", ""}});
    for (int turn = 0; turn < (isShortRun ? 60 : 300) && !HasFailure(); ++turn) {
        const std::string name = inventor.any(SketchInventor::plugins);
        const bool wasRunning = running.contains(name);
        const bool unloads = wasRunning && inventor.oneIn(12);
        const std::vector<std::string> lines =
            inventor.edited(wasRunning ? running[name] : std::vector<std::string>());
        SCOPED_TRACE(name + (unloads ? " leaves" : ": " + scriptOf(lines)));
        const fs::path file = directory() / (name + GRAFT_SUFFIX);
        const std::string before = wasRunning ? readText(file) : "";
        unloads ? void(fs::remove(file)) : write({{name, scriptOf(lines)}});
        const host::Report anew = runtime().check(directory(), directory());
        const host::Report report = unloads      ? runtime().unload(name)
                                    : wasRunning ? runtime().reload({name})
                                                 : runtime().load(name);
        ASSERT_EQ(static_cast<bool>(report), static_cast<bool>(anew))
            << outcome(report) << outcome(anew);
        if (!report) {
            EXPECT_TRUE(unloads ||
                        contains(outcome(anew), withNoGameRunning(report.refusals.at(0))))
                << outcome(report) << "\n"
                << outcome(anew);
            wasRunning ? writeText(file, before) : void(fs::remove(file));
            continue;
        }
        unloads ? void(running.erase(name)) : void(running[name] = lines);
        EXPECT_EQ(FreshGame::surveyOf(runtime(), [this] { return trace(); }),
                  FreshGame(directory()).survey());
        // These actors live through all later edits. A table that kept old code would fault.
        (void)world().spawn({inventor.any(SketchInventor::archetypes)});
        step();
    }
}

}  // namespace
}  // namespace graft::test
