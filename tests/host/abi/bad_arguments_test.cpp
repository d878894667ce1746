// The World's tables, called with what they cannot use.
#include "support/stage.hpp"

#include <graft/graft.hpp>

#include <limits>
#include <thread>

namespace graft::test::arguments {
namespace {

struct Odometer {
    std::uint64_t total = 0;
};
GRAFT_TYPE(Odometer, "a.Odometer", total);

struct Errand {
    int steps = 0;

    bool validate(Actor self) const { return steps >= 0 || self.refuse("too few steps"); }
};
GRAFT_TYPE(Errand, "a.Errand", steps);

struct Chore {};
GRAFT_TYPE(Chore, "a.Chore");

struct Undeclared {};
GRAFT_TYPE(Undeclared, "a.Undeclared");

/// Makes a mistake in a parallel hook: it sends what it has not declared, or reports a fault.
struct Courier {
    bool faults = false;

    void update(Actor self, const Tick&) {
        if (faults) {
            detail::call<&GraftServicesApi::fault>(self.world().context(), detail::toText("lost"));
        } else {
            self.send(Undeclared{});
        }
    }
};
GRAFT_TYPE(Courier, "a.Courier", faults);

class BadArguments : public Stage {
protected:
    BadArguments() {
        auto describe = [](Plugin& plugin) {
            plugin.component<Odometer>();
            plugin.component<Courier>().parallel();
            plugin.script<Errand>();
            plugin.script<Chore>();
            plugin.onUnload([](World leaving) {
                leaving.onCreated([](Actor) {});
                leaving.log(leaving.lastError());
            });
        };
        must(runtime().link(makePlugin("arguments", "1", describe)));
    }

    World view() const { return viewOf("arguments"); }

    template <auto entry, class... Args>
    std::string call(Args... args) const {
        const std::uint64_t before = world().hash();
        std::string said = outcome(detail::call<entry>(view().context(), args...));
        EXPECT_EQ(world().hash(), before) << said;
        return said;
    }
};

TEST_F(BadArguments, ThatAreNullAreNamed) {
    const GraftText name = GRAFT_TEXT("a.json");
    const detail::SpawnRequest request(Spawn{});
    for (const auto& [argument, said] : std::map<std::string, std::string>{
             {"content", call<&GraftAssetsApi::read>(name, nullptr)},
             {"value", call<&GraftAssetsApi::decode>(name, typeId<Odometer>(), nullptr)},
             {"revision", call<&GraftAssetsApi::revision>(nullptr)},
             {"draft", call<&GraftBuilderApi::draft>(request.get(), nullptr)}}) {
        EXPECT_EQ(said, "invalid_argument: the argument " + argument + " is null");
    }
}

TEST_F(BadArguments, ToDecodeLeaveTheValueAlone) {
    must(runtime().setAsset("cut.json", R"({"total": 1)"));
    Odometer odometer{7};
    Undeclared undeclared;
    EXPECT_TRUE(contains(outcome(view().asset("cut.json").decode(odometer)), "syntax: cut.json"));
    EXPECT_TRUE(contains(outcome(view().asset("no.json").decode(odometer)), "there is no asset"));
    EXPECT_TRUE(
        contains(outcome(view().asset("cut.json").decode(undeclared)), "add plugin.type<T>()"));
    EXPECT_EQ(odometer.total, 7U);
}

TEST_F(BadArguments, InADatumWriteNothing) {
    const GraftActor car = view().spawn({}, Odometer{7}).handle();
    const auto write = [&](const GraftDatum& datum) {
        return call<&GraftFieldsApi::write>(car, detail::toText("a.Odometer"), GraftText{}, &datum);
    };
    GraftDatum datum = *Datum().abi();
    datum.kind = 77;
    EXPECT_EQ(write(datum), "invalid_argument: there is no kind of datum 77");
    datum = *Datum::list(nullptr, 1).abi();
    EXPECT_EQ(write(datum), "invalid_argument: a datum's items are null");
    datum.items = &datum;
    EXPECT_EQ(write(datum), "over_limit: a datum nests deeper than 512 levels");
}

TEST_F(BadArguments, DoNotIncludeAnIntegerBeyondTheSignedOnes) {
    const Actor car = view().spawn({}, Odometer{std::numeric_limits<std::uint64_t>::max()});
    Datum total;
    must(car.fields().read("a.Odometer", "total", total));
    EXPECT_EQ(total.kind(), GraftDatumKind{GRAFT_DATUM_JSON});
    EXPECT_EQ(total.text(), "18446744073709551615");
}

TEST_F(BadArguments, NameNoMessageOrNoKindOfObserver) {
    EXPECT_EQ(view().fields().emit("a.Nothing", Datum::object()).status(),
              GRAFT_ERROR_UNKNOWN_TYPE);
    GraftObserver observer{};
    observer.structSize = sizeof(observer);
    observer.kind = 77;
    observer.notify = [](GraftWorld*, void*, const GraftObserverEvent*) { return GraftStatus{}; };
    EXPECT_EQ(call<&GraftWorldApi::observe>(&observer, nullptr),
              "unsupported: there is no observer kind 77");
}

TEST_F(BadArguments, IncludeAnObserverOfABuildThatIsLeaving) {
    must(runtime().unload("arguments"));
    EXPECT_EQ(trace(), Trace{"a build that is leaving cannot subscribe"});
}

TEST_F(BadArguments, ToASlotLeaveItsDataAlone) {
    const Slots slots = view().spawn({.name = "ada"}).slots();
    const Slot slot = slots.add(Errand{3});
    EXPECT_EQ(outcome(slots.set(slot, Chore{})),
              "bad_value: the slot holds a a.Errand, not a a.Chore");
    EXPECT_TRUE(contains(outcome(slots.set(slot, Errand{-1})), "too few steps"));
    EXPECT_EQ(slots.get<Errand>(slot)->steps, 3);
}

TEST_F(BadArguments, IncludeASlotThatWaitsForItsRemoval) {
    const Slots slots = view().spawn({.name = "ada"}).slots();
    const Slot first = slots.add(Errand{});
    const Slot second = slots.add(Errand{});
    view().onCreated([&](Actor) {
        must(slots.remove(first));
        view().log(graftStatusName(slots.set(first, Errand{}).status()));
        EXPECT_EQ(slots.next().id, second.id);
    });
    view().spawn({.name = "cue"});
    EXPECT_EQ(trace(), Trace{"unknown_slot"});
}

TEST_F(BadArguments, IncludeACallFromTheDeepestCallback) {
    Trace statuses;
    view().onCreated([&](Actor) {
        if (view().spawn({.name = "deeper"}).handle() != 0 || !statuses.empty()) {
            return;
        }
        for (const Queue queue : {Queue::contacts, Queue::animation, Queue::previews}) {
            statuses.emplace_back(graftStatusName(view().producers().deliver(queue).status()));
        }
        view().onAdded<Odometer>([](Actor, const Odometer&) {}, Existing::include);
        statuses.emplace_back(graftStatusName(view().lastFailure().status()));
    });
    view().spawn({.name = "first"});
    EXPECT_EQ(statuses, Trace(4, "too_deep"));
}

TEST_F(BadArguments, OfAParallelHookAreRefusedInTheirTurn) {
    view().spawn({}, Courier{});
    int refusals = 0;
    view().onRefused([&](Actor, const Refusal&) { ++refusals; });
    step();
    EXPECT_EQ(refusals, 1);
}

TEST_F(BadArguments, IncludeAServicesFaultOnAThreadOfThePluginsOwn) {
    GraftWorld* const provider = view().context();
    GraftStatus status = GRAFT_OK;
    std::thread([&] {
        status = detail::call<&GraftServicesApi::fault>(provider, GraftText{}).status();
    }).join();
    EXPECT_EQ(status, GRAFT_ERROR_WRONG_THREAD);
    EXPECT_EQ(plugins(), Trace{"arguments 1 loaded"});
}

TEST_F(BadArguments, DoNotIncludeAServicesFaultInAParallelHook) {
    view().spawn({}, Courier{true});
    EXPECT_TRUE(contains(outcome(world().step(0.25)), "lost"));
    EXPECT_EQ(plugins(), Trace{"arguments 1 suspended"});
}

}  // namespace
}  // namespace graft::test::arguments
