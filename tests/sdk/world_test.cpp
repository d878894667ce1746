// The typed API, used by an engine that is linked in beside a loaded plugin.
#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

using tracer::A;
using tracer::B;
using tracer::C;
using tracer::Ping;

struct Letter {
    int number = 0;
};
GRAFT_TYPE(Letter, "engine.Letter", number);

struct Mailbox {
    ActorRef lastSender;
    int undeclared = 0;

    void onMessage(Actor, const Message& message);
};
GRAFT_TYPE(Mailbox, "engine.Mailbox", lastSender, undeclared);

void Mailbox::onMessage(Actor, const Message& message) {
    lastSender = message.sender();
    undeclared += message.name() == "t.Ping" && message.as<Ping>() == nullptr ? 1 : 0;
}

class TypedWorld : public TracerStage {
protected:
    TypedWorld() {
        auto describe = [](Plugin& plugin) {
            plugin.dependsOn("tracer", "1.0");
            plugin.uses<A>();
            plugin.uses<C>();
            plugin.message<Letter>();
            plugin.component<Mailbox>();
        };
        must(runtime().link(makePlugin("engine", "1.0", describe)));
    }

    World engine() const { return world().viewOf("engine"); }
};

TEST_F(TypedWorld, SpawnsWithInitialValuesThatHooksAlreadySee) {
    during("x: A.awake", [&] { EXPECT_EQ(engine().find("x").get<C>()->number, 2); });
    const Actor x = engine().spawn({.archetype = "t.Single", .name = "x", .active = false},
                                   A{.number = 1}, C{.number = 2});
    EXPECT_EQ(x.name(), "x");
    EXPECT_EQ(x.get<A>()->number, 1);
    EXPECT_TRUE(x.alive());
    EXPECT_FALSE(x.active());
    EXPECT_TRUE(x.setActive(true) && x.live());
}

TEST_F(TypedWorld, GivesTheNullActorAndAReasonWhenASpawnFails) {
    EXPECT_FALSE(engine().spawn("t.Single", A{.refuseIn = "awake"}));
    EXPECT_EQ(engine().lastError(), "awake of t.A failed on actor #0:1");
    trace();
    EXPECT_FALSE(engine().spawn("t.Singel"));
    EXPECT_EQ(trace(), Trace{"there is no archetype \"t.Singel\" (did you mean t.Single?)"});
    EXPECT_EQ(world().count(), 0U);
}

TEST_F(TypedWorld, SetOfAnAbsentComponentIsAnAddThatACallbackQueues) {
    const Actor x = engine().spawn({"t.Single", "x"});
    during("x: A.update", [&] {
        EXPECT_TRUE(x.set(C{.number = 1}).queued());
        EXPECT_TRUE(x.set(C{.number = 2}).queued());
        EXPECT_FALSE(x.has<C>());
    });
    step();
    EXPECT_EQ(x.get<C>()->number, 2);
    EXPECT_EQ(x.add<C>().message(), "the actor has t.C already");
    EXPECT_TRUE(x.setEnabled<C>(false) && !x.enabled<C>() && x.enabled<A>());
    EXPECT_TRUE(x.remove<C>() && x.get<C>() == nullptr);
}

TEST_F(TypedWorld, WritesThroughAPointerAreSilent) {
    const Actor x = engine().spawn({"t.Single", "x"});
    trace();
    x.get<A>()->number = 3;
    EXPECT_EQ(trace(), Trace{});
    EXPECT_TRUE(x.set(*x.get<A>()));
    EXPECT_EQ(trace(), (Trace{"x: A.onChanged t.A ", "x: changed A from 3 to 3"}));
}

TEST_F(TypedWorld, AMessageCarriesItsSender) {
    const Actor box = engine().spawn("", Mailbox{});
    const Actor sender = engine().spawn("");
    EXPECT_TRUE(box.send(Letter{}, sender));
    step();
    EXPECT_EQ(box.get<Mailbox>()->lastSender.in(engine()), sender);
}

TEST_F(TypedWorld, AnUndeclaredTypeIsOutOfReachAndTheLogSaysSoOnce) {
    const Actor x = engine().spawn("t.Pair", Mailbox{});
    trace();
    EXPECT_TRUE(x.has<B>());
    EXPECT_EQ(x.get<B>(), nullptr);
    EXPECT_EQ(x.set(B{}).status(), GRAFT_ERROR_UNDECLARED_TYPE);
    EXPECT_EQ(trace(),
              Trace{"the plugin touches t.B without declaring it; add plugin.component<T>(), "
                    "plugin.message<T>() or plugin.uses<T>()"});
    must(ping(x.handle(), 1));
    step();
    EXPECT_EQ(x.get<Mailbox>()->undeclared, 1);
    EXPECT_EQ(x.send(A{}).message(), "t.A is not a message");
}

TEST_F(TypedWorld, ObserversCancelledOrAddedDuringADeliveryDoNotHearIt) {
    Trace heard;
    Subscription first;
    Subscription second;
    first = engine().onCreated(
        [&, text = std::string("the first, whose closure outlives its cancel")](Actor) {
            first.cancel();
            second.cancel();
            second.cancel();
            engine().onCreated([&](Actor) { heard.emplace_back("late"); });
            heard.push_back(text.substr(4, 5));
        });
    second = engine().onCreated([&](Actor) { heard.emplace_back("second"); });
    const ScopedSubscription third =
        engine().onCreated([&](Actor) { heard.emplace_back("third"); }).scoped();

    spawn("");
    spawn("");
    EXPECT_EQ(heard, (Trace{"first", "third", "third", "late"}));
}

TEST_F(TypedWorld, SwitchesLayers) {
    const Actor x = engine().spawn({.layer = "cellar"});
    EXPECT_TRUE(engine().presented("cellar"));
    EXPECT_TRUE(engine().setPresented("cellar", false));
    EXPECT_TRUE(x.active() && !x.live() && !engine().presented("cellar"));
}

TEST_F(TypedWorld, CallsOnWhatIsNullOrGoneFail) {
    EXPECT_FALSE(Actor().destroy());
    EXPECT_EQ(Actor().get<A>(), nullptr);
    EXPECT_FALSE(engine().find("nobody").alive());
    EXPECT_FALSE(world().viewOf("nobody").spawn(""));

    host::World& second = runtime().createWorld();
    const Actor orphan = second.viewOf("engine").spawn("");
    must(runtime().endWorld(second));
    EXPECT_EQ(orphan.setActive(false).status(), GRAFT_ERROR_WRONG_PHASE);
}

TEST_F(TypedWorld, AChangeToATypeThatTheEngineUsesIsRefused) {
    EXPECT_TRUE(contains(outcome(rebuild({"tracer_v2"})),
                         "tracer and engine were built with different layouts of t.A"));
    EXPECT_TRUE(contains(outcome(runtime().reload({"engine"})), "is part of the program"));
}

}  // namespace
}  // namespace graft::test
