// What core keeps for an engine to show and to play.
#include "support/standard_stage.hpp"

#include <cmath>

namespace graft::test {
namespace {

class CoreMedia : public StandardStage {
protected:
    using Volumes = std::map<std::string, float>;

    CoreMedia() { linkEngine<core::Sounds>({"core"}); }

    const core::Sounds& sounds() const { return *engine().resource<core::Sounds>(); }
};

TEST_F(CoreMedia, ASoundIsDueAfterItsFrameAndGoneAfterTheNext) {
    core::playSound(engine(), "jump.wav");
    core::playSound(engine(), "coin.wav", 0.5F);
    core::playSound(engine(), "coin.wav", 0.25F);
    EXPECT_EQ(sounds().due, Volumes());
    frames();
    EXPECT_EQ(sounds().due, (Volumes{{"coin.wav", 0.5F}, {"jump.wav", 1.0F}}));
    EXPECT_EQ(sounds().frame, world().frame());
    frames();
    EXPECT_EQ(sounds().due, Volumes());
    EXPECT_EQ(sounds().queued, Volumes());
}

TEST_F(CoreMedia, APluginThatUsesNoTypePlaysASoundInATeardownAlsoWhilePaused) {
    static auto describe = [](Plugin& plugin) {
        plugin.onLoad([](World view) {
            view.onDestroyed([](Actor actor) { core::playSound(actor.world(), "pop.wav"); });
        });
        plugin.system("noisy.pop", {.whilePaused = true},
                      [](World view, const Tick&) { view.find("balloon").destroy(); });
    };
    must(runtime().link(makePlugin("noisy", "1.0", describe)));
    spawn("w.Dummy", "balloon");
    must(engine().clock().setPaused(true));
    frames();
    EXPECT_EQ(sounds().due, (Volumes{{"pop.wav", 1.0F}}));
}

TEST_F(CoreMedia, SoundsAreBoundedWhateverTheirOrderAndVolume) {
    for (int number = 999; number >= 100; --number) {
        core::playSound(engine(), std::to_string(number), 7);
    }
    core::playSound(engine(), "0", NAN);
    core::playSound(engine(), "");
    ASSERT_EQ(sounds().queued.size(), core::mostSounds);
    EXPECT_EQ(sounds().queued.begin()->first, "100");
    EXPECT_EQ(sounds().queued.begin()->second, 1);

    must(world().setResource("core.Sounds", "queued",
                             host::Value::Object{{"loud", 9}, {"mute", -1}}));
    frames();
    EXPECT_EQ(sounds().due, (Volumes{{"loud", 1.0F}}));
}

TEST_F(CoreMedia, AReplayHasTheSameSoundsInTheWorld) {
    must(world().keepHistory());
    frames();
    core::playSound(engine(), "jump.wav");
    frames();
    const std::uint64_t hash = world().hash();
    must(world().rewind(2));
    EXPECT_FALSE(must(world().replay()).difference);
    EXPECT_EQ(sounds().due, (Volumes{{"jump.wav", 1.0F}}));
    EXPECT_EQ(world().hash(), hash);
}

TEST_F(CoreMedia, BadValuesAreRefusedByField) {
    const auto refusalOf = [&](const std::string& component) {
        return tryScene(R"({"components": {"core.Transform": {}, )" + component + "}}");
    };
    EXPECT_TRUE(contains(refusalOf(R"("core.Sprite": {"columns": 0})"), "columns is 0"));
    EXPECT_TRUE(contains(refusalOf(R"("core.Sprite": {"size": {"y": 0}})"), "size.y is 0"));
    EXPECT_TRUE(contains(refusalOf(R"("core.ScreenText": {"height": 24})"), "height is 24"));
    EXPECT_TRUE(contains(refusalOf(R"("core.ScreenBar": {"value": 2})"), "value is 2"));
    EXPECT_TRUE(
        contains(refusalOf(R"("core.ScreenBar": {"background": {"a": 2}})"), "background.a is 2"));
    EXPECT_TRUE(contains(refusalOf(R"("core.Music": {"volume": -1})"), "volume is -1"));
    EXPECT_EQ(tryScene(R"({"components": {"core.ScreenText": {}, "core.ScreenBar": {},
                                          "core.Music": {}}})"),
              "ok");
}

}  // namespace
}  // namespace graft::test
