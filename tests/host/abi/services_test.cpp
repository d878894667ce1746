// Resources and services.
#include "fixtures/tools.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

using namespace tools;

/// Version 2 of the table, as a consumer that was built against it sees it.
struct NewerForecast {
    int (*wind)(GraftWorld*, int days);
    void (*calm)(GraftWorld*);
};
GRAFT_SERVICE(NewerForecast, "x.Forecast", 2);

struct Vane {
    int readings = 0;

    void update(Actor, const Tick&, Resource<Weather> weather) {
        readings += static_cast<int>(weather->wind);
    }
};
GRAFT_TYPE(Vane, "farm.Vane", readings);

class Tools : public Stage {
protected:
    Tools() { load({"tools_v1"}); }

    std::string weather(host::World& of) const {
        return host::toJson(must(of.getResource("x.Weather")));
    }
};

using Resources = Tools;
using Services = Tools;

TEST_F(Resources, AreOneValueInEachWorldThatTheEngineWritesAndTickHooksRead) {
    host::World& other = runtime().createWorld();
    const GraftActor boat = spawn("x.Boat");
    step();
    must(world().setResource("x.Weather", "wind", 10));
    step();
    viewOf("tools").resource<Weather>()->wind = 100;
    step();
    EXPECT_EQ(get(boat, "x.Sail", "distance"), "111.0");
    EXPECT_EQ(weather(other), R"({"wind":1.0,"rain":2.0,"season":"spring"})");
}

TEST_F(Resources, AreMigratedRetunedAndParkedLikeComponents) {
    must(world().setResource("x.Weather", "",
                             must(host::parseJson(R"({"wind": 7.5, "season": "autumn"})"))));
    must(rebuild({"tools_v2"}));
    EXPECT_EQ(weather(world()), R"({"gusts":4,"wind":7.5,"rain":5.0})");
    EXPECT_TRUE(
        contains(outcome(rebuild({"tools_v3"})), "data_loss: the resource: x.Weather.wind: 7.5"));

    must(runtime().unload("tools"));
    EXPECT_TRUE(contains(outcome(world().getResource("x.Weather")), "x.Weather is parked"));
    install("tools_v1", directory());
    must(runtime().load("tools"));
    EXPECT_EQ(weather(world()), R"({"wind":7.5,"rain":2.0,"season":"autumn"})");
}

TEST_F(Resources, ATickHookThatReadsOneDoesNotRunWhileItIsParked) {
    auto describe = [](Plugin& plugin) {
        plugin.dependsOn("tools", "1.0", Dependency::optional);
        plugin.component<Vane>();
    };
    must(runtime().link(makePlugin("farm", "1.0", describe)));
    const Actor vane = viewOf("farm").spawn({}, Vane{});
    step();
    must(runtime().unload("tools"));
    step();
    must(runtime().load("tools"));
    step();
    EXPECT_EQ(vane.get<Vane>()->readings, 2);
}

TEST_F(Resources, RefuseABadWriteWhole) {
    const std::uint64_t hash = world().hash();
    EXPECT_FALSE(world().setResource("x.Weather", "",
                                     must(host::parseJson(R"({"wind": 3, "rain": "much"})"))));
    EXPECT_EQ(outcome(world().getResource("x.Wether")),
              "unknown_type: there is no resource \"x.Wether\" (did you mean x.Weather?)");
    EXPECT_EQ(viewOf("tools").resource<Sail>(), nullptr);
    EXPECT_EQ(world().hash(), hash);
}

TEST_F(Services, AHandleStaysGoodAcrossTheProvidersReloadAndUnload) {
    const Service<Forecast> forecast = world().view().service<Forecast>();
    must(world().setResource("x.Weather", "wind", 2));
    EXPECT_EQ(forecast.call(&Forecast::wind, 3), 106);
    must(rebuild({"tools_v2"}));
    EXPECT_EQ(forecast.call(&Forecast::wind, 3), 206);

    must(runtime().unload("tools"));
    EXPECT_FALSE(forecast);
    EXPECT_EQ(world().view().lastFailure().status(), GRAFT_ERROR_UNKNOWN_SERVICE);
    EXPECT_EQ(forecast.call(&Forecast::wind, 3), 0);
    must(runtime().load("tools"));
    EXPECT_EQ(forecast.call(&Forecast::wind, 3), 206);
}

TEST_F(Services, AConsumerNeedsAtLeastItsOwnVersion) {
    const Service<NewerForecast> forecast = world().view().service<NewerForecast>();
    EXPECT_FALSE(forecast);
    EXPECT_EQ(world().view().lastError(),
              "version 2 of the service x.Forecast (16 bytes) is needed, but version 1 (8 bytes) "
              "is offered");
    must(rebuild({"tools_v2"}));
    forecast.call(&NewerForecast::calm);
    EXPECT_EQ(forecast.call(&NewerForecast::wind, 3), 200);
}

TEST_F(Services, AnExceptionSuspendsTheProviderAndDoesNotReachTheConsumer) {
    const Service<Forecast> forecast = world().view().service<Forecast>();
    EXPECT_EQ(forecast.call(&Forecast::wind, -1), 0);
    EXPECT_EQ(trace(), Trace{"tools threw in a service: that is the past. It is suspended until "
                             "its next build or resume"});
    EXPECT_FALSE(forecast);
    must(runtime().resume("tools"));
    EXPECT_TRUE(forecast);
}

TEST_F(Services, ADependentStillReachesThemAsTheWorldEnds) {
    int last = 0;
    auto describe = [&](Plugin& plugin) {
        plugin.dependsOn("tools", "1.0");
        plugin.onUnload(
            [&](World leaving) { last = leaving.service<Forecast>().call(&Forecast::wind, 1); });
    };
    must(runtime().link(makePlugin("sailor", "1.0", describe)));
    must(runtime().endWorld(world()));
    EXPECT_EQ(last, 101);
}

TEST_F(Services, HaveOneProvider) {
    auto describe = [](Plugin& plugin) { plugin.service(Forecast{}); };
    EXPECT_EQ(outcome(runtime().link(makePlugin("rival", "1.0", describe))),
              "duplicate: rival and tools both offer the service x.Forecast");
}

}  // namespace
}  // namespace graft::test
