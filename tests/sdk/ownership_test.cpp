// What the SDK owns on a plugin's behalf is handed on by a move, and freed after a refusal.
#include "support/stage.hpp"

#include <graft/graft.hpp>

#include <memory>
#include <mutex>

namespace graft::test {
namespace {

using SdkOwnership = Stage;

TEST_F(SdkOwnership, OfATransientMovesWithIt) {
    Transient<std::unique_ptr<int>> first;
    *first = std::make_unique<int>(7);
    const Transient<std::unique_ptr<int>> second(std::move(first));
    EXPECT_EQ(**second, 7);
}

TEST_F(SdkOwnership, OfATransientThatCannotMoveStartsAfresh) {
    struct Guarded {
        std::mutex mutex;
        int uses = 0;
    };
    Transient<Guarded> first;
    first->uses = 7;
    const Transient<Guarded> second(std::move(first));
    EXPECT_EQ(second->uses, 0);
}

TEST_F(SdkOwnership, OfASubscriptionMovesWithItsScope) {
    int heard = 0;
    const World view = world().view();
    auto first = std::make_unique<ScopedSubscription>(view.onCreated([&](Actor) { ++heard; }));
    auto second = std::make_unique<ScopedSubscription>(std::move(*first));
    first.reset();
    view.spawn({.name = "heard"});
    second.reset();
    view.spawn({.name = "unheard"});
    EXPECT_EQ(heard, 1);
}

TEST_F(SdkOwnership, OfACallableEndsWhenItIsRefused) {
    const auto token = std::make_shared<int>();
    auto describe = [&](Plugin& plugin) {
        plugin.system("a b", {}, [token](World, const Tick&) {});
        plugin.onLoad([token](World) {});
    };
    EXPECT_TRUE(contains(outcome(runtime().link(makePlugin("refused", "1", describe))),
                         "cannot be the name of a system"));
    EXPECT_FALSE(World().onCreated([token](Actor) {}));
    EXPECT_EQ(token.use_count(), 1);
}

TEST_F(SdkOwnership, OfAnExceptionOfAnyTypeEndsAtTheBoundary) {
    auto describe = [](Plugin&) { throw 7; };
    EXPECT_TRUE(contains(outcome(runtime().link(makePlugin("odd", "1", describe))),
                         "an exception that is not a std::exception"));
}

TEST(SdkStatus, OfALaterHostHasANameAndAMeaning) {
    EXPECT_STREQ(graftStatusName(-9999), "unknown");
    EXPECT_EQ(Result(nullptr, -9999).message(), "an unknown status");
}

}  // namespace
}  // namespace graft::test
