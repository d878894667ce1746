#include "fixtures/tools.hpp"
#include "fixtures/tracer.hpp"
#include "support/shedding_stage.hpp"

#include <array>
#include <set>

namespace graft::test {
namespace {

using Hash = TracerStage;

TEST_F(Hash, ChangesWithEachKindOfState) {
    GraftActor x = 0;
    const std::vector<std::function<void()>> changes{
        [&] { x = spawn("t.Pair", "x"); },
        [&] { set(x, "t.A", "number", "1"); },
        [&] { set(x, "t.A", "refuseIn", R"("nothing")"); },
        [&] { must(world().add(x, "t.C")); },
        [&] { must(world().remove(x, "t.B")); },
        [&] { must(world().setEnabled(x, "t.A", false)); },
        [&] { must(ping(x, 1)); },
        [&] { must(typed(x).subscribe<tracer::Ping>()); },
        [&] { typed(x).sendAfter(1, tracer::Ping{}); },
        [&] { typed(x).slots().add(tracer::Script{}); },
        [&] { must(typed(x).setLevelOfDetail(1)); },
        [&] { must(typed().pool("t.Pair").create({.size = 1})); },
        [&] {
            must(typed().producers().touch({{typed(x)}, {typed().acquire("t.Pair")}}));
        },
        [&] { must(typed().producers().deliver(Queue::contacts)); },
        [&] { must(typed().producers().passMarker(typed(x), "walk", "step")); },
        [&] { must(typed().producers().endPreview()); },
        [&] { must(typed().clock().setTimeScale(2)); },
        [&] { must(typed().clock().setFixedStep(1)); },
        [&] { must(typed().clock().setStartPolicy(Start::nextFrame)); },
        [&] { must(typed().clock().setPaused(true)); },
        [&] { typed().random().bits(); },
        [&] { load({"tools_v1"}); },
        [&] { must(world().setResource("x.Weather", "wind", 2)); },
        [&] { must(viewOf("tools").swarm<tools::Dust>().add({})); },
        [&] { must(world().setActive(x, false)); },
        [&] { must(world().setPresented("cellar", false)); },
        [&] { step(); },
        [&] { step(); },
    };
    std::set<std::uint64_t> seen{world().hash()};
    for (const std::function<void()>& change : changes) {
        change();
        ASSERT_TRUE(seen.insert(world().hash()).second) << "change " << seen.size();
    }
}

/// Two Worlds of one history, which then differ in a single thing that only shows later.
class HashOfWhatIsToCome : public TracerStage {
protected:
    using Change = std::function<void(World, Actor)>;

    /// Whether the hashes differ. Each World has an actor with a script, which touches another.
    bool tellsApart(const Change& first, const Change& second) {
        return hashAfter(first) != hashAfter(second);
    }

    static void nothing(World /*view*/, Actor /*x*/) {}

private:
    std::uint64_t hashAfter(const Change& change) {
        host::World& made = runtime().createWorld();
        const World view = made.viewOf("tracer");
        const Actor x = view.spawn({"t.Single", "x"});
        x.slots().add(tracer::Script{});
        must(view.producers().touch({{x}, {view.spawn({"", "wall"})}}));
        must(made.step(1));
        change(view, x);
        const std::uint64_t hash = made.hash();
        must(made.openBytes(must(made.saveBytes(host::SaveFormat::json)), "save"));
        EXPECT_EQ(made.hash(), hash);
        return hash;
    }
};

TEST_F(HashOfWhatIsToCome, CoversEventsThatArePending) {
    EXPECT_FALSE(tellsApart(nothing, nothing));
    EXPECT_TRUE(tellsApart(nothing, [](World view, Actor /*x*/) {
        must(view.setPresented("cave", false));
        must(view.setPresented("cave", true));
    })) << "onReady";
    EXPECT_TRUE(tellsApart(nothing, [](World /*view*/, Actor x) {
        must(x.setActive(false));
        must(x.setActive(true));
    })) << "a lapsed contact";
}

TEST_F(HashOfWhatIsToCome, CoversTheOrderOfWhatACallbackHasDeferred) {
    const auto inOrder = [](bool reversed, const Change& change) {
        return [=](World view, Actor x) {
            const std::array actors{x, view.find("wall")};
            must(view.each([&](Actor, const tracer::A&) {
                change(view, actors.at(reversed ? 1 : 0));
                change(view, actors.at(reversed ? 0 : 1));
            }));
        };
    };
    const Change destroy = [](World /*view*/, Actor actor) { must(actor.destroy()); };
    EXPECT_TRUE(tellsApart(inOrder(false, destroy), inOrder(true, destroy))) << "teardown";

    const auto removingSlots = [&](bool reversed) {
        return [=](World view, Actor x) {
            view.find("wall").slots().add(tracer::Script{});
            inOrder(reversed, [](World /*view*/, Actor actor) {
                must(actor.slots().remove(actor.slots().next()));
            })(view, x);
        };
    };
    EXPECT_TRUE(tellsApart(removingSlots(false), removingSlots(true))) << "pending slots";
}

TEST_F(HashOfWhatIsToCome, CoversTheOrderOfAttachedComponents) {
    const auto attaching = [](auto first, auto second) {
        return [=](World /*view*/, Actor x) {
            must(x.add(first));
            must(x.add(second));
        };
    };
    EXPECT_TRUE(
        tellsApart(attaching(tracer::B{}, tracer::C{}), attaching(tracer::C{}, tracer::B{})));
}

TEST_F(HashOfWhatIsToCome, CoversWhichPoolAnActorGoesBackTo) {
    const auto acquiring = [](const char* first, const char* second) {
        return [=](World view, Actor /*x*/) {
            must(view.pool("p").create({.archetype = "t.Single", .size = 1}));
            must(view.pool("q").create({.archetype = "t.Single", .size = 1}));
            view.acquire(first);
            view.acquire(second);
        };
    };
    EXPECT_TRUE(tellsApart(acquiring("p", "q"), acquiring("q", "p")));
}

TEST_F(Hash, CoversWhichFieldsOfAPrefabFollowTheDefaults) {
    const auto hashWith = [&](const std::string& fields) {
        host::World& made = runtime().createWorld();
        const std::string prefab = R"({"archetype": "t.Single", "components": {"t.A": )" + fields;
        must(made.loadSceneText(R"({"prefabs": {"P": )" + prefab + "}}}}", "scene"));
        return made.hash();
    };
    EXPECT_NE(hashWith(R"({"number": 0})"), hashWith(R"({"refuseIn": ""})"));
    EXPECT_EQ(hashWith(R"({"number": 0, "refuseIn": ""})"),
              hashWith(R"({"refuseIn": "", "number": 0})"));
}

TEST_F(Hash, KeepsNoTraceOfASwarmThatIsEmptyAgain) {
    load({"tools_v1"});
    const std::uint64_t before = world().hash();
    must(viewOf("tools").swarm<tools::Dust>().add({}));
    must(viewOf("tools").swarm<tools::Dust>().clear());
    EXPECT_EQ(world().hash(), before);
}

using HashAfterReload = SheddingStage;

TEST_F(HashAfterReload, KeepsNoTraceOfARemovalOnceTheTypeIsGone) {
    host::World& twin = opened(saved());
    must(world().remove(named("guard"), "d.Armour"));
    must(rebuild({"shedding_v2"}));
    must(twin.purge("d.Armour"));
    EXPECT_EQ(twin.hash(), world().hash());
}

TEST_F(Hash, IsEqualForWorldsThatHadTheSameInputs) {
    host::World& twin = runtime().createWorld();
    for (host::World* each : {&world(), &twin}) {
        must(each->spawn({"t.Pair", "p"}));
        must(each->step(1));
    }
    EXPECT_EQ(twin.hash(), world().hash());
}

}  // namespace
}  // namespace graft::test
