#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

using Observers = TracerStage;

TEST_F(Observers, RunInPluginOrderAndThenInTheOrderOfSubscribing) {
    auto nothing = [](Plugin&) {};
    must(runtime().link(makePlugin("zulu", "1.0", nothing)));
    must(runtime().link(makePlugin("alpha", "1.0", nothing)));
    for (const char* subscriber : {"zulu 1", "alpha 2", "tracer 3", "alpha 4"}) {
        const std::string line = subscriber;
        viewOf(line.substr(0, line.find(' '))).onCreated([line](Actor actor) { actor.log(line); });
    }
    spawn("", "x");
    EXPECT_EQ(trace(),
              (Trace{"x: alpha 2", "x: alpha 4", "x: created", "x: tracer 3", "x: zulu 1"}));
}

TEST_F(Observers, AnAddedObserverCanBeToldOfAllThatExistAndHearsOfEachOnce) {
    scene(
        R"({"name": "x", "archetype": "t.Pair", "active": false}, {"name": "y", "components": {"t.B": {}}})");
    must(typed().pool("t.Pair").create({.size = 2}));
    trace();
    during("x: index", [&] { spawn("t.Pair", "z"); });
    typed().onAdded<tracer::B>([](Actor actor, const tracer::B&) { actor.log("index"); },
                               Existing::include);
    step();
    EXPECT_EQ(trace("index"), (Trace{"x: index", "z: index", "y: index"}));
}

TEST_F(Observers, AnIndexIsCompleteAfterALateLoadAndAfterAReload) {
    given("t.Single", "early");
    load({"census"});
    spawn("t.Single", "late");
    EXPECT_EQ(trace("counted"), Trace{"late: counted 2"});
    must(runtime().reload({"census"}));
    EXPECT_EQ(trace(), (Trace{"early: counted 1", "late: counted 2"}));
}

TEST_F(Observers, HearOfValuesInTheirOrderWhenAHookWritesAgainOrDestroys) {
    const Actor x = typed(given("t.Single", "x"));
    during("x: A.onChanged t.A ", [&] { must(x.set(tracer::A{.number = 100})); });
    must(x.set(tracer::A{.number = 150}));
    during("x: A.onChanged t.A ", [&] { must(x.destroy()); });
    must(x.set(tracer::A{.number = 0}));
    EXPECT_EQ(trace("changed A"),
              (Trace{"x: changed A from 0 to 150", "x: changed A from 150 to 100",
                     "x: changed A from 100 to 0"}));
}

TEST_F(Observers, AllHearOfAnAddBeforeAnyHearsOfAWriteThatTheFirstMakes) {
    typed().onAdded<tracer::A>([](Actor actor, const tracer::A& a) {
        actor.log("index gains " + std::to_string(a.number));
    });
    during("x: added A", [&] { must(typed().find("x").set(tracer::A{.number = 50})); });
    must(world().spawn({.archetype = "t.Single", .name = "x", .active = false}));
    EXPECT_EQ(trace(), (Trace{"x: A.awake", "x: added A", "x: index gains 0", "x: A.onChanged t.A ",
                              "x: changed A from 0 to 50", "x: created", "x: A.start"}));
}

TEST_F(Observers, HearOfNoWriteThatComesBeforeTheAdd) {
    during("x: A.awake", [&] { must(typed().find("x").set(tracer::A{.number = 5})); });
    must(typed(spawn("t.Single", "x")).set(tracer::A{.number = 6}));
    EXPECT_EQ(trace("ed A"), (Trace{"x: added A", "x: changed A from 5 to 6"}));
}

}  // namespace
}  // namespace graft::test
