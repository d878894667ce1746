// A game's link, with clients that behave and clients that do not.
#include "support/raw_end.hpp"
#include "support/stage.hpp"

#include <graft/host/json.hpp>
#include <graft/tools/tools.hpp>

#include <future>
#include <thread>

namespace graft::test {
namespace {

class Link : public Stage {
protected:
    Link() {
        load({"witness"});
        hero = spawn("w.Dummy", "hero");
        restart();
    }

    void restart() {
        game.reset();
        game.emplace(runtime());
        must(game->useWorld(world(), {.history = {.frames = 0}}));
        must(game->listen(path));
    }

    /// Plays the game while `client` runs on another thread.
    void playWhile(const std::function<void()>& client) {
        std::future<void> running = std::async(std::launch::async, client);
        while (running.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
            turn();
        }
        running.get();
    }

    bool playUntil(const std::function<bool()>& condition) {
        return eventually([&] {
            turn();
            return condition();
        });
    }

    void turn() {
        game->update();
        must(game->step(1.0 / 60));
        game->sleepUntil(std::chrono::steady_clock::now() + std::chrono::milliseconds(2));
    }

    std::string next(tools::Channel& channel) {
        std::optional<host::Value> message;
        playUntil([&] { return (message = channel.receive({})).has_value(); });
        return host::toJson(message.value_or("nothing came"));
    }

    Scratch folder;
    fs::path path = folder / "game.sock";
    std::optional<tools::Tools> game;
    GraftActor hero = 0;
};

TEST_F(Link, AnswersEachOfSeveralClientsInOrderHoweverItsLinesArrive) {
    playWhile([&] {
        RawEnd first = RawEnd::at(path);
        RawEnd second = RawEnd::at(path);
        first.write("\xEF\xBB\xBFset hero w.Stats hp 7\r\nget hero w.St");
        EXPECT_EQ(first.readLine(), R"({"ok":true,"value":null})");
        EXPECT_EQ(second.ask("get hero w.Stats hp"), R"({"ok":true,"value":7.0})");
        EXPECT_EQ(first.ask("ats level"), R"({"ok":true,"value":1})");

        std::string lines;
        for (int count = 0; count < 500; ++count) {
            lines +=
                "resource w.Tally count " + std::to_string(count) + "\nresource w.Tally count\n";
        }
        first.write(lines);
        for (int count = 0; count < 500; ++count) {
            first.readLine();
            ASSERT_EQ(first.readLine(), R"({"ok":true,"value":)" + std::to_string(count) + "}");
        }
    });
}

TEST_F(Link, AnswersGarbageWithErrorsAndChangesNothing) {
    must(game->run("hold true"));
    const std::uint64_t before = world().hash();
    playWhile([&] {
        RawEnd client = RawEnd::at(path);
        for (const std::string& line :
             {std::string("\0\xff\xfe\x1b[2J", 7), std::string("GET / HTTP/1.1"), std::string(),
              std::string("set hero w.Stats hp {\"a"),
              "set hero w.Stats bag " + std::string(9000, '['),
              std::string(tools::longestLine + 5, 'x')}) {
            const std::string reply = client.ask(line);
            EXPECT_TRUE(reply.starts_with(R"({"ok":false,)")) << reply.substr(0, 99);
            EXPECT_TRUE(host::parseJson(reply));
        }
        EXPECT_EQ(client.ask("count"), R"({"ok":true,"value":1})");
    });
    EXPECT_EQ(world().hash(), before);
}

TEST_F(Link, RunsTheWholeLinesOfAClientThatDiesButNotItsLastHalfLine) {
    RawEnd::at(path).write("hold true\nset hero w.Stats level 9\nset hero w.Stats hp 1");
    EXPECT_TRUE(playUntil([&] { return contains(hostLog(), "so it runs on"); }));
    EXPECT_EQ(get(hero, "w.Stats", "level"), "9");
    EXPECT_EQ(get(hero, "w.Stats", "hp"), "10.0");
}

TEST_F(Link, LetsAClientThatReadsNothingWaitWhileTheGameAndTheOthersGoOn) {
    constexpr int asked = 100;
    int answered = 0;
    must(game->addCommand({"bulk", [&](const tools::Arguments& /*arguments*/) -> tools::Reply {
                               ++answered;
                               return host::Value(std::string(std::size_t{1} << 18U, 'x'));
                           }}));
    RawEnd deaf = RawEnd::at(path);
    for (int line = 0; line < asked; ++line) {
        deaf.write("bulk\n");
    }
    playUntil([&] { return answered != 0; });
    playWhile([&] {
        RawEnd other = RawEnd::at(path);
        for (int line = 0; line < 2 * asked; ++line) {
            ASSERT_EQ(other.ask("count"), R"({"ok":true,"value":1})");
        }
    });
    EXPECT_LT(answered, asked / 2) << "its replies would fill the game's memory";

    playWhile([&] {
        for (int line = 0; line < asked; ++line) {
            ASSERT_GT(deaf.readLine().size(), std::size_t{1} << 18U);
        }
    });
}

TEST_F(Link, EndsWithAClientThatReadsNothingAndAnotherThatNeverStopsWriting) {
    const RawEnd flooding = RawEnd::at(path);
    const std::future<void> flood = std::async(std::launch::async, [&] {
        while (flooding.write("help\nhelp\nhelp\nhelp\n")) {
        }
    });
    EXPECT_TRUE(playUntil([&] { return world().frame() > 30; }));
    game.reset();
    EXPECT_FALSE(tools::LocalStream::connect(path));
}

TEST_F(Link, EndsTheHoldAndTheProfileOfADeadClientButNotOfOneThatHasDetached) {
    const auto visit = [&](const char* last) {
        playWhile([&] {
            RawEnd client = RawEnd::at(path);
            for (const char* line : {"hold true", "profile true", last}) {
                EXPECT_TRUE(client.ask(line).starts_with(R"({"ok":true)"));
            }
            EXPECT_TRUE(std::string(last) != "detach" || client.readLine().empty());
        });
    };
    visit("count");
    EXPECT_TRUE(playUntil([&] { return !game->isHeld(); }));
    EXPECT_EQ(runtime().profiler(), nullptr);

    visit("detach");
    EXPECT_TRUE(game->isHeld());
    EXPECT_NE(runtime().profiler(), nullptr);
}

TEST_F(Link, KeepsTheGameHeldForAsLongAsAnyClientThatHeldItIsThere) {
    std::optional<RawEnd> first = RawEnd::at(path);
    std::optional<RawEnd> second = RawEnd::at(path);
    playWhile([&] {
        first->ask("hold true");
        second->ask("hold true");
        first->write("set hero w.Stats level 2\n");
        first.reset();
        EXPECT_TRUE(
            eventually([&] { return contains(second->ask("get hero w.Stats level"), "2"); }));
        for (int line = 0; line < 20; ++line) {
            EXPECT_TRUE(contains(second->ask("status"), R"("held":true)"));
        }
    });
    second.reset();
    EXPECT_TRUE(playUntil([&] { return !game->isHeld(); }));
}

TEST_F(Link, ComparesNoMoreThanOneValueForEachLineOfAClientThatSubscribesAndDies) {
    int compared = 0;
    must(game->addCommand(
        {"probe N", [&](const auto& /*arguments*/) { return host::Value(++compared); }, true}));
    std::string lines;
    for (int line = 0; line < 100; ++line) {
        lines += "subscribe probe " + std::to_string(line) + "\n";
    }
    RawEnd::at(path).write(lines + "set hero w.Stats level 2\n");
    EXPECT_TRUE(playUntil([&] { return get(hero, "w.Stats", "level") == "2"; }));
    EXPECT_LT(compared, 500);
}

TEST_F(Link, AChannelTakesASocketThatOnlyAcceptsAndClosesForNoGame) {
    const tools::LocalListener forward = must(tools::LocalListener::open(folder / "forward.sock"));
    const std::unique_ptr<tools::Channel> channel = must(tools::attach(folder / "forward.sock"));
    channel->send("count");
    for (int attempt = 0; attempt < 3; ++attempt) {
        EXPECT_EQ(RawEnd(forward.accept().value()).readLine(), "unsubscribe");
        EXPECT_EQ(channel->connection(), 0U);
    }
    EXPECT_TRUE(host::toJson(channel->receive({}).value()).ends_with(R"(no game listens there"})"));
}

TEST_F(Link, StopsAnEndlessCommandOnceItsClientHasDied) {
    RawEnd::at(path).write("step 1000000000000\nset hero w.Stats level 2\n");
    EXPECT_TRUE(playUntil([&] { return get(hero, "w.Stats", "level") == "2"; }));
}

TEST_F(Link, DropsTheSlowLinesThatADeadClientHasLeftAfterAWhile) {
    int runs = 0;
    must(game->addCommand({"slow", [&](const auto& /*arguments*/) {
                               std::this_thread::sleep_for(std::chrono::milliseconds(500));
                               return host::Value(++runs);
                           }}));
    std::string lines = "hold true\n";
    for (int line = 0; line < 20; ++line) {
        lines += "slow\n";
    }
    RawEnd::at(path).write(lines);
    EXPECT_TRUE(playUntil([&] { return contains(hostLog(), "so it runs on"); }));
    EXPECT_LT(runs, 10);
}

TEST_F(Link, TurnsAwayAClientTooManyAndTakesItOnceThereIsRoom) {
    std::vector<RawEnd> crowd;
    playWhile([&] {
        while (crowd.size() < 64) {
            crowd.push_back(RawEnd::at(path));
        }
        EXPECT_TRUE(contains(RawEnd::at(path).readLine(), "64 clients already"));
        crowd.pop_back();
        EXPECT_TRUE(eventually([&] { return contains(RawEnd::at(path).ask("count"), ":1}"); }));
    });
}

TEST_F(Link, AChannelFindsARestartedGameAndRenewsItsSubscriptionsButRepeatsNoCommand) {
    const std::unique_ptr<tools::Channel> channel = must(tools::attach(path));
    for (const char* line : {"subscribe count", "subscribe hash", "unsubscribe hash"}) {
        channel->send(line);
    }
    channel->send("peers");
    while (next(*channel) != R"({"ok":true,"value":[0]})") {
    }
    while (channel->receive({})) {
    }

    channel->send("spawn w.Dummy");
    game.reset();
    EXPECT_TRUE(contains(host::toJson(channel->receive(std::chrono::minutes(1)).value()),
                         "has gone; the command may or may not have run"));
    EXPECT_EQ(channel->connection(), 0U);
    channel->send("spawn w.Dummy");
    EXPECT_TRUE(contains(host::toJson(channel->receive({}).value()), R"("error":"io")"));

    restart();
    const std::string renewed = next(*channel);
    EXPECT_TRUE(renewed.starts_with(R"({"event":"value","of":"count",)")) << renewed;
    EXPECT_EQ(channel->connection(), 2U);
    channel->send("count\n");
    EXPECT_EQ(next(*channel), R"({"ok":true,"value":1})");
}

TEST_F(Link, LeavesALivingGameAtThePathAlone) {
    tools::Tools second(runtime());
    EXPECT_TRUE(contains(outcome(second.listen(path)), "another program listens there"));
    playWhile([&] { EXPECT_TRUE(contains(RawEnd::at(path).ask("count"), ":1}")); });
}

}  // namespace
}  // namespace graft::test
