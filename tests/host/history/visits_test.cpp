// What an engine does in a query's visitor between frames is part of the history.
#include "support/stage.hpp"

#include <graft/graft.hpp>

#include <thread>

namespace graft::test {
namespace {

struct Tally {
    int sum = 0;
};
GRAFT_TYPE(Tally, "v.Tally", sum);

struct Nudge {};
GRAFT_TYPE(Nudge, "v.Nudge");

struct Label {
    std::vector<std::string> words{"a", "b"};
};
GRAFT_TYPE(Label, "v.Label", words);

struct Coin {
    int worth = 1;
    int peers = 0;

    void awake(Actor self) {
        self.world().each([&](Actor, const Coin&) { ++peers; });
    }
    void onMessage(Actor self, const Message&) {
        worth *= 2;
        self.world().resource<Tally>()->sum += worth;
    }
};
GRAFT_TYPE(Coin, "v.Coin", worth, peers);

class Visits : public Stage {
protected:
    Visits() {
        auto describe = [](Plugin& plugin) {
            plugin.resource<Tally>();
            plugin.message<Nudge>();
            plugin.component<Coin>();
            plugin.component<Label>();
            plugin.actor<Coin, Label>("v.Prize");
        };
        must(runtime().link(makePlugin("engine", "1.0", describe)));
        for (int i = 0; i < 12; ++i) {
            spawn("v.Prize");
        }
        must(world().keepHistory({.frames = 100, .interval = 50}));
        must(world().record(directory() / "run"));
        step();
    }

    World view() const { return viewOf("engine"); }

    /// Runs `action` between frames, and then has a rewind, a replay and the recording repeat it.
    void expectRepeated(const std::function<void()>& action) {
        const std::uint64_t before = world().hash();
        action();
        const std::uint64_t after = world().hash();
        ASSERT_NE(after, before);
        step(2);
        const std::uint64_t end = world().hash();
        must(world().stopRecording());

        // The second time it is the replay that has been kept.
        for (int time = 0; time < 2; ++time) {
            must(world().rewind(2));
            EXPECT_EQ(world().hash(), after);
            must(world().rewind(1));
            EXPECT_FALSE(must(world().replay()).difference);
            EXPECT_EQ(world().hash(), end);
        }
        must(world().openRecording(directory() / "run"));
        EXPECT_FALSE(must(world().replay()).difference);
        EXPECT_EQ(world().hash(), end);
        EXPECT_FALSE(contains(hostLog(), "could not be repeated"));
    }
};

TEST_F(Visits, CallsAreRepeatedAsDeferredAsTheyWere) {
    expectRepeated([&] {
        int turn = 0;
        must(view().each([&](Actor actor, const Coin&) {
            if (++turn % 3 == 0) {
                must(actor.destroy());
                view().spawn({"v.Prize"});
            } else if (turn % 3 == 1) {
                must(actor.set(Coin{turn}));
            } else {
                must(world().remove(actor.handle(), "v.Label"));
            }
        }));
    });
}

TEST_F(Visits, WritesThroughReferencesAreRepeated) {
    expectRepeated([&] {
        int turn = 0;
        must(view().each([&](Actor, Coin& coin, Label* label) {
            coin.worth += ++turn % 2;
            label->words.resize(static_cast<std::size_t>(turn % 4), "c");
        }));
    });
}

TEST_F(Visits, WritesAndCallsKeepTheirOrder) {
    expectRepeated([&] {
        must(view().each([&](Actor actor, Coin& coin) {
            coin.worth += 3;
            view().resource<Tally>()->sum *= 2;
            must(actor.sendNow(Nudge{}));
            coin.worth += 5;
            must(view().each([](Actor, Coin& other) { ++other.peers; }));
            view().resource<Tally>()->sum += 1;
        }));
    });
}

TEST_F(Visits, AQueryThatDoesNotSayWhatItWritesIsWatchedWhole) {
    expectRepeated([&] {
        const GraftTerm term{sizeof(GraftTerm), GRAFT_NEED_REQUIRED, idOf("v.Coin")};
        const auto visit = [](GraftWorld*, void*, const GraftBatch* batch) -> GraftStatus {
            for (std::uint32_t row = batch->first; row < batch->count; ++row) {
                static_cast<Coin*>(batch->siblings[0].values)[row].worth +=
                    graftRowRuns(batch, row);
            }
            return GRAFT_OK;
        };
        const GraftQuery query{sizeof(GraftQuery), 0, &term, 1, 0, visit, nullptr, 0};
        must(detail::call<&GraftQueriesApi::run>(view().context(), &query));
    });
}

TEST_F(Visits, SoIsAnObserverAsItHearsOfTheExistingComponents) {
    expectRepeated([&] {
        view()
            .onAdded<Coin>([](Actor actor, const Coin&) { must(actor.sendNow(Nudge{})); },
                           Existing::include)
            .cancel();
    });
}

TEST_F(Visits, OneThatChangesNothingAddsNothingToTheHistory) {
    const std::size_t bytes = world().history().bytes;
    int visited = 0;
    must(view().each([&](Actor, Coin&, Label&) { ++visited; }));
    EXPECT_EQ(visited, 12);
    EXPECT_EQ(world().history().bytes, bytes);
}

TEST_F(Visits, AnotherThreadMayOnlyTakeConstComponents) {
    int visited = 0;
    std::thread([&] {
        EXPECT_EQ(view().each([&](Actor, Coin&) { visited += 100; }).status(),
                  GRAFT_ERROR_WRONG_THREAD);
        EXPECT_EQ(view().each([&](Actor, const Coin&, Label*) { visited += 100; }).status(),
                  GRAFT_ERROR_WRONG_THREAD);
        must(view().query().with<Label>().each(
            [&](Actor, const Coin&, const Label*) { ++visited; }));
    }).join();
    EXPECT_EQ(visited, 12);
}

}  // namespace
}  // namespace graft::test
