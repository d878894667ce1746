// Which thread may do what.
#include "fixtures/flock.hpp"
#include "support/stage.hpp"

#include <thread>

namespace graft::test {
namespace {

using namespace flock;

void onAnotherThread(const std::function<void()>& action) {
    std::thread(action).join();
}

class Threading : public Stage {
protected:
    Threading() { load({"flock_v1"}); }
};

TEST_F(Threading, AnyThreadsMayReadBetweenFrames) {
    for (int i = 0; i < 1000; ++i) {
        spawn("k.Bird", "bird");
    }
    step();
    const World view = viewOf("flock");
    const auto read = [&] {
        int beats = 0;
        must(view.each([&](Actor bird, const Wing& wing) {
            beats += bird.get<Feather>() == nullptr && bird.live() ? wing.beats : 0;
        }));
        EXPECT_EQ(beats, 1000);
        EXPECT_EQ(view.find("bird").fields().read("k.Wing", "deed").text(), "none");
        EXPECT_EQ(view.resource<Rules>()->salt, 7U);
        EXPECT_EQ(get(named("bird"), "k.Wing", "beats"), "1");
        EXPECT_FALSE(view.find("nobody"));
        return world().hash();
    };
    const std::uint64_t hash = world().hash();
    std::vector<std::jthread> readers(4);
    for (std::jthread& reader : readers) {
        reader = std::jthread([&] { EXPECT_EQ(read(), hash); });
    }
}

TEST_F(Threading, AnotherThreadChangesNothing) {
    const Actor bird = actor("flock", spawn("k.Bird"));
    const std::uint64_t hash = world().hash();
    onAnotherThread([&] {
        EXPECT_EQ(outcome(bird.destroy()), "wrong_thread: the call is not allowed on this thread");
        EXPECT_EQ(bird.set(Ear{}).status(), GRAFT_ERROR_WRONG_THREAD);
        EXPECT_FALSE(bird.world().spawn("k.Bird"));
        EXPECT_EQ(bird.world().random().bits(), 0U);
        for (const std::string& refusal :
             {outcome(world().step(1)), outcome(world().spawn({"k.Bird"})),
              outcome(world().destroy(bird.handle())), outcome(runtime().unload("flock")),
              outcome(runtime().endWorld(world()))}) {
            EXPECT_TRUE(contains(refusal, "wrong_thread: only the game thread may do this"));
        }
    });
    EXPECT_EQ(world().hash(), hash);
}

TEST_F(Threading, DuringAFrameAnotherThreadMayNotEvenRead) {
    const Actor bird = actor("flock", spawn("k.Bird", "bird"));
    bird.get<Wing>()->deed = Deed::log;
    during("bird: flap", [&] {
        onAnotherThread([&] {
            EXPECT_EQ(bird.get<Wing>(), nullptr);
            EXPECT_EQ(bird.world().resource<Rules>(), nullptr);
            EXPECT_EQ(get(bird.handle(), "k.Wing"),
                      "wrong_thread: another thread may read only between frames");
            EXPECT_TRUE(contains(outcome(runtime().adoptThread()), "wrong_phase"));
        });
    });
    step();
}

TEST_F(Threading, TheGameThreadCanBeHandedOver) {
    onAnotherThread([&] {
        must(runtime().adoptThread());
        spawn("k.Bird");
        step();
    });
    EXPECT_FALSE(world().step(1));
    must(runtime().adoptThread());
    step();
    EXPECT_EQ(world().frame(), 2U);
}

TEST_F(Threading, SeveralRuntimesRunAndReloadTheSameFileAtOnce) {
    const auto play = [&](bool reloading) {
        host::Runtime own({.log = [](const host::LogEntry&) {},
                           .temporaryDirectory = temporaries(),
                           .workers = 2});
        must(own.loadDirectories({directory()}));
        host::World& game = own.createWorld();
        must(game.setResource("k.Rules", "lively", true));
        for (int i = 0; i < 300; ++i) {
            must(game.spawn({"k.Bird"}));
        }
        for (int frame = 0; frame < 10; ++frame) {
            must(game.step(0.25));
            must(reloading ? own.reload({"flock"}) : own.reload());
        }
        return game.hash();
    };
    std::uint64_t theirs = 0;
    std::thread other([&] { theirs = play(true); });
    const std::uint64_t ours = play(false);
    other.join();
    EXPECT_EQ(ours, theirs);
    EXPECT_EQ(plugins(), Trace{"flock 1 loaded"});
}

}  // namespace
}  // namespace graft::test
