// Each call that makes or copies a value fails cleanly if the value's own code throws.
#include "support/stage.hpp"

#include <graft/graft.hpp>

namespace graft::test::fragile {
namespace {

bool cracked = false;

/// Making, copying and assigning it throw while `cracked` is set.
struct Glass {
    Glass() { touch(); }
    Glass(const Glass& /*other*/) { touch(); }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies nothing
    Glass& operator=(const Glass& /*other*/) {
        touch();
        return *this;
    }
    ~Glass() = default;

    static void touch() {
        if (cracked) {
            throw std::runtime_error("cracked");
        }
    }
};

template <int role>
struct Ware : Glass {  // NOLINT(bugprone-exception-escape): its move is meant to throw
    int number = 0;
};

using Vase = Ware<0>;
using Toast = Ware<1>;
using Ritual = Ware<2>;
using Shard = Ware<3>;
using Cabinet = Ware<4>;
GRAFT_TYPE(Vase, "g.Vase", number);
GRAFT_TYPE(Toast, "g.Toast", number);
GRAFT_TYPE(Ritual, "g.Ritual", number);
GRAFT_TYPE(Shard, "g.Shard", number);
GRAFT_TYPE(Cabinet, "g.Cabinet", number);

/// Tries to send a toast from a parallel hook.
struct Waiter {
    bool refused = false;

    void update(Actor self, const Tick&) {
        const Toast toast;
        cracked = true;
        refused = self.send(toast).status() == GRAFT_ERROR_EXCEPTION;
        cracked = false;
    }
};
GRAFT_TYPE(Waiter, "g.Waiter", refused);

class FragileValues : public Stage {
protected:
    using Attempt = std::pair<std::string_view, std::function<Result()>>;

    FragileValues() {
        auto describe = [](Plugin& plugin) {
            plugin.component<Vase>();
            plugin.component<Waiter>().parallel();
            plugin.message<Toast>();
            plugin.script<Ritual>();
            plugin.swarm<Shard>();
            plugin.resource<Cabinet>();
            plugin.actor<Vase>("g.Shelf");
        };
        must(runtime().link(makePlugin("glass", "1", describe)));
    }
    ~FragileValues() override { cracked = false; }

    World view() const { return viewOf("glass"); }

    /// For the calls that give only a null.
    template <class Made>
    Result resultOf(const Made& made) const {
        return made ? Result(nullptr, GRAFT_OK) : view().lastFailure();
    }

    void expectRefused(std::initializer_list<Attempt> attempts) {
        for (const auto& [name, attempt] : attempts) {
            const std::uint64_t before = world().hash();
            cracked = true;
            const std::string said = outcome(attempt());
            cracked = false;
            EXPECT_TRUE(contains(said, "exception: making, copying or reading a value of g."))
                << name;
            EXPECT_TRUE(contains(said, "cracked")) << name;
            EXPECT_EQ(world().hash(), before) << name;
        }
        EXPECT_EQ(plugins(), Trace{"glass 1 loaded"});
    }
};

TEST_F(FragileValues, FailEachCallThatMakesAComponent) {
    const Vase vase;
    const Actor bare = view().spawn({.name = "bare"});
    const Actor shelf = view().spawn("g.Shelf");
    const Pool pool = view().pool("new");
    must(view().pool("idle").create({"g.Shelf", 1}));
    must(view().pool("growing").create({"g.Shelf", 0, true}));
    expectRefused({
        {"spawn", [&] { return resultOf(view().spawn("g.Shelf")); }},
        {"attach", [&] { return resultOf(view().spawn({}, vase)); }},
        {"clone", [&] { return resultOf(view().clone(shelf)); }},
        {"add", [&] { return bare.add(vase); }},
        {"set", [&] { return shelf.set(vase); }},
        {"cloneOnto", [&] { return shelf.cloneOnto<Vase>(bare); }},
        {"pool's instances",
         [&] {
             return pool.create({"g.Shelf", 2});
         }},
        {"pool's values", [&] { return pool.create({"g.Shelf"}, vase); }},
        {"recycle", [&] { return resultOf(view().acquire("idle")); }},
        {"grow", [&] { return resultOf(view().acquire("growing")); }},
    });
    EXPECT_EQ(pool.remove().status(), GRAFT_ERROR_UNKNOWN_POOL);
    EXPECT_TRUE(view().acquire("idle").alive());
}

TEST_F(FragileValues, FailEachCallThatKeepsAPayloadAScriptOrARow) {
    const Toast toast;
    const Ritual ritual;
    const Shard shard;
    const Actor guest = view().spawn({.name = "guest"});
    const Slot slot = guest.slots().add(ritual);
    must(view().swarm<Shard>().add(shard));
    expectRefused({
        {"send", [&] { return guest.send(toast); }},
        {"emit", [&] { return view().emit(toast); }},
        {"timer", [&] { return resultOf(guest.sendAfter(1, toast)); }},
        {"preview", [&] { return view().producers().preview(toast); }},
        {"add slot", [&] { return resultOf(guest.slots().add(ritual)); }},
        {"set slot", [&] { return guest.slots().set(slot, ritual); }},
        {"swarm", [&] { return view().swarm<Shard>().add(shard); }},
    });
}

TEST_F(FragileValues, FailAnAddThatWouldBeQueued) {
    const Vase vase;
    view().onCreated([&](Actor made) {
        cracked = true;
        made.log(graftStatusName(made.add(vase).status()));
        cracked = false;
    });
    const Actor bare = view().spawn({.name = "bare"});
    EXPECT_EQ(trace("exception").size(), 1U);
    step();
    EXPECT_FALSE(bare.has<Vase>());
}

TEST_F(FragileValues, FailACommandOfAParallelHook) {
    const Actor waiter = view().spawn({}, Waiter{});
    step();
    EXPECT_TRUE(waiter.get<Waiter>()->refused);
}

TEST_F(FragileValues, AreWarnedOfWhenRowsJoinTheirSwarmAtAFlush) {
    view().onCreated([&](Actor) {
        EXPECT_TRUE(view().swarm<Shard>().add(Shard()).queued());
        cracked = true;
    });
    view().spawn({.name = "cue"});
    step();
    cracked = false;
    EXPECT_TRUE(contains(hostLog(), "a value of g.Shard"));
    EXPECT_EQ(view().swarm<Shard>().rows().size(), 0U);
}

TEST_F(FragileValues, AreWarnedOfWhenABroadcastWaitsForAnActorToStart) {
    const Actor late = view().spawn({.name = "late", .start = Start::nextFrame});
    must(late.subscribe<Toast>());
    must(view().emit(Toast()));
    cracked = true;
    must(view().producers().deliver(Queue::messages));
    EXPECT_TRUE(contains(hostLog(), "a value of g.Toast"));
}

TEST_F(FragileValues, LeaveANewWorldWithoutItsResource) {
    cracked = true;
    const host::World& second = runtime().createWorld();
    cracked = false;
    EXPECT_TRUE(contains(hostLog(), "a value of g.Cabinet"));
    EXPECT_EQ(second.viewOf("glass").resource<Cabinet>(), nullptr);
}

TEST_F(FragileValues, AreWarnedOfWhenThePlayerIsSpawned) {
    must(world().loadSceneText(R"({"player": "g.Shelf"})", "level"));
    cracked = true;
    step(2);
    EXPECT_TRUE(contains(hostLog(), "level: the player could not be spawned: making"));
    EXPECT_EQ(world().count(), 0U);
}

}  // namespace
}  // namespace graft::test::fragile
