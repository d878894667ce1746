// What a plugin leaves behind outside the columns of components: purging it, and reclaiming it.
#include "support/stage.hpp"

#include <graft/graft.hpp>

namespace graft::test::leftovers {
namespace {

template <int role>
struct Part {
    int number = 0;
};

using Lamp = Part<0>;
using Flicker = Part<1>;
using Alarm = Part<2>;
using Moth = Part<3>;
using Light = Part<4>;
using Blink = Part<5>;
GRAFT_TYPE(Lamp, "old.Lamp", number);
GRAFT_TYPE(Flicker, "old.Flicker", number);
GRAFT_TYPE(Alarm, "old.Alarm", number);
GRAFT_TYPE(Moth, "old.Moth", number);
GRAFT_TYPE(Light, "new.Light", number);
GRAFT_TYPE(Blink, "new.Blink", number);

class Leftovers : public Stage {
protected:
    Leftovers() {
        link("base", [](Plugin& plugin) { plugin.actor<>("base.Post"); });
        link("old", [](Plugin& plugin) {
            plugin.component<Lamp>();
            plugin.script<Flicker>();
            plugin.message<Alarm>();
            plugin.swarm<Moth>();
        });
    }

    void link(std::string_view name, void (*describe)(Plugin&)) {
        must(runtime().link(makePlugin(name, "1", describe)));
    }

    World old() const { return viewOf("old"); }

    static Trace counts(const host::Result<std::vector<host::Parked>>& parked) {
        Trace lines;
        for (const host::Parked& each : must(parked)) {
            lines.push_back(each.type + " " + std::to_string(each.values));
        }
        return lines;
    }
};

TEST_F(Leftovers, OfScriptsTimersAndSwarmsArePurged) {
    const Actor post = old().spawn({.archetype = "base.Post"});
    must(old().swarm<Moth>().add({}));
    must(old().swarm<Moth>().clear());
    const std::uint64_t bare = world().hash();
    post.slots().add(Flicker{1});
    post.sendAfter(9, Alarm{2});
    must(post.subscribe<Alarm>());
    must(old().swarm<Moth>().add({3}));
    must(runtime().unload("old"));
    EXPECT_EQ(counts(world().purge("old.Alarm")), Trace{"old.Alarm 1"});
    EXPECT_EQ(counts(world().purge()), (Trace{"old.Flicker 1", "old.Moth 1"}));
    EXPECT_EQ(counts(world().parked()), Trace{});
    EXPECT_EQ(world().hash(), bare);
}

TEST_F(Leftovers, OfAComponentTakeItsScriptsAndItsValuesInPoolsAndPrefabsAlong) {
    old().spawn({}, Lamp{1}).slots().addTo<Lamp>(Flicker{});
    must(old().pool("posts").create({"base.Post", 1}, Lamp{2}));
    must(world().loadSceneText(R"({"prefabs": {"lit": {"archetype": "base.Post",
        "components": {"old.Lamp": {"number": 3}}}}})",
                               "street"));
    must(runtime().unload("old"));
    EXPECT_EQ(counts(world().purge("old.Lamp")), Trace{"old.Lamp 3"});
    EXPECT_EQ(counts(world().parked()), Trace{});
    for (const GraftActor made : {spawn("lit"), world().view().acquire("posts").handle()}) {
        EXPECT_TRUE(must(world().components(made)).empty());
    }
}

TEST_F(Leftovers, OfScriptsAndTheirOwnersAreReclaimedByALateRename) {
    const Actor post = old().spawn({}, Lamp{1});
    const Slot slot = post.slots().addTo<Lamp>(Flicker{2});
    link("interim", [](Plugin& plugin) {
        plugin.component<Light>();
        plugin.script<Blink>();
    });
    must(runtime().unload("old"));
    must(runtime().unload("interim"));
    link("new", [](Plugin& plugin) {
        plugin.component<Light>().renamedFrom("old.Lamp");
        plugin.script<Blink>().renamedFrom("old.Flicker");
    });
    const Slots slots = actor("new", post.handle()).slots();
    EXPECT_EQ(get(post.handle(), "new.Light", "number"), "1");
    EXPECT_EQ(get(post.handle(), "@" + std::to_string(slot.id), "number"), "2");
    EXPECT_TRUE(slots.belongsTo(slot, "new.Light"));
    EXPECT_EQ(counts(world().parked()), Trace{});
}

TEST_F(Leftovers, OfAnUnloadedSceneIncludeNoPlayerThatItWasOwed) {
    for (const char* source : {"first", "second"}) {
        must(world().loadSceneText(R"({"player": "base.Post"})", source));
    }
    must(world().unloadScene("first"));
    step(2);
    EXPECT_EQ(world().count(), 1U);
    must(world().unloadScene("second"));
    EXPECT_EQ(world().count(), 0U);
}

TEST_F(Leftovers, OfASwarmLackARowOnceHoweverOftenItWasNamed) {
    const Swarm<Moth> moths = old().swarm<Moth>();
    must(moths.add({1}));
    must(moths.add({2}));
    old().onCreated([&](Actor) {
        for (int i = 0; i < 20; ++i) {
            must(moths.remove(0));
        }
    });
    spawn("base.Post");
    step();
    ASSERT_EQ(moths.rows().size(), 1U);
    EXPECT_EQ(moths.rows()[0].number, 2);
}

TEST_F(Leftovers, OfAScriptEndWithTheirActor) {
    const Actor post = old().spawn("base.Post");
    post.slots().add(Flicker{1});
    must(runtime().unload("old"));
    must(world().destroy(post.handle()));
    EXPECT_EQ(counts(world().parked()), Trace{});
}

TEST_F(Leftovers, OfAComponentThatItsArchetypeLostGiveWayToANewValue) {
    link("first", [](Plugin& plugin) {
        plugin.component<Light>();
        plugin.actor<Light>("new.Tower", Light{5});
    });
    const GraftActor tower = spawn("new.Tower");
    must(runtime().unload("first"));
    link("second", [](Plugin& plugin) {
        plugin.component<Light>();
        plugin.actor<>("new.Tower");
    });
    EXPECT_EQ(counts(world().parked()), Trace{"new.Light 1"});
    must(actor("second", tower).add(Light{6}));
    EXPECT_EQ(get(tower, "new.Light", "number"), "6");
    EXPECT_EQ(counts(world().parked()), Trace{});
}

TEST_F(Leftovers, OfAnArchetypeFollowOneLateRenameAfterAnother) {
    link("first", [](Plugin& plugin) {
        for (const char* name : {"t.Hut", "t.House", "t.Hall"}) {
            plugin.actor<>(name);
        }
    });
    spawn("t.Hut");
    must(runtime().unload("first"));
    link("second", [](Plugin& plugin) { plugin.actor<>("t.House").renamedFrom("t.Hut"); });
    must(runtime().unload("second"));
    link("third", [](Plugin& plugin) { plugin.actor<>("t.Hall").renamedFrom("t.House"); });
    EXPECT_EQ(must(world().count("t.Hall")), 1U);
}

TEST_F(Leftovers, OfABuilderInASaveAreDiscardedByTheNextFrame) {
    const std::uint64_t empty = [&] {
        host::World& other = runtime().createWorld();
        must(other.step(0.25));
        return other.hash();
    }();
    Builder unfinished = old().build({.archetype = "base.Post"});
    const std::string save = must(world().saveBytes(host::SaveFormat::snapshot));
    must(world().openBytes(save, "save"));
    step();
    EXPECT_EQ(unfinished.commit().handle(), 0U);
    EXPECT_EQ(world().hash(), empty);
}

}  // namespace
}  // namespace graft::test::leftovers
