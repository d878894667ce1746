// Each allocation of a scene, and of some frames, is made to fail in its turn: once, and for good.
#include "support/checks.hpp"
#include "support/counted_heap.hpp"

#include <graft/graft.hpp>
#include <graft/host/runtime.hpp>
#include <graft/host/survey.hpp>

#include <gtest/gtest.h>

namespace graft::test {
namespace {
namespace starved {

/// Counts the values that exist, so that one which nothing refers to is found.
struct Counted {
    static inline int existing = 0;

    Counted() { ++existing; }
    Counted(const Counted& /*other*/) { ++existing; }
    Counted& operator=(const Counted&) = default;
    ~Counted() { --existing; }
};

struct Ping {
    std::string word = "more than a string holds in itself";
    Transient<Counted> counted;
};
GRAFT_TYPE(Ping, "s.Ping", word, counted);

struct Badge {
    int number = 0;
    Transient<Counted> counted;
};
GRAFT_TYPE(Badge, "s.Badge", number, counted);

struct Echo {
    int heard = 0;
    Transient<Counted> counted;

    void onMessage(Actor /*self*/, const Message& /*message*/) { ++heard; }
};
GRAFT_TYPE(Echo, "s.Echo", heard, counted);

struct Walker {
    std::uint64_t walkedIn = 0;

    void start(Actor self) const { self.subscribe<Ping>(); }
    void update(Actor /*self*/, const Tick& tick) { walkedIn = tick.frame; }
    void onCollision(Actor /*self*/, const Collision& /*collision*/) const {}
};
GRAFT_TYPE(Walker, "s.Walker", walkedIn);

struct Caller {
    void update(Actor self, const Tick& /*tick*/) const { self.send(Ping{}); }
};
GRAFT_TYPE(Caller, "s.Caller");

struct Mote {
    int life = 2;

    bool update(World /*world*/, const Tick& /*tick*/) { return --life > 0; }
};
GRAFT_TYPE(Mote, "s.Mote", life);

/// Uses every queue.
struct Keeper {
    ActorRef latest;

    void update(Actor self, const Tick& tick) {
        const World world = self.world();
        Actor(world.context(), latest.handle()).destroy();
        const Actor made = world.spawn({.archetype = "s.Guest", .name = "guest", .layer = "yard"});
        latest = made;
        made.add(Badge{});
        made.slots().add(Echo{});
        made.sendAfter(0.001, Ping{});
        made.send(Ping{});
        world.spawn({.archetype = "s.Guest", .start = Start::nextFrame});
        world.acquire("s.Guest").destroy();
        self.fields().write("s.Badge", "number", static_cast<int>(tick.frame));
        world.producers().touch({{self}, {made}});
        world.producers().passMarker(self, "a clip with a name that is long", "marker");
        world.swarm<Mote>().add({});
        world.emit(Ping{});
    }
};
GRAFT_TYPE(Keeper, "s.Keeper", latest);

void describe(Plugin& plugin) {
    plugin.message<Ping>();
    plugin.swarm<Mote>();
    plugin.script<Echo>();
    plugin.component<Badge>();
    plugin.component<Walker>();
    plugin.component<Caller>().parallel();
    plugin.component<Keeper>();
    plugin.actor<Walker>("s.Guest");
    plugin.actor<Keeper, Walker, Caller>("s.Warden");
    plugin.onFirstLoad(
        [](World world) { world.pool("s.Guest").create({.size = 0, .grows = true}); });
    plugin.onLoad(
        [](World world) { world.onChanged<Badge>([](Actor, const Badge&, const Badge&) {}); });
}

constexpr std::string_view scene = R"({"player": "s.Guest", "actors": [
    {"name": "warden", "archetype": "s.Warden", "components": {"s.Badge": {"number": 7}}},
    {"name": "other", "archetype": "s.Guest", "layer": "cellar"}]})";

class Game {
public:
    Game() {
        must(runtime_.link(makePlugin("starved", "1.0", describe_)));
        world_ = &runtime_.createWorld();
        countedAtFirst_ = Counted::existing;
    }

    host::World& world() { return *world_; }

    /// It can be saved, all that lives in it runs, and nothing is left when that has ended.
    void expectSound() {
        if (runtime_.plugins().at(0).state == host::PluginState::suspended) {
            must(runtime_.resume("starved"));
        }
        host::World& copy =
            *must(runtime_.openWorld(must(world_->saveBytes(host::SaveFormat::snapshot)), "save"));
        EXPECT_EQ(copy.hash(), world_->hash());
        must(runtime_.endWorld(copy));

        const World view = world_->viewOf("starved");
        view.find("warden").setEnabled<Keeper>(false);
        step(3);
        const std::vector<GraftActor> actors = host::Survey(*world_).search();
        for (const GraftActor actor : actors) {
            EXPECT_EQ(Actor(view.context(), actor).get<Walker>()->walkedIn, world_->frame());
            must(world_->destroy(actor));
        }
        step(1);
        EXPECT_EQ(world_->count(), 0U);
        EXPECT_EQ(Counted::existing, countedAtFirst_);
    }

private:
    void step(int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            must(world_->step(0.01));
        }
    }

    void (*describe_)(Plugin&) = describe;
    host::Runtime runtime_{host::forShipping({.log = [](const host::LogEntry&) {}, .workers = 1})};
    host::World* world_ = nullptr;
    int countedAtFirst_ = 0;
};

}  // namespace starved

class StarvedWorld : public testing::TestWithParam<bool> {};

TEST_P(StarvedWorld, ASceneFailsWithAnErrorAndLeavesNoActor) {
    bool failed = true;
    std::size_t refusals = 0;
    for (std::size_t turn = 1; failed && !HasFailure(); ++turn) {
        SCOPED_TRACE(turn);
        starved::Game game;
        const host::Status status = [&] {
            const FailingAllocation failing(turn, GetParam());
            host::Status loaded = game.world().loadSceneText(starved::scene, "scene");
            failed = FailingAllocation::hasFailed();
            return loaded;
        }();
        if (!status) {
            ++refusals;
            EXPECT_TRUE(contains(status.error().message, "memory"));
        }
        EXPECT_EQ(game.world().count(), status ? 2U : 0U);
        game.expectSound();
    }
    EXPECT_GT(refusals, 50U);
}

TEST_P(StarvedWorld, AFrameIsFinishedAndSaysSo) {
    bool failed = true;
    std::size_t errors = 0;
    for (std::size_t turn = 1; failed && !HasFailure(); ++turn) {
        SCOPED_TRACE(turn);
        starved::Game game;
        must(game.world().loadSceneText(starved::scene, "scene"));
        {
            const FailingAllocation failing(turn, GetParam());
            for (int frame = 0; frame < 3; ++frame) {
                errors += game.world().step(0.01) ? 0U : 1U;
            }
            failed = FailingAllocation::hasFailed();
        }
        EXPECT_EQ(game.world().frame(), 3U);
        game.expectSound();
    }
    EXPECT_GT(errors, 50U);
}

INSTANTIATE_TEST_SUITE_P(OnceAndForGood, StarvedWorld, testing::Bool());

}  // namespace
}  // namespace graft::test
