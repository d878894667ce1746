// Pointers to a base, whose objects are rebuilt under the new code.
#include "support/stage.hpp"

#include <graft/host/json.hpp>

namespace graft::test {
namespace {

class Polymorphic : public Stage {
protected:
    using ParkedList = std::vector<host::Parked>;

    Polymorphic() {
        install("spells", directory(), "ice");
        install("skills_v1", directory(), "");
        load({});
        mage_ = spawn("s.Mage", "m");
    }

    /// `without` names the subclasses that it lacks.
    host::Report skills(std::string_view version, std::string_view without = "") {
        install("skills_" + std::string(version), directory(), without);
        return runtime().reload({"skills"});
    }

    GraftActor mage() const { return mage_; }
    void give(std::string_view json) { set(mage_, "s.Caster", "", json); }
    std::string caster() const { return get(mage_, "s.Caster"); }

    std::string used() {
        step();
        return trace().at(0);
    }

    void reopen(host::SaveFormat format) {
        must(world().openBytes(must(world().saveBytes(format)), "save"));
    }

private:
    GraftActor mage_ = 0;
};

constexpr std::string_view combo = R"({"main": {"s.Combo": {"parts": [
    {"s.Fire": {"heat": 1}}, {"p.Ice": {"shards": 5}},
    {"s.Combo": {"parts": [{"s.Slash": {}}, {"s.Fire": {"heat": 2, "cost": 9}}, {"p.Ice": {}}]}}]}},
    "keys": {"e": {"p.Ice": {}}, "q": {"s.Fire": {"heat": 3}}}})";

TEST_F(Polymorphic, ObjectsAreStoredByNameAndRunTheNewCodeAfterAReload) {
    EXPECT_EQ(caster(), R"({"main":{"s.Slash":{"cost":1}},"keys":{}})");
    give(combo);
    EXPECT_EQ(used(), "m: (fire1 ice5 (slash1 fire1 ice3))");
    EXPECT_TRUE(must(skills("v2")).plugins.at(0).unmapped);
    EXPECT_EQ(used(), "m: (fire4 ice5 (slash2 fire4 ice3))");
}

TEST_F(Polymorphic, APluginThatOnlyAddsASubclassReloadsByItself) {
    give(combo);
    install("spells", directory(), "frost");
    EXPECT_TRUE(must(runtime().reload()).plugins.at(0).unmapped);
    EXPECT_EQ(used(), "m: (fire1 frost5 (slash1 fire1 frost3))");
}

TEST_F(Polymorphic, ObjectsOfAnUnloadedPluginLeaveTheirContainersAndReturnToTheirPlaces) {
    give(combo);
    const std::string before = caster();
    must(runtime().unload("spells"));
    EXPECT_FALSE(contains(caster(), "Ice"));
    EXPECT_EQ(must(world().parked()), (ParkedList{{"s.Caster", "keys.p.Ice", 1},
                                                  {"s.Caster", "main.parts.p.Ice", 1},
                                                  {"s.Caster", "main.parts.parts.p.Ice", 1}}));
    reopen(host::SaveFormat::json);
    reopen(host::SaveFormat::snapshot);
    must(runtime().load("spells"));
    EXPECT_EQ(caster(), before);

    must(runtime().unload("spells"));
    EXPECT_EQ(used(), "m: (fire1 (slash1 fire1))");
    must(runtime().load("spells"));
    EXPECT_EQ(used(), "m: (fire2 ice5 (slash1 fire2 ice3))");
    EXPECT_EQ(must(world().parked()), ParkedList{});
}

TEST_F(Polymorphic, SubclassesThatLeaveAndReturnInAnyOrderLoseNothing) {
    give(combo);
    const std::string before = caster();
    for (const Trace& builds : {Trace{"Fire Combo"}, Trace{"Fire", "Fire Combo", "Combo"},
                                Trace{"Combo", "Fire Combo", "Fire"}}) {
        for (const std::string& without : builds) {
            must(skills("v1", without));
            reopen(host::SaveFormat::json);
        }
        must(skills("v1"));
        EXPECT_EQ(caster(), before) << builds.front();
        EXPECT_EQ(must(world().parked()), ParkedList{});
    }
}

TEST_F(Polymorphic, APointerWhoseObjectIsParkedHasItsDefaultAndKeepsWhatTheGameGivesIt) {
    give(R"({"main": {"s.Fire": {"heat": 4}}})");
    must(skills("v1", "Fire"));
    EXPECT_EQ(used(), "m: slash1");
    give(R"({"main": {"p.Ice": {}}})");
    must(skills("v1"));
    EXPECT_EQ(used(), "m: ice3");
    EXPECT_EQ(must(world().parked()), (ParkedList{{"s.Caster", "main.s.Fire", 1}}));
}

TEST_F(Polymorphic, AFieldOfASubclassIsParkedAndReturnsThoughTheObjectsHaveChanged) {
    give(combo);
    must(skills("v2"));
    step();
    must(skills("v1"));
    EXPECT_TRUE(contains(caster(), R"([{"s.Fire":{"cost":1,"casts":1,"heat":1}})"));
    EXPECT_TRUE(contains(caster(), R"({"s.Fire":{"cost":9,"casts":1,"heat":2}})"));
    EXPECT_EQ(must(world().parked()), ParkedList{});
}

TEST_F(Polymorphic, ASaveOpensWithoutTheSubclassAndHasItsObjectsOnceThatIsBack) {
    give(combo);
    const std::string before = caster();
    const std::string save = must(world().saveBytes(host::SaveFormat::snapshot));
    must(runtime().unload("spells"));
    must(world().openBytes(save, "save"));
    EXPECT_FALSE(contains(caster(), "Ice"));
    must(runtime().load("spells"));
    EXPECT_EQ(caster(), before);
}

TEST_F(Polymorphic, AMessageWaitsForTheClassOfAnObjectInItOrUntilThatIsPurged) {
    must(world().destroy(mage()));
    const GraftActor novice = spawn("s.Novice", "n");
    step(2);
    trace();
    const auto teachWithoutIce = [&] {
        must(world().send(novice, "s.Teach", must(host::parseJson(R"({"abilities": [
            {"s.Slash": {}}, {"s.Combo": {"parts": [{"p.Ice": {"shards": 7}}]}}]})"))));
        must(world().send(novice, "s.Teach"));
        must(runtime().unload("spells"));
        step(2);
        reopen(host::SaveFormat::json);
        step();
        return trace();
    };
    EXPECT_EQ(teachWithoutIce(), Trace{"n: learnt"});
    must(runtime().load("spells"));
    step();
    EXPECT_EQ(trace(), Trace{"n: learnt slash1 (ice7)"});

    EXPECT_EQ(teachWithoutIce(), Trace{"n: learnt"});
    must(world().purge("s.Teach"));
    step();
    EXPECT_EQ(trace(), Trace{"n: learnt slash1 ()"});
}

TEST_F(Polymorphic, ATimerWaitsForTheClassOfAnObjectInIt) {
    must(world().destroy(mage()));
    spawn("s.Novice", "n");
    must(world().step(0.0001));
    must(skills("v1", "Combo"));
    step(2);
    EXPECT_EQ(trace(), Trace{});
    must(skills("v1"));
    step();
    EXPECT_EQ(trace(), Trace{"n: learnt ()"});
}

TEST_F(Polymorphic, APointerToASubclassHoldsThatClass) {
    const GraftActor post = spawn("s.Post");
    set(post, "s.Torch", "fire", R"({"s.Fire": {"cost": 4}})");
    must(skills("v2"));
    reopen(host::SaveFormat::json);
    EXPECT_EQ(get(post, "s.Torch", "fire"), R"({"s.Fire":{"cost":4,"casts":0}})");
}

TEST_F(Polymorphic, ObjectsAreRewound) {
    give(combo);
    must(world().keepHistory());
    const std::string before = caster();
    step(3);
    must(world().rewind(3));
    EXPECT_EQ(caster(), before);
    EXPECT_FALSE(must(world().replay()).difference);
}

TEST_F(Polymorphic, AClassThatNobodyHasAddedIsNamedAndRefusesTheReload) {
    EXPECT_TRUE(
        contains(outcome(world().set(mage(), "s.Caster", "main",
                                     must(host::parseJson(R"({"s.Fier": {}})")))),
                 "one of the subclasses of any<s.Ability> (p.Ice, s.Combo, s.Fire, s.Slash)"));
    must(world().send(mage(), "s.Forget"));
    step();
    constexpr std::string_view cause = "Forgotten to any<s.Ability>; call plugin.subclasses<";
    EXPECT_TRUE(contains(outcome(skills("v2")), cause));
    EXPECT_TRUE(contains(outcome(world().saveBytes(host::SaveFormat::json)), cause));
    trace();
    EXPECT_EQ(used(), "m: forgotten");
    must(runtime().reload({}, host::Force::yes));
    EXPECT_EQ(used(), "m: slash2");
}

}  // namespace
}  // namespace graft::test
