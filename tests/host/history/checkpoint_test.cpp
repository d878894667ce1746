// A checkpoint has all that a save has, whether it is put back in place or through a save.
#include "support/stage.hpp"

#include <graft/graft.hpp>

#include <random>

namespace graft::test {
namespace {

using host::SaveFormat;
using host::Value;

class Checkpoints : public Stage, public testing::WithParamInterface<unsigned> {
protected:
    Checkpoints() {
        load({"steady", "level_v1", "saga_v2", "kinds_v1", "loot_v2"});
        must(world().keepHistory({.interval = 3}));
    }

    std::string saved() const { return must(world().saveBytes(SaveFormat::json)); }

    /// Plays frames with random input, and gives the save before each, and at the end.
    std::vector<std::string> playAtRandom(int frames) {
        std::vector<std::string> saves;
        for (int frame = 0; frame < frames; ++frame) {
            for (std::size_t inputs = below(5); inputs > 0; --inputs) {
                below(3) == 0 || actors_.empty() ? make() : disturb(actors_[below(actors_.size())]);
            }
            saves.push_back(saved());
            step();
        }
        saves.push_back(saved());
        return saves;
    }

    std::size_t below(std::size_t end) { return random_() % end; }

private:
    const char* anyOf(std::initializer_list<const char*> texts) {
        return texts.begin()[below(texts.size())];
    }

    void make() {
        if (below(8) == 0) {
            (void)world().loadSceneText(
                R"({"player": "Wolf", "layers": {"cave": {"presented": false}},
                    "prefabs": {"Wolf": {"archetype": "l.Beast", "components": {"l.Body": {"hp": 30}}}},
                    "actors": [{"archetype": "Wolf", "layer": "cave"}, {"components": {"far.Away": {}}}]})",
                anyOf({"north", "south"}));
            return;
        }
        const host::Result<GraftActor> made =
            world().spawn({.archetype = anyOf({"s.Turret", "g.Hero", "k.Thing", "Wolf", "l.Hero"}),
                           .name = anyOf({"", "twin", "twin", "other"}),
                           .layer = anyOf({"", "", "cave", "attic"}),
                           .start = below(4) == 0 ? Start::nextFrame : Start()});
        if (made) {
            actors_.push_back(*made);
        }
    }

    // Most of these are refused for most actors, which is input too.
    void disturb(GraftActor handle) {
        const World view = world().view();
        const Actor one(view.context(), handle);
        const char* const part = anyOf({"g.Bag", "g.Numbers", "k.Tag", "s.Sway"});
        const std::vector<std::function<void()>> inputs{
            [&] { (void)world().destroy(handle); },
            [&] { (void)world().setActive(handle, below(2) == 0); },
            [&] { (void)world().setEnabled(handle, part, below(2) == 0); },
            [&] { (void)world().add(handle, part); },
            [&] { (void)world().add(handle, part); },
            [&] { (void)world().remove(handle, part); },
            [&] { (void)world().set(handle, "g.Numbers", "text", std::string(below(40), 'x')); },
            [&] { (void)world().send(handle, "g.Gift"); },
            [&] {
                (void)world().emit("s.Hit", Value::Object{{"alarm", true}});
            },
            [&] { (void)world().preview("s.Hit", Value::Object{}); },
            [&] {
                (void)world().setPresented(anyOf({"cave", "attic"}), below(2) == 0);
            },
            [&] {
                (void)world().unloadScene(anyOf({"north", "south"}));
            },
            [&] { one.setLevelOfDetail(static_cast<std::uint32_t>(below(3))); },
            [&] { view.clone(one); },
            [&] { view.pool("g.Hero").create({.size = 3}); },
            [&] { actors_.push_back(view.acquire("g.Hero").handle()); },
            [&] { view.producers().passMarker(one, "clip", "step"); },
            [&] {
                view.producers().touch(
                    {{one}, {Actor(view.context(), actors_[below(actors_.size())])}});
            }};
        inputs[below(inputs.size())]();
    }

    std::mt19937 random_{GetParam()};
    std::vector<GraftActor> actors_;
};

TEST_P(Checkpoints, GiveEachFrameBackInPlace) {
    const std::vector<std::string> saves = playAtRandom(40);
    for (int trip = 0; trip < (underQemu ? 3 : 12); ++trip) {
        const std::uint64_t frame = below(40);
        const host::Rewound rewound = must(world().rewind(40 - frame));
        ASSERT_EQ(rewound.detour, "");
        ASSERT_EQ(saved(), saves[frame]) << "frame " << frame;
        ASSERT_FALSE(must(world().replay()).difference);
        ASSERT_EQ(saved(), saves.back()) << "from frame " << frame;
    }
    EXPECT_EQ(trace("onReloaded"), Trace{});
}

TEST_P(Checkpoints, GiveTheSameThroughASaveOnceThePluginsHaveChanged) {
    const std::vector<std::string> saves = playAtRandom(30);
    for (std::uint64_t frame = 30; frame > 0; frame -= 6) {
        must(runtime().reload({"saga"}));
        must(world().rewind(6));
        ASSERT_EQ(saved(), saves[frame - 6]) << "frame " << frame - 6;
    }
}

TEST_P(Checkpoints, KeepParkedFieldsAndParkedTypes) {
    playAtRandom(15);
    must(rebuild({"loot_v1", "kinds_v2"}));
    must(runtime().unload("saga"));
    const std::vector<std::string> saves = playAtRandom(15);
    for (std::size_t frame = 15; frame > 0; frame -= 5) {
        must(world().rewind(5));
        ASSERT_EQ(saved(), saves[frame - 5]) << "frame " << frame - 5;
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Checkpoints, testing::Range(1U, 5U));

class LargeCheckpoints : public Stage {
protected:
    LargeCheckpoints() {
        load({"saga_v1"});
        must(world().keepHistory({.interval = 60}));
        for (int i = 0; i < 9000; ++i) {
            heroes_.push_back(spawn("g.Hero", "hero " + std::to_string(i)));
            must(world().send(heroes_.back(), "g.Gift",
                              Value::Object{{"item", std::string(99, 'x')}}));
        }
    }

    GraftActor hero(std::size_t index) const { return heroes_[index]; }

private:
    std::vector<GraftActor> heroes_;
};

TEST_F(LargeCheckpoints, AreRightThoughTheyAreMadeOverManyFrames) {
    std::map<std::uint64_t, std::uint64_t> hashes;
    for (std::size_t frame = 0; frame <= 120; ++frame) {
        set(hero(frame * 71), "g.Bag", "items", R"(["sword"])");
        must(world().destroy(hero(frame * 71 + 1)));
        spawn("g.Hero", "late " + std::to_string(frame));
        if (frame % 60 == 0) {
            hashes[frame] = world().hash();
        }
        step();
    }
    for (const std::uint64_t frame : {120U, 60U}) {
        EXPECT_EQ(must(world().rewind(world().frame() - frame)).replayed, 0U);
        EXPECT_EQ(world().hash(), hashes[frame]);
        EXPECT_TRUE(world().find("late " + std::to_string(frame)));
        EXPECT_FALSE(world().find("late " + std::to_string(frame + 1)));
    }
}

TEST_F(LargeCheckpoints, StoreOnlyWhatHasChanged) {
    step(61);
    const std::size_t before = world().history().bytes;
    step(60);
    // A Walker has 24 bytes. Its name, its record and its Bag are not stored again.
    EXPECT_LT(world().history().bytes - before, 9000U * 32);
}

}  // namespace
}  // namespace graft::test
