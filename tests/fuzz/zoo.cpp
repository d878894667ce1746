#include "zoo.hpp"

#include "host/types/every_kind.hpp"

#include <array>

namespace graft::fuzz {
namespace {

Interjection currentInterjection;

void interject(World world) {
    if (currentInterjection) {
        currentInterjection(world);
    }
}

struct Hooks {
    void start(Actor self) { interject(self.world()); }
    void onEnable(Actor self) { interject(self.world()); }
    void onDisable(Actor self) { interject(self.world()); }
    void onDestroy(Actor self) { interject(self.world()); }
    void onMessage(Actor self, const Message&) { interject(self.world()); }
    void onCollision(Actor self, const Collision&) { interject(self.world()); }
    void onAnimationEvent(Actor self, const AnimationEvent&) { interject(self.world()); }
    void onChanged(Actor self, const Change&) { interject(self.world()); }
};

struct Script : Hooks {
    std::string line;

    void awake(Actor self) { interject(self.world()); }
    void update(Actor self, const Tick&) { interject(self.world()); }
};
GRAFT_TYPE(Script, "z.Script", line);

struct Listener : Hooks {
    std::vector<std::string> heard;

    bool awake(Actor self) const {
        interject(self.world());
        return heard.size() != 3;
    }
    void onActivate(Actor self) { interject(self.world()); }
    void onDeactivate(Actor self) { interject(self.world()); }
    void onAcquire(Actor self) { interject(self.world()); }
    void onRelease(Actor self) { interject(self.world()); }
    void onClone(Actor self, const Listener&) { interject(self.world()); }
    bool onRemove(Actor self) const {
        interject(self.world());
        return heard.size() != 1;
    }
    void update(Actor self, const Tick&, Plain& plain) {
        ++plain.count;
        interject(self.world());
    }
    bool decode(const Stored& entry) {
        if (!entry.isObject()) {
            heard.emplace_back(entry.text());
        }
        return !entry.isObject();
    }
};
GRAFT_TYPE(Listener, "z.Listener", heard);

struct Mote {
    std::uint8_t life = 3;

    bool update(World, const Tick&) { return --life > 0; }
};
GRAFT_TYPE(Mote, "z.Mote", life);

struct Ping {
    std::string word = "ping";
};
GRAFT_TYPE(Ping, "z.Ping", word);

struct Weather {
    float wind = 0;
};
GRAFT_TYPE(Weather, "z.Weather", wind);

struct Drift {
    float angle = 0;

    void update(Actor self, const Tick& tick) {
        angle += tick.dt;
        self.send(Ping{});
    }
};
GRAFT_TYPE(Drift, "z.Drift", angle);

/// Leaves something in every queue.
struct Keeper {
    ActorRef latest;

    void start(Actor self) {
        self.subscribe<Ping>();
        self.sendAfter(0.03, Ping{});
        self.sendAfter(1000, Ping{});
        self.slots().add(Script{});
    }
    void update(Actor self, const Tick&) {
        const World world = self.world();
        Actor(world.context(), latest.handle()).destroy();
        const Actor guest = world.acquire("z.Guest", {.name = "guest"});
        latest = guest;
        guest.add<Note>();
        world.producers().touch({{self}, {guest}});
        world.producers().passMarker(self, "clip", "marker");
        world.swarm<Mote>().add({});
        world.emit(Ping{});
    }
};
GRAFT_TYPE(Keeper, "z.Keeper", latest);

void describeZoo(Plugin& plugin) {
    plugin.resource<Weather>();
    plugin.message<Ping>();
    plugin.swarm<Mote>();
    plugin.script<Script>();
    plugin.component<Plain>().renamedFrom("count", "total").tunable("count");
    plugin.component<Note>();
    plugin.component<Listener>();
    plugin.component<Drift>().parallel().every(2);
    plugin.component<Keeper>();
    plugin.actor<Plain, Listener>("z.Guest");
    plugin.actor<Plain>("z.Stone");
    plugin.actor<Keeper, Drift, Note>("z.Cage");
    plugin.system("z.system", {}, [](World world, const Tick&) { interject(world); });
    plugin.onFirstLoad([](World world) { world.pool("z.Guest").create({.size = 3}); });
    plugin.onLoad([](World world) {
        world.onAdded<Note>([](Actor actor, const Note&) { interject(actor.world()); });
        world.onRemoved<Note>([](Actor actor, const Note&) { interject(actor.world()); });
        world.onChanged<Note>(
            [](Actor actor, const Note&, const Note&) { interject(actor.world()); });
    });
}

template <class... Types>
const void* sampleAmong(GraftId type) {
    alignas(8) static constexpr std::array<char, 8> ofNoType{};
    const void* found = ofNoType.data();
    const auto consider = [&]<class T>(const T& /*kind*/) {
        static const T sample{};
        found = graftId({typeName<T>().data(), typeName<T>().size()}) == type ? &sample : found;
    };
    (consider(Types{}), ...);
    return found;
}

}  // namespace

GraftPlugin zooPlugin() {
    static auto* describe = &describeZoo;
    return makePlugin("zoo", "1.0", describe);
}

void setInterjection(Interjection interjection) {
    currentInterjection = std::move(interjection);
}

const void* sampleOf(GraftId type) {
    return sampleAmong<Plain, Note, Script, Listener, Mote, Ping, Weather, Drift, Keeper>(type);
}

std::string zooScene() {
    std::string everything(test::everyKind);
    everything.replace(everything.find("#0:1"), 4, "cage");
    return R"({"version": 1, "player": "rock", "layers": {"cellar": {"presented": false}},
"resources": {"z.Weather": {"wind": 2.5}},
"prefabs": {"rock": {"archetype": "z.Stone", "components": {"z.Plain": {"total": 7}, "z.Note": {}}},
            "pebble": {"archetype": "rock"}},
"actors": [
  {"name": "cage", "archetype": "z.Cage", "disabled": ["z.Note"], "components": {"core.Transform": {}}},
  {"id": "a", "archetype": "pebble", "layer": "cellar", "components": {"z.Listener": "hello"}},
  {"name": "guest", "archetype": "z.Guest", "active": false, "without": ["z.Listener"], "data": [1],
   "components": {"z.Plain": {"other": "a"}, "core.Transform": {}, "core.Parent": {"actor": "cage"}}},
  {"name": "thing", "archetype": "k.Thing", "components": {"k.Everything": )" +
           everything + "}}]}";
}

}  // namespace graft::fuzz
