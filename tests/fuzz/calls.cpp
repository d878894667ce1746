// Runs of calls to the C tables, from outside and from inside hooks.
#include "arguments.hpp"
#include "rig.hpp"
#include "targets.hpp"
#include "zoo.hpp"

#include <functional>
#include <optional>
#include <tuple>

namespace graft::fuzz {
namespace {

class Caller;
using Entry = std::function<GraftStatus(Caller&, GraftWorld*, Arguments&)>;
std::vector<Entry> entriesOf(GraftWorld* world);

class Caller {
public:
    Caller(std::string_view bytes, GraftWorld* world) : tape_(bytes), entries_(entriesOf(world)) {
        setInterjection([this](World inside) { interject(inside.context()); });
    }
    Caller(const Caller&) = delete;
    Caller& operator=(const Caller&) = delete;
    ~Caller() { setInterjection({}); }

    Tape& tape() { return tape_; }
    void learn(GraftActor actor) { numbers_.push_back(actor); }
    /// An exception could not leave a hook.
    const std::string& brokenPromise() const { return broken_; }
    void noteBroken(std::string promise) { broken_ = std::move(promise); }

    void call(GraftWorld* world) {
        Arguments arguments(tape_, numbers_);
        const std::uint32_t index = tape_.below(entries_.size());
        const GraftStatus status = entries_[index](*this, world, arguments);
        // A place that got no result. Deeper down, an outer call may still be about to fill one.
        while (depth_ == 0 && numbers_.back() == 0) {
            numbers_.pop_back();
        }
        if (std::string_view(graftStatusName(status)) == "unknown") {
            broken_ = "entry " + std::to_string(index) + " gives a status of the table";
        }
    }

    void interject(GraftWorld* world) {
        ++depth_;
        while (tape_.below(4) == 3) {
            call(world);
        }
        --depth_;
    }

private:
    Tape tape_;
    std::vector<Entry> entries_;
    std::deque<std::uint64_t> numbers_;
    unsigned depth_ = 0;
    std::string broken_;
};

template <class... Args>
Entry entryOf(GraftStatus (*function)(GraftWorld*, Args...)) {
    return [function](Caller& caller, GraftWorld* world, Arguments& arguments) {
        return std::apply(function,
                          std::tuple<GraftWorld*, Args...>{caller.tape().rarely() ? nullptr : world,
                                                           arguments.next<Args>()...});
    };
}

template <class Table>
const Table& extension(GraftWorld* world, std::string_view name) {
    const void* table = nullptr;
    world->api->extension(world, graftId({name.data(), name.size()}), 1, &table);
    require(table != nullptr, "the host has " + std::string(name));
    return *static_cast<const Table*>(table);
}

std::vector<GraftActor> someActors(Caller& caller, Arguments& arguments) {
    std::vector<GraftActor> actors(caller.tape().below(4));
    std::ranges::generate(actors, [&] { return arguments.actor(); });
    return actors;
}

GraftStatus getMany(Caller& caller, GraftWorld* world, Arguments& arguments) {
    const std::vector<GraftActor> actors = someActors(caller, arguments);
    std::vector<void*> values(actors.size());
    void** const results = caller.tape().rarely() ? nullptr : values.data();
    return world->api->getMany(world, actors.data(), actors.size(), arguments.type(), results);
}

/// The lookup may miss, but what it finds is what the call gives.
GraftStatus readMany(Caller& caller, GraftWorld* world, Arguments& arguments) {
    const std::vector<GraftActor> actors = someActors(caller, arguments);
    const GraftId type = arguments.type();
    std::vector<const void*> values(actors.size());
    const void** const results = caller.tape().rarely() ? nullptr : values.data();
    const GraftStatus status =
        world->api->readMany(world, actors.data(), actors.size(), type, results);
    for (std::size_t i = 0; results != nullptr && i < actors.size(); ++i) {
        const void* const found = graftLookUp(world, actors[i], type, 0);
        if (found != nullptr && found != values[i]) {
            caller.noteBroken("the lookup agrees with readMany");
        }
    }
    return status;
}

GraftStatus updateRoster(Caller& caller, GraftWorld* world, Arguments& arguments) {
    GraftRoster roster = caller.tape().below(4);
    return extension<GraftQueriesApi>(world, GRAFT_QUERIES_EXTENSION)
        .updateRoster(world, arguments.type(), caller.tape().rarely() ? nullptr : &roster,
                      arguments.next<GraftRosterChanges*>());
}

GraftStatus commit(Caller& caller, GraftWorld* world, Arguments& arguments) {
    const std::vector<GraftActor> drafts = someActors(caller, arguments);
    return extension<GraftBuilderApi>(world, GRAFT_BUILDER_EXTENSION)
        .commit(world, caller.tape().rarely() ? nullptr : drafts.data(), drafts.size());
}

GraftStatus observe(Caller& caller, GraftWorld* world, Arguments& arguments) {
    const auto notify = [](GraftWorld* inside, void* self,
                           const GraftObserverEvent*) -> GraftStatus {
        static_cast<Caller*>(self)->interject(inside);
        return GRAFT_OK;
    };
    const GraftObserver* observer =
        arguments.forge().keep(GraftObserver{0, caller.tape().number(6), arguments.type(), notify,
                                             &caller, nullptr, caller.tape().number(2)});
    // Without its data, the function above could not run.
    const bool isCut =
        observer != nullptr && observer->structSize == offsetof(GraftObserver, userData);
    return world->api->observe(world, isCut ? nullptr : observer,
                               arguments.next<GraftSubscription*>());
}

GraftStatus query(Caller& caller, GraftWorld* world, Arguments& arguments) {
    std::vector<GraftTerm> terms(caller.tape().below(4));
    std::ranges::generate(terms, [&] {
        return GraftTerm{0, caller.tape().number(4), arguments.type()};
    });
    GraftQuery desc{};
    desc.includeInactive = caller.tape().number(2);
    arguments.forge().keep(terms, desc.terms, desc.termCount, desc.termStride);
    desc.changedSince = caller.tape().flag() ? arguments.next<GraftMoment>() : 0;
    desc.userData = &caller;
    desc.visit = [](GraftWorld* inside, void* self, const GraftBatch* batch) -> GraftStatus {
        for (std::uint32_t row = batch->first; self != nullptr && row < batch->count; ++row) {
            if (graftRowRuns(batch, row) != 0) {
                static_cast<Caller*>(self)->interject(inside);
            }
        }
        return GRAFT_OK;
    };
    return extension<GraftQueriesApi>(world, GRAFT_QUERIES_EXTENSION)
        .run(world, arguments.forge().keep(desc));
}

/// All but `fail` and `fault`, which would silence the zoo, and `decode`, which clips go through.
std::vector<Entry> entriesOf(GraftWorld* world) {
    std::vector<Entry> all{getMany, readMany, commit, observe, query, updateRoster};
    const auto add = [&](auto... functions) { (all.push_back(entryOf(functions)), ...); };
    const GraftWorldApi& core = *world->api;
    add(core.extension, core.lastError, core.log, core.checkType, core.spawn, core.destroy,
        core.find, core.name, core.actorState, core.setActive, core.componentState, core.setEnabled,
        core.get, core.read, core.set, core.add, core.remove, core.resource, core.send,
        core.cancel);
    const auto& assets = extension<GraftAssetsApi>(world, GRAFT_ASSETS_EXTENSION);
    add(assets.read, assets.readText, assets.refuse, assets.revision);
    const auto& belonging = extension<GraftBelongingApi>(world, GRAFT_BELONGING_EXTENSION);
    add(belonging.setName, belonging.layer, belonging.setLayer, belonging.scene,
        belonging.leaveScene, belonging.peer, belonging.setPeer, belonging.peers, belonging.parent);
    const auto& builder = extension<GraftBuilderApi>(world, GRAFT_BUILDER_EXTENSION);
    add(builder.draft, builder.provide, builder.discard, builder.clone, builder.cloneComponent,
        builder.draftFromPool);
    const auto& clock = extension<GraftClockApi>(world, GRAFT_CLOCK_EXTENSION);
    add(clock.read, clock.setPaused, clock.setTimeScale, clock.setFixedStep, clock.setStartPolicy,
        clock.setLevelOfDetail, clock.levelOfDetail, clock.random, clock.seed);
    const auto& fields = extension<GraftFieldsApi>(world, GRAFT_FIELDS_EXTENSION);
    add(fields.componentAt, fields.holders, fields.read, fields.write, fields.add, fields.provide,
        fields.readResource, fields.writeResource, fields.readEntry, fields.readContent);
    const auto& flow = extension<GraftFlowApi>(world, GRAFT_FLOW_EXTENSION);
    add(flow.request, flow.result);
    const auto& layers = extension<GraftLayersApi>(world, GRAFT_LAYERS_EXTENSION);
    add(layers.setPresented, layers.isPresented, layers.unload);
    const auto& messages = extension<GraftMessagesApi>(world, GRAFT_MESSAGES_EXTENSION);
    add(messages.send, messages.sendNow, messages.emit, messages.setSubscribed, messages.startTimer,
        messages.cancelTimer);
    const auto& pools = extension<GraftPoolsApi>(world, GRAFT_POOLS_EXTENSION);
    add(pools.create, pools.remove, pools.acquire, pools.count);
    const auto& producers = extension<GraftProducersApi>(world, GRAFT_PRODUCERS_EXTENSION);
    add(producers.touch, producers.separate, producers.correct, producers.passMarker,
        producers.preview, producers.deliver, producers.clear);
    const auto& queries = extension<GraftQueriesApi>(world, GRAFT_QUERIES_EXTENSION);
    add(queries.now, queries.closeRoster);
    add(extension<GraftServicesApi>(world, GRAFT_SERVICES_EXTENSION).find);
    const auto& slots = extension<GraftSlotsApi>(world, GRAFT_SLOTS_EXTENSION);
    add(slots.add, slots.remove, slots.set, slots.next);
    const auto& swarms = extension<GraftSwarmsApi>(world, GRAFT_SWARMS_EXTENSION);
    add(swarms.add, swarms.remove, swarms.clear, swarms.rows);
    return all;
}

bool makeCalls(std::string_view bytes) {
    std::optional<Caller> caller;  // It outlasts its observers.
    Rig rig;
    host::World& world = rig.world();
    GraftWorld* const context = world.viewOf("zoo").context();
    must(world.loadSceneText(
        R"({"prefabs": {"rock": {"archetype": "z.Stone", "components": {"z.Note": {}}}}})",
        "scene"));
    const std::array actors{*world.spawn({"z.Guest"}), *world.spawn({"z.Cage"}),
                            *world.spawn({"rock"})};
    caller.emplace(bytes, context);
    for (const GraftActor actor : actors) {
        caller->learn(actor);
    }
    Tape& tape = caller->tape();
    // Saving and opening take longer than all the calls, so most inputs go without.
    const bool saves = tape.below(8) == 0;
    if (tape.below(4) == 0) {
        must(world.keepHistory({.frames = 4, .interval = 2}));
    }
    while (!tape.isOver()) {
        const std::uint32_t choice = tape.below(32);
        if (choice == 29 || choice == 30) {
            (void)world.step(1.0 / 60);
        } else if (choice == 31 && tape.flag()) {
            (void)world.rewind(1);
        } else if (choice == 31 && saves) {
            rig.requireRestorable();
        } else {
            caller->call(context);
        }
    }
    require(caller->brokenPromise().empty(), caller->brokenPromise());
    saves ? rig.requireSound() : (void)world.step(1.0 / 60);
    return true;
}

}  // namespace

Target callsTarget() {
    return {"calls", makeCalls, [] { return randomTapes(24, 600); }};
}

}  // namespace graft::fuzz
