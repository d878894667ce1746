#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

using namespace tracer;

class Queries : public TracerStage {
protected:
    /// The names of the actors with an A that the query visits.
    template <class Search>
    Trace visited(const Search& query) {
        Trace names;
        must(query.each([&](Actor actor, A&) { names.emplace_back(actor.name()); }));
        return names;
    }
};

TEST_F(Queries, TakeWithWithoutAndOptionalWhereverComponentsAreStored) {
    scene(R"({"name": "single", "archetype": "t.Single"}, {"name": "pair", "archetype": "t.Pair"},
             {"name": "stripped", "archetype": "t.Pair"},
             {"name": "extended", "archetype": "t.Single", "components": {"t.B": {"number": 4}}},
             {"name": "loose", "components": {"t.A": {}, "t.C": {}}}, {"name": "other", "components": {"t.B": {}}})");
    must(world().remove(named("stripped"), "t.B"));

    EXPECT_EQ(visited(typed().query()), (Trace{"single", "extended", "pair", "stripped", "loose"}));
    EXPECT_EQ(visited(typed().query().with<B>()), (Trace{"pair", "extended"}));
    EXPECT_EQ(visited(typed().query().without<B>().without<C>()), (Trace{"single", "stripped"}));

    Trace numbers;
    must(typed().each([&](Actor, const A&, const B* b) {
        numbers.push_back(b != nullptr ? std::to_string(b->number) : "-");
    }));
    EXPECT_EQ(numbers, (Trace{"-", "4", "0", "-", "-"}));
}

TEST_F(Queries, SkipActorsThatAreNotLiveAndASwitchConcernsOnlyItsOwnComponent) {
    for (const char* name : {"on", "inactive", "offA", "offB"}) {
        spawn("t.Pair", name);
    }
    must(world().setPresented("cellar", false));
    must(world().spawn({"t.Pair", "withheld", "cellar"}));
    must(world().setActive(named("inactive"), false));
    must(world().setEnabled(named("offA"), "t.A", false));
    must(world().setEnabled(named("offB"), "t.B", false));
    must(typed().pool("t.Pair").create({.size = 3}));
    const Builder draft = typed().build({"t.Pair", "draft"});

    EXPECT_EQ(visited(typed().query()), (Trace{"on", "offB"}));
    EXPECT_EQ(visited(typed().query().includeInactive()),
              (Trace{"on", "inactive", "offA", "offB", "withheld"}));
}

TEST_F(Queries, InAHookSeeTheStateThatTheSetterRecordedAndTheWholeScene) {
    during("p: A.start", [&] { EXPECT_EQ(visited(typed().query()), (Trace{"p", "q"})); });
    scene(R"({"name": "p", "archetype": "t.Preset"}, {"name": "q", "archetype": "t.Preset"})");
    during("p: B.onDisable", [&] { EXPECT_EQ(visited(typed().query()), Trace{"q"}); });
    must(world().setActive(named("p"), false));
}

TEST_F(Queries, DeferLikeCallbacksAndLeaveOutWhatStopsMatchingOrIsSpawnedMeanwhile) {
    for (const char* name : {"a", "b", "c", "d"}) {
        given("t.Single", name);
    }
    Trace names;
    must(typed().each([&](Actor actor, A&) {
        names.emplace_back(actor.name());
        if (actor.name() == "a") {
            EXPECT_EQ(outcome(actor.add<C>()), "queued");
            must(typed().find("b").destroy());
            must(typed().find("c").setActive(false));
            typed().spawn({.name = "new"}, A{});
            EXPECT_EQ(visited(typed().query()), (Trace{"a", "d"}));
        }
    }));
    EXPECT_EQ(names, (Trace{"a", "d"}));
    EXPECT_EQ(trace(), (Trace{"c: A.onDisable", "c: A.onDeactivate", "new: A.awake", "new: added A",
                              "new: created"}));
    EXPECT_EQ(visited(typed().query()), (Trace{"a", "d", "new"}));
}

TEST_F(Queries, CrossTheBoundaryOnceForEachTile) {
    for (int i = 0; i < 8 + 32 + 128 + 10; ++i) {
        spawn("t.Single");
    }
    std::vector<std::uint32_t> sizes;
    const GraftTerm term{sizeof(GraftTerm), GRAFT_NEED_REQUIRED, idOf("t.A")};
    const auto visit = [](GraftWorld*, void* seen, const GraftBatch* batch) -> GraftStatus {
        static_cast<decltype(sizes)*>(seen)->push_back(batch->dense != 0 ? batch->count : 0);
        return GRAFT_OK;
    };
    const GraftQuery query{sizeof(GraftQuery), 0, &term, 1, 0, visit, &sizes, 0};
    must(detail::call<&GraftQueriesApi::run>(typed().context(), &query));
    EXPECT_EQ(sizes, (std::vector<std::uint32_t>{8, 32, 128, 10}));
}

TEST_F(Queries, NameWhatIsWrongWithThem) {
    spawn("t.Single");
    EXPECT_EQ(outcome(typed().each([](Actor, A*) {})),
              "invalid_argument: a query needs at least one required component");
    EXPECT_EQ(outcome(typed().each([](Actor, Ping&) {})),
              "unknown_type: t.Ping is not a component");
    EXPECT_EQ(world().view().each([](Actor, A&) {}).status(), GRAFT_ERROR_UNDECLARED_TYPE);

    GraftStatus deepest = GRAFT_OK;
    std::function<void()> nest = [&] {
        deepest = std::min(typed().each([&](Actor, A&) { nest(); }).status(), deepest);
    };
    nest();
    EXPECT_EQ(deepest, GRAFT_ERROR_TOO_DEEP);
}

}  // namespace
}  // namespace graft::test
