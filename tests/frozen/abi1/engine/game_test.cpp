#include <graft/host/test_world.hpp>

#include <gtest/gtest.h>

using graft::host::TestWorld;

TEST(Hero, StartsOnceAndRegeneratesAcrossAReload) {
    TestWorld game;
    game.spawn("game.Hero", "hero");
    game.step(1, 0.5);
    game.reload();
    game.step(1, 0.5);

    const TestWorld::Lines hooks{
        "hero game.Health start",
        "hero game.Regen update",
        "hero game.Regen update",
    };
    EXPECT_EQ(game.hooks(), hooks);
    EXPECT_EQ(game.log(), TestWorld::Lines{"hero: ready"});
    EXPECT_EQ(game.get("hero", "game.Health", "hp"), "52.0");
}
