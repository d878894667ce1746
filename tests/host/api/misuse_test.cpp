// Calls of a Runtime from the wrong place, and questions about what is not there.
#include "support/shedding_stage.hpp"

#include <graft/host/survey.hpp>

#include <thread>

namespace graft::test {
namespace {

using RuntimeMisuse = SheddingStage;

struct Farewell {
    Farewell() = default;
    Farewell(const Farewell&) = default;
    Farewell& operator=(const Farewell&) = default;
    ~Farewell() {
        if (say != nullptr) {
            (*say)();
        }
    }

    const std::function<void()>* say = nullptr;
};

struct Speaker {
    Transient<Farewell> farewell;
};
GRAFT_TYPE(Speaker, "engine.Speaker", farewell);

TEST_F(RuntimeMisuse, ADestructorCannotChangeTheWorldThatIsBeingOpened) {
    auto describe = [](Plugin& plugin) { plugin.resource<Speaker>(); };
    must(runtime().link(makePlugin("engine", "1.0.0", describe)));
    const std::string before = saved();
    std::string said;
    const std::function<void()> say = [&] { said = outcome(world().spawn({"d.Guard"})); };
    viewOf("engine").resource<Speaker>()->farewell->say = &say;
    must(world().openBytes(before, "save"));
    EXPECT_EQ(said, "wrong_phase: the World is being replaced or ended");
    EXPECT_EQ(world().count(), 1U);
}

TEST_F(RuntimeMisuse, AnotherThreadIsRefusedAndChangesNothing) {
    const std::string before = saved();
    const fs::path dial = fixture("dial_v1");
    Trace outcomes;
    std::thread([&] {
        outcomes = {outcome(runtime().setProfiler(nullptr)), outcome(runtime().setAsset("a", "b")),
                    outcome(runtime().copyWorld(world())),   outcome(runtime().endWorld(world())),
                    outcome(runtime().link(GraftPlugin{})),  outcome(runtime().inspect(dial)),
                    outcome(runtime().check(dial, dial))};
    }).join();
    for (const std::string& each : outcomes) {
        EXPECT_TRUE(refuses(each, "wrong_thread", "only the game thread may do this"));
    }
    EXPECT_EQ(saved(), before);
}

TEST_F(RuntimeMisuse, ACallbackCannotRestoreAWorld) {
    during("late: start", [&] {
        EXPECT_EQ(outcome(runtime().copyWorld(world())),
                  "wrong_phase: a World can be restored only between frames");
    });
    spawn("d.Guard", "late");
    step();
}

TEST_F(RuntimeMisuse, AWorldOfAnotherRuntimeIsNotEnded) {
    host::Runtime other;
    EXPECT_EQ(outcome(other.endWorld(world())),
              "invalid_argument: the World is not one of this Runtime's");
    EXPECT_EQ(world().count(), 1U);
}

TEST_F(RuntimeMisuse, ASlotOrActorThatIsGoneHasNothingToShow) {
    const GraftActor guard = named("guard");
    EXPECT_EQ(get(guard, "@99"), "unknown_slot: guard: the actor has no slot @99");
    must(world().destroy(guard));
    step();
    EXPECT_TRUE(refuses(outcome(world().slots(guard)), "stale_handle", "#0:1"));
    EXPECT_TRUE(host::Survey(world()).parkedOn(guard).empty());
}

TEST_F(RuntimeMisuse, OnlyAnArchetypeOrAPrefabHasComponentsToList) {
    must(world().loadSceneText(R"({"prefabs": {"Jailer": {"archetype": "d.Guard",
        "components": {"d.Armour": {}, "d.Latch": {}}}}})",
                               "scene"));
    const host::Survey survey(world());
    EXPECT_EQ(survey.componentsOf("Jailer"), (Trace{"d.Boots", "d.Armour", "d.Latch"}));
    EXPECT_EQ(survey.componentsOf("Nobody"), Trace{});
}

TEST_F(RuntimeMisuse, APluginThatIsNotLoadedCannotBeResumed) {
    EXPECT_TRUE(refuses(outcome(runtime().resume("nobody")), "unknown_plugin", "nobody"));
}

TEST_F(RuntimeMisuse, AnAssetThatIsBrokenUtf16IsNoText) {
    must(runtime().setAsset("note", "\xff\xfeodd"));
    std::string_view text;
    EXPECT_TRUE(refuses(outcome(world().view().asset("note").readText(text)), "syntax",
                        "note: it begins as UTF-16, but is not valid UTF-16"));
}

}  // namespace
}  // namespace graft::test
