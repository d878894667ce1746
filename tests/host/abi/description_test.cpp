// Mistakes in what a plugin says of itself.
#include "fixtures/shared.hpp"
#include "support/stage.hpp"

#include <vector>

namespace graft::test {
namespace {

struct Plain {
    int a = 0;
    int b = 0;
};
GRAFT_TYPE(Plain, "d.Plain", a, b);

struct Impostor {
    char a = 0;
};
GRAFT_TYPE(Impostor, "d.Plain", a);

struct Needy {
    void update(Actor, const Tick&, Plain&) {}
};
GRAFT_TYPE(Needy, "d.Needy");

struct Chatty {
    bool onRemove(Actor) { return true; }
};
GRAFT_TYPE(Chatty, "d.Chatty");

struct Fragile {
    Fragile() { throw std::runtime_error("no"); }
};
GRAFT_TYPE(Fragile, "d.Fragile");

struct Oracle {
    int (*ask)(GraftWorld*);
};
GRAFT_SERVICE(Oracle, "d.Oracle", 1);

class Descriptions : public Stage {
protected:
    std::string link(std::function<void(Plugin&)> describe, std::string_view name = "p",
                     std::string_view version = "1.0") {
        const host::Report report = runtime().link(makePlugin(name, version, describe));
        return report ? "ok" : report.refusals.front().message;
    }
};

TEST_F(Descriptions, InCLoadEvenWithShorterStructs) {
    load({"plain_c"});
    must(world().destroy(spawn("c.Thing", "x")));
    EXPECT_EQ(trace(), Trace{"x: hello from C"});
}

TEST_F(Descriptions, InCHaveAFunctionPointerForEveryHook) {
    load({"every_hook"});
    const World view = world().view();
    must(view.clock().setFixedStep(0.25));
    must(world().loadSceneText(R"({"actors": [{"name": "wall"}]})", "level"));
    const Actor x = view.acquire("c.All", {.name = "x"});
    must(view.producers().touch({{x}, {view.find("wall")}}));
    must(view.producers().touch({{x, 1, ColliderKind::trigger}, {view.find("wall")}}));
    must(view.producers().correct(x, {}));
    must(view.producers().passMarker(x, "walk", "step"));
    must(view.producers().endPreview());
    must(world().send(x.handle(), "c.Hooks"));
    step();
    set(x.handle(), "c.Hooks", "", "{}");
    must(runtime().reload({"every_hook"}));
    const Actor y = view.clone(x, {.name = "y", .active = false});
    must(world().remove(y.handle(), "c.Hooks"));
    must(x.destroy());
    EXPECT_EQ(trace(), (Trace{"x: onAcquire",
                              "x: awake",
                              "x: start",
                              "x: onActivate",
                              "x: onEnable",
                              "x: onReady",
                              "x: onEnvironmentPreview",
                              "x: onMessage",
                              "x: update",
                              "x: fixedUpdate",
                              "x: onCollision",
                              "x: onTrigger",
                              "x: onCollisionCorrection",
                              "x: onAnimationEvent",
                              "x: lateUpdate",
                              "x: onChanged",
                              "x: onReloaded",
                              "y: onClone",
                              "y: awake",
                              "y: start",
                              "y: onRemove",
                              "y: onDestroy",
                              "x: onDisable",
                              "x: onDeactivate",
                              "x: onDestroy",
                              "x: onRelease"}));
}

TEST_F(Descriptions, NeedAProperNameAndVersion) {
    EXPECT_TRUE(contains(link([](Plugin&) {}, "two words"),
                         "\"two words\" cannot be the name of a plugin"));
    for (const char* version : {"", "one", "1.", "1.2.3.4", "1,2"}) {
        EXPECT_TRUE(contains(link([](Plugin&) {}, "p", version), "is not a version"));
    }
    for (const std::string& suffix : Trace{"-two words", "+\xff", "-" + std::string(255, 'a')}) {
        EXPECT_TRUE(contains(link([](Plugin&) {}, "p", "1.2" + suffix), "is not a version"));
    }
    EXPECT_EQ(link([](Plugin&) {}, "p", "1.2.3-beta"), "ok");
}

TEST_F(Descriptions, NameAFieldThatDoesNotExist) {
    EXPECT_EQ(link([](Plugin& plugin) { plugin.component<Plain>().tunable("aa"); }),
              "p: d.Plain has no field \"aa\" (did you mean a?)");
    EXPECT_TRUE(
        contains(link([](Plugin& plugin) { plugin.component<Plain>().renamedFrom("old", "a"); }),
                 "renamedFrom takes the present name first"));
    EXPECT_TRUE(
        contains(link([](Plugin& plugin) { plugin.component<Plain>().renamedFrom("a", "b"); }),
                 "names the field b already"));
}

TEST_F(Descriptions, MayNotSayOneThingTwice) {
    EXPECT_EQ(link([](Plugin& plugin) {
                  plugin.component<Plain>();
                  plugin.component<Plain>();
              }),
              "p: the component d.Plain is declared twice");
    EXPECT_EQ(link([](Plugin& plugin) {
                  plugin.component<Plain>();
                  plugin.message<Impostor>();
              }),
              "p: two different types are named d.Plain");
    EXPECT_EQ(link([](Plugin& plugin) {
                  plugin.actor<>("d.A");
                  plugin.actor<>("d.A");
              }),
              "p: the archetype d.A is declared twice");
    EXPECT_EQ(link([](Plugin& plugin) { plugin.actor<Plain, Plain>("d.A"); }),
              "p: d.A lists d.Plain twice");
}

TEST_F(Descriptions, MayNotOfferAServiceTwice) {
    EXPECT_EQ(link([](Plugin& plugin) {
                  const Oracle oracle{[](GraftWorld*) { return 1; }};
                  plugin.service(oracle);
                  plugin.service(oracle);
              }),
              "p: the service d.Oracle is offered twice");
}

TEST_F(Descriptions, MayNotHaveAComponentThatNeedsItself) {
    EXPECT_EQ(link([](Plugin& plugin) { plugin.component<Plain>().needs<Plain>(); }),
              "p: d.Plain cannot need itself");
}

TEST_F(Descriptions, OfAnArchetypeMustHoldTogether) {
    EXPECT_EQ(link([](Plugin& plugin) { plugin.actor<Plain>("d.A"); }),
              "p: it uses d.Plain, which no loaded plugin declares; add plugin.component<T>() or "
              "the like to its plugin, or plugin.dependsOn() of that plugin");
    EXPECT_EQ(link([](Plugin& plugin) {
                  plugin.message<Plain>();
                  plugin.actor<Plain>("d.A");
              }),
              "p: d.A names d.Plain, which is a message and not a component");
    EXPECT_EQ(link([](Plugin& plugin) {
                  plugin.component<Plain>();
                  plugin.component<Needy>();
                  plugin.actor<Needy>("d.A");
              }),
              "p: the archetype d.A lacks d.Plain, which d.Needy requires");
}

TEST_F(Descriptions, ThatUseAnothersTypeMustDependOnIt) {
    load({"base_v1"});
    EXPECT_EQ(link([](Plugin& plugin) { plugin.uses<Wallet>(); }),
              "p: it uses base.Wallet without depending on base; add dependsOn(\"base\", \"1.2\")");
}

TEST_F(Descriptions, MayUseTheTypeOfAnOptionalDependencyThatComesLater) {
    ASSERT_EQ(link([](Plugin& plugin) {
                  plugin.dependsOn("base", "1.0", Dependency::optional);
                  plugin.actor<Wallet>("d.Rich", Wallet{50});
              }),
              "ok");
    const GraftActor early = spawn("d.Rich");
    load({"base_v1"});
    step();
    EXPECT_EQ(get(early, "base.Wallet", "coins"), "50");
}

TEST_F(Descriptions, MayShareAPlainTypeWhichOutlivesEitherOwner) {
    load({"base_v1"});
    ASSERT_EQ(link([](Plugin& plugin) { plugin.component<Wallet>(); }), "ok");
    scene(R"({"name": "x", "components": {"base.Wallet": {"coins": 4}}})");
    must(runtime().unload("base"));
    EXPECT_EQ(get(named("x"), "base.Wallet", "coins"), "4");
}

TEST_F(Descriptions, OfASharedComponentHaveTheOptionsOfEveryDeclarer) {
    const auto demanding = [](Plugin& plugin) {
        plugin.component<Wallet>();
        plugin.component<Plain>().needs<Wallet>();
    };
    ASSERT_EQ(link([](Plugin& plugin) { plugin.component<Plain>(); }, "one"), "ok");
    ASSERT_EQ(link(demanding, "two"), "ok");
    EXPECT_TRUE(
        contains(outcome(world().add(spawn(""), "d.Plain")), "d.Plain requires base.Wallet"));
    ASSERT_EQ(link([](Plugin& plugin) { plugin.component<Wallet>().embedded(); }, "three"), "ok");
    EXPECT_TRUE(contains(outcome(world().add(spawn(""), "base.Wallet")), "embedded: "));
}

TEST_F(Descriptions, MayNotShareAComponentThatHasHooks) {
    const auto describe = [](Plugin& plugin) {
        plugin.component<Plain>();
        plugin.component<Needy>();
    };
    ASSERT_EQ(link(describe, "one"), "ok");
    EXPECT_TRUE(
        contains(link(describe, "two"), "one and two both declare d.Needy, which has hooks"));
}

TEST_F(Descriptions, ThatThrowAreRefused) {
    const auto unlicensed = [](Plugin&) { throw std::runtime_error("no licence"); };
    const std::string place = __FILE__ ":" + std::to_string(__LINE__ - 1);
    EXPECT_EQ(link(unlicensed), "p: no licence (" + place + ")");
    EXPECT_TRUE(contains(link([](Plugin& plugin) { plugin.component<Fragile>(); }),
                         "d.Fragile threw an exception"));
    EXPECT_EQ(plugins(), Trace{});
}

TEST_F(Descriptions, GiveEachRoleOnlyWhatItCanHave) {
    EXPECT_EQ(link([](Plugin& plugin) { plugin.script<Chatty>(); }),
              "p: d.Chatty: a script never gets onRemove");
    EXPECT_EQ(link([](Plugin& plugin) { plugin.script<Plain>().embedded(); }),
              "p: d.Plain: only a component can be embedded or parallel");
    EXPECT_EQ(link([](Plugin& plugin) { plugin.swarm<Plain>().every(2); }),
              "p: d.Plain: a swarm has no cadence");
    EXPECT_EQ(
        link([](Plugin& plugin) { plugin.component<Plain>().group(Group{GRAFT_PHASE_PHYSICS}); }),
        "p: d.Plain: a group is pre_physics, post_physics or post_update");
    EXPECT_EQ(link([](Plugin& plugin) {
                  plugin.resource<Plain>();
                  plugin.component<Needy>();
              }),
              "p: d.Needy names d.Plain, which is a resource and not a component; a tick hook "
              "takes it as a graft::Resource<T>");
}

TEST_F(Descriptions, InCAParallelComponentWithAnEventHookIsRefused) {
    const auto describe = [](GraftRegistrar* registrar, void*) {
        const GraftTraits parallel{sizeof(GraftTraits), GRAFT_TRAIT_PARALLEL, 0, 0};
        const GraftTypeRef type = detail::addBehaviour(registrar, registrar->api->addComponent,
                                                       detail::behaviourOf<Chatty>);
        return registrar->api->setTraits(registrar, type, &parallel);
    };
    EXPECT_EQ(outcome(runtime().link({sizeof(GraftPlugin), GRAFT_ABI_VERSION, GRAFT_TEXT("p"),
                                      GRAFT_TEXT("1"), describe, nullptr})),
              "bad_description: p: d.Chatty: a parallel component may have only tick hooks, but it "
              "has onRemove; move that to a sibling");
}

}  // namespace
}  // namespace graft::test
