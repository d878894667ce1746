// The lookup that plugins make without a call. It may miss, but must never give a wrong address.
#include "support/scribe_stage.hpp"

#include <thread>

namespace graft::test {
namespace {

class InlinedLookup : public ScribeStage {
protected:
    static constexpr GraftId ink = idOf("s.Ink");

    static const void* lookUp(World view, GraftActor actor) {
        return graftLookUp(view.context(), actor, ink, 0);
    }
    const void* lookUp(GraftActor actor) const { return lookUp(typed(), actor); }

    /// By a call that does not use the lookup.
    const void* addressOf(GraftActor actor) const {
        GraftWorld* const context = typed().context();
        const void* value = nullptr;
        context->api->readMany(context, &actor, 1, ink, &value);
        return value;
    }

    /// Whether the lookup finds the actor's value, once a call has found it.
    bool learns(GraftActor actor) const {
        const void* const value = typed(actor).get<const scribe::Ink>();
        return value != nullptr && value == addressOf(actor) && value == lookUp(actor);
    }
};

TEST_F(InlinedLookup, FindsNothingForAStaleHandleOrAComponentThatIsGone) {
    const std::vector<GraftActor> pages = spawnMany(700, "s.Page");
    const GraftActor envelope = spawn("s.Envelope");
    ASSERT_TRUE(learns(pages[0]));
    must(world().remove(pages[300], "s.Ink"));
    must(world().destroy(pages[1]));
    EXPECT_EQ(lookUp(pages[1]), nullptr);
    const GraftActor successor = spawn("s.Page");
    const GraftActor freed = pages[2];
    must(world().destroy(freed));
    for (const GraftActor actor :
         {pages[300], pages[1], envelope, GraftActor{0}, GraftActor{UINT64_MAX},
          pages[0] + 0xffffff, freed + (GraftActor{1} << 32U)}) {
        EXPECT_EQ(lookUp(actor), nullptr) << host::formatHandle(actor);
    }
    EXPECT_EQ(lookUp(successor), addressOf(successor));
    EXPECT_EQ(lookUp(pages[301]), addressOf(pages[301]));
    for (const GraftId other : {GraftId{0}, idOf("s.Seal"), idOf("s.Unknown")}) {
        EXPECT_EQ(graftLookUp(typed().context(), pages[0], other, 0), nullptr);
    }
}

TEST_F(InlinedLookup, FollowsTablesThatGrowAndRowsThatMove) {
    const GraftActor novel = spawn("s.Novel");
    std::vector<GraftActor> pages{spawn("s.Page")};
    ASSERT_TRUE(learns(novel) && learns(pages[0]));
    for (int count = 0; count < 5000; ++count) {
        pages.push_back(spawn("s.Page"));
        ASSERT_EQ(lookUp(pages.back()), addressOf(pages.back()));
    }
    const void* const before = lookUp(pages.back());
    for (std::size_t i = 0; i < 300; ++i) {
        must(world().setActive(pages[i], false));
    }
    step(8);
    EXPECT_NE(lookUp(pages.back()), before);
    pages.push_back(novel);
    for (const GraftActor actor : pages) {
        ASSERT_EQ(lookUp(actor), addressOf(actor));
    }
}

TEST_F(InlinedLookup, LeavesAnAttachedComponentToTheCall) {
    ASSERT_TRUE(learns(spawn("s.Page")));
    const GraftActor envelope = spawn("s.Envelope");
    must(typed(envelope).add(scribe::Ink{5}));
    EXPECT_EQ(typed(envelope).get<const scribe::Ink>()->level, 5);
    EXPECT_EQ(lookUp(envelope), nullptr);
}

TEST_F(InlinedLookup, ForgetsALayoutThatAReloadHasReplaced) {
    const std::vector<GraftActor> pages = spawnMany(3, "s.Page");
    set(pages[2], "s.Ink", "level", "9");
    ASSERT_TRUE(learns(pages[2]));
    const World leaving = typed();
    during("scribe leaves", [&] {
        EXPECT_EQ(lookUp(leaving, pages[2]), nullptr);
        EXPECT_EQ(Actor(leaving.context(), pages[2]).get<scribe::Ink>(), nullptr);
    });
    must(rebuild({"scribe_v2"}));
    ASSERT_TRUE(learns(pages[2]));
    EXPECT_EQ(*static_cast<const std::int32_t*>(lookUp(pages[2])), 9);
}

TEST_F(InlinedLookup, FindsNoValueThatIsParked) {
    static auto describe = [](Plugin& plugin) {
        plugin.dependsOn("scribe", "1.0", Dependency::optional);
        plugin.uses<scribe::Ink>();
    };
    must(runtime().link(makePlugin("engine", "1.0", describe)));
    const GraftActor page = spawn("s.Page");
    const Actor seen = actor("engine", page);
    ASSERT_EQ(seen.get<const scribe::Ink>(), addressOf(page));
    ASSERT_EQ(lookUp(viewOf("engine"), page), addressOf(page));
    must(runtime().unload("scribe"));
    EXPECT_EQ(seen.get<const scribe::Ink>(), nullptr);
    must(runtime().load("scribe"));
    EXPECT_EQ(seen.get<const scribe::Ink>(), addressOf(page));
}

TEST_F(InlinedLookup, ForgetsAWorldThatARestoreHasReplacedAlsoIfOnUnloadLooksIntoIt) {
    const GraftActor page = spawn("s.Page");
    ASSERT_TRUE(learns(page));
    const Actor held = typed(page);
    during("scribe leaves", [&] { EXPECT_NE(held.get<const scribe::Ink>(), nullptr); });
    restore();
    ASSERT_EQ(lookUp(page), nullptr);
    EXPECT_TRUE(learns(page));
}

TEST_F(InlinedLookup, KeepsWorldsApart) {
    host::World& second = runtime().createWorld();
    const GraftActor here = spawn("s.Page");
    const Actor there = second.viewOf("scribe").spawn("s.Page", scribe::Ink{2});
    ASSERT_EQ(there.handle(), here);
    ASSERT_TRUE(learns(here));
    EXPECT_EQ(there.get<const scribe::Ink>()->level, 2);
    EXPECT_EQ(typed(here).get<const scribe::Ink>()->level, 0);
}

TEST_F(InlinedLookup, MissesOnAnotherThreadWhereTheCallStillReads) {
    const GraftActor page = spawn("s.Page");
    ASSERT_TRUE(learns(page));
    const void* const value = addressOf(page);
    std::thread([value, actor = typed(page)] {
        EXPECT_EQ(lookUp(actor.world(), actor.handle()), nullptr);
        EXPECT_EQ(actor.get<const scribe::Ink>(), value);
    }).join();
}

}  // namespace
}  // namespace graft::test
