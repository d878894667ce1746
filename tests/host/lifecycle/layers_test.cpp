// Layers that have no actors are freed, and gameplay cannot tell.
#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

#include <graft/host/survey.hpp>

#include <algorithm>

namespace graft::test {
namespace {

class EmptyLayers : public TracerStage {
protected:
    static constexpr int beyondTheLimit = 4200;

    GraftActor spawnIn(const std::string& layer) { return must(world().spawn({.layer = layer})); }

    /// "name actors", and a minus if it is withheld.
    Trace layers() const {
        Trace listed;
        for (const host::Survey::LayerInfo& layer : host::Survey(world()).layers()) {
            listed.push_back(layer.name + " " + std::to_string(layer.actors) +
                             (layer.presented ? "" : " -"));
        }
        return listed;
    }

    std::string json() const { return must(world().saveBytes(host::SaveFormat::json)); }
};

TEST_F(EmptyLayers, AGameStreamsOnWhetherItUnloadsThemOrDestroysTheirActors) {
    spawnIn("first");
    for (int chunk = 0; chunk < 2 * beyondTheLimit; ++chunk) {
        const std::string name = "chunk" + std::to_string(chunk);
        const GraftActor made = spawnIn(name);
        chunk < beyondTheLimit ? must(typed().unloadLayer(name)) : must(world().destroy(made));
    }
    spawnIn("last");
    step();
    EXPECT_EQ(layers(), (Trace{" 0", "first 1", "last 1"}));
    EXPECT_FALSE(contains(json(), "chunk"));
}

TEST_F(EmptyLayers, OneThatIsWithheldStaysSoAndTakesNoPlace) {
    for (int chunk = 0; chunk < beyondTheLimit; ++chunk) {
        const std::string name = "chunk" + std::to_string(chunk);
        must(world().setPresented(name, false));
        if (chunk % 2 == 0) {
            spawnIn(name);
        }
        must(typed().unloadLayer(name));
    }
    const std::uint64_t hash = world().hash();
    for (const host::SaveFormat format : {host::SaveFormat::json, host::SaveFormat::snapshot}) {
        must(world().openBytes(must(world().saveBytes(format)), "save"));
        EXPECT_EQ(world().hash(), hash);
    }
    EXPECT_FALSE(typed().presented("chunk1"));
    const GraftActor late = spawnIn("chunk0");
    EXPECT_FALSE(typed(late).live());
    must(world().setPresented("chunk0", true));
    must(world().setPresented("chunk1", true));
    EXPECT_TRUE(typed(late).live());
    EXPECT_TRUE(typed().presented("chunk1"));
}

TEST_F(EmptyLayers, TheOthersKeepTheirActorsAndSwitchesWhenACallbackUnloadsOne) {
    spawnIn("a");
    const GraftActor hidden = spawnIn("b");
    const GraftActor shown = spawnIn("c");
    must(world().setPresented("b", false));
    given("t.Single", "x");
    step();
    during("x: A.update", [&] { must(typed().unloadLayer("a")); });
    step();
    EXPECT_EQ(layers(), (Trace{" 1", "b 1 -", "c 1"}));
    EXPECT_FALSE(contains(json(), "\"a\""));
    EXPECT_FALSE(typed(hidden).live());
    EXPECT_TRUE(typed(shown).live());
}

TEST_F(EmptyLayers, NewsOfOneThatIsFreedIsSavedAndDelivered) {
    typed(given("", "x")).slots().add(tracer::Script{});
    must(world().setPresented("cave", false));
    must(world().setPresented("cave", true));
    must(typed().unloadLayer("cave"));
    must(world().openBytes(json(), "save"));
    step();
    EXPECT_EQ(trace("onReady"), Trace{"x: S.onReady layer cave"});
}

TEST_F(EmptyLayers, ARewindAndAReplayGiveTheSameSaves) {
    must(world().keepHistory({.frames = 100, .interval = 7}));
    std::vector<std::string> saves;
    for (int frame = 0; frame < 30; ++frame) {
        const GraftActor made = spawnIn(std::to_string(frame % 11));
        must(world().setPresented(std::to_string(frame % 7), frame % 2 == 0));
        frame % 3 == 0 ? must(world().destroy(made))
                       : must(typed().unloadLayer(std::to_string(frame % 5)));
        saves.push_back(json());
        step();
    }
    for (std::size_t frames = 1; frames <= saves.size(); ++frames) {
        must(world().rewind(frames));
        ASSERT_EQ(json(), saves[saves.size() - frames]);
        ASSERT_FALSE(must(world().replay()).difference);
    }
}

TEST_F(EmptyLayers, TheyMakeRoomForAScene) {
    std::vector<GraftActor> actors;
    for (int layer = 1; layer < 4096; ++layer) {
        actors.push_back(spawnIn(std::to_string(layer)));
    }
    EXPECT_TRUE(contains(outcome(world().spawn({.layer = "more"})), "at most 4096 layers"));
    must(world().destroy(actors[5]));
    scene(R"({"name": "new", "layer": "more"})");
    EXPECT_EQ(layers().back(), "more 1");
    EXPECT_EQ(layers().at(6), "7 1");
}

TEST_F(EmptyLayers, ThatTakeTheirPlacesStayInTheOrderOfTheirFirstUse) {
    spawnIn("a");
    spawnIn("b");
    must(typed().unloadLayer("a"));
    const GraftActor late = spawnIn("c");
    spawnIn("c");
    must(world().setPresented("b", false));
    const std::string before = json();
    for (const host::SaveFormat format : {host::SaveFormat::snapshot, host::SaveFormat::json}) {
        EXPECT_EQ(layers(), (Trace{" 0", "b 1 -", "c 2"}));
        must(world().openBytes(must(world().saveBytes(format)), "save"));
        EXPECT_EQ(json(), before);
    }
    must(world().setPresented("c", false));
    EXPECT_FALSE(typed(late).live());
    must(typed().unloadLayer("c"));
    EXPECT_EQ(world().count(), 1U);
}

TEST_F(EmptyLayers, AreFreedWhenTheirOnlyDraftIsDiscarded) {
    { const Builder draft = typed().build({.layer = "sketch"}); }
    EXPECT_TRUE(
        contains(outcome(world().spawn({.archetype = "t.Nothing", .layer = "typo"})), "t.Nothing"));
    step();
    EXPECT_FALSE(contains(json(), "sketch"));
    EXPECT_FALSE(contains(json(), "typo"));
}

using LayerMembers = EmptyLayers;

TEST_F(LayerMembers, GetTheirHooksOnceAndByIndexAfterTheirRecordsAreUsedAgain) {
    std::vector<GraftActor> first;
    for (const char* name : {"a", "b", "c", "d", "e"}) {
        first.push_back(must(world().spawn({"t.Single", name, "room"})));
    }
    for (const std::size_t index : {0U, 1U, 3U}) {
        must(world().destroy(first[index]));
    }
    must(world().spawn({"t.Single", "newD", "room"}));
    must(world().spawn({"t.Single", "newB", "hall"}));
    must(world().spawn({"t.Single", "newA", "room"}));
    trace();
    must(world().setPresented("room", false));
    EXPECT_EQ(trace("onDisable"), (Trace{"newA: A.onDisable", "c: A.onDisable", "newD: A.onDisable",
                                         "e: A.onDisable"}));
}

TEST_F(LayerMembers, AreKnownThroughAnyChurn) {
    std::map<std::string, std::vector<GraftActor>> expected;
    for (std::size_t turn = 0; turn < 3000; ++turn) {
        const std::string layer = turn % 5 == 0 ? "" : std::to_string(turn * turn % 7);
        std::vector<GraftActor>& members = expected[layer];
        if (members.empty() || turn * 31 % 100 < (turn < 1500 ? 70U : 25U)) {
            members.push_back(turn % 3 == 0 && !members.empty()
                                  ? typed().clone(typed(members.front())).handle()
                                  : spawnIn(layer));
        } else {
            std::swap(members[turn % members.size()], members.back());
            must(world().destroy(members.back()));
            members.pop_back();
        }
        std::ranges::sort(members, {},
                          [](GraftActor actor) { return static_cast<std::uint32_t>(actor); });
        ASSERT_EQ(host::Survey(world()).search("", layer), members) << turn;
    }
}

TEST_F(LayerMembers, IncludeAnActorThatASceneMovesAwayAndBack) {
    const auto placedIn = [](const std::string& layer) {
        return R"({"actors": [{"name": "stays", "layer": "a"}, {"name": "moves", "layer": ")" +
               layer + R"("}]})";
    };
    must(world().loadSceneText(placedIn("a"), "scene"));
    must(world().reloadSceneText(placedIn("b"), "scene"));
    EXPECT_EQ(host::Survey(world()).search("", "a"), std::vector{named("stays")});
    must(world().reloadSceneText(placedIn("a"), "scene"));
    EXPECT_EQ(host::Survey(world()).search("", "a"), (std::vector{named("stays"), named("moves")}));
    step();
    EXPECT_FALSE(contains(json(), R"("b")"));
}

}  // namespace
}  // namespace graft::test
