// A plugin in C++ that uses every table of ABI 1 through the SDK, and leaves something of every
// kind for a save to hold.
#include <graft/graft.hpp>
#include <graft/plugins/core.hpp>
#include <graft/plugins/spatial.hpp>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

using graft::Actor;
using graft::Tick;
using graft::World;
using graft::core::Transform;

enum class Season { spring, autumn };
GRAFT_ENUM(Season, spring, autumn);

enum class Keys : std::uint8_t { gate = 1, cellar = 2 };
GRAFT_FLAGS(Keys, gate, cellar);

struct Order {
    int sacks = 0;
};
GRAFT_TYPE(Order, "s.Order", sacks);

struct Weather {
    float wind = 1;
};
GRAFT_TYPE(Weather, "s.Weather", wind);

struct Stores {
    bool open = true;
    std::int64_t debt = -5'000'000'000;
    double rate = 0.1;
    Season season = Season::spring;
    Keys keys = Keys::gate;
    graft::ActorRef guard{};
    std::array<std::uint16_t, 2> bins{1, 2};
    std::string motto = "waste not";
    std::vector<Order> orders{};
    std::optional<float> discount{};
    std::variant<int, std::string> mark{};
    std::map<std::string, int> heard{};
    graft::Transient<int> scratch{};
};
GRAFT_TYPE(Stores, "s.Stores", open, debt, rate, season, keys, guard, bins, motto, orders, discount,
           mark, heard, scratch);

struct Cart {
    float speed = 1;

    void update(Actor, const Tick& tick, Transform& at, graft::Resource<Weather> weather) const {
        at.position.x += speed * weather->wind * tick.dt;
    }
};
GRAFT_TYPE(Cart, "s.Cart", speed);

struct Chore {
    int days = 0;

    void lateUpdate(Actor, const Tick&) { ++days; }
};
GRAFT_TYPE(Chore, "s.Chore", days);

struct Chaff {
    int age = 0;

    bool update(World, const Tick&) { return ++age < 5; }
};
GRAFT_TYPE(Chaff, "s.Chaff", age);

struct Scales {
    int (*weigh)(GraftWorld*, int sacks);
};
GRAFT_SERVICE(Scales, "s.Scales", 1);

int weigh(World /*world*/, int sacks) {
    return 25 * sacks;
}

struct Steward {
    int weight = 0;
    int carts = 0;
    graft::ActorRef nearest{};

    static void hear(Actor self, const std::string& what) { ++self.get<Stores>()->heard[what]; }

    void start(Actor self) {
        const World world = self.world();
        Weather forecast;
        world.asset("forecast.json").decode(forecast);
        *world.resource<Weather>() = forecast;
        self.subscribe<Order>();
        self.sendAfter(0.5, Order{2}, 0.5);
        self.slots().addTo<Stores>(Chore{});
        const Actor dog = world.build({.name = "dog"}).with<Transform>().commit();
        world.producers().touch({{self}, {dog, 1, graft::ColliderKind::trigger}});
    }

    void fixedUpdate(Actor self, const Tick&) {
        const World world = self.world();
        carts = 0;
        world.each([&](Actor, const Cart&) { ++carts; });
        nearest = graft::spatial::Index(world).nearest({}).actor;
        world.swarm<Chaff>().add({});
    }

    void onMessage(Actor self, const graft::Message& message) {
        const World world = self.world();
        const Order order = *message.as<Order>();
        weight += world.service<Scales>().call(&Scales::weigh, order.sacks);
        self.get<Stores>()->orders.push_back(order);
        self.fields().write("s.Stores", "bins[1]", world.random().below(100));
        world.acquire("s.Wagon", {.name = "wagon"}, Cart{static_cast<float>(order.sacks)});
        world.producers().passMarker(self, "nod", world.presented("loft") ? "up" : "down");
    }

    void onTrigger(Actor self, const graft::Trigger&) { hear(self, "trigger"); }
    void onChanged(Actor self, const graft::Change& change) {
        hear(self, std::string(change.field()));
    }
    void onAnimationEvent(Actor self, const graft::AnimationEvent& event) {
        hear(self, std::string(event.marker));
    }
};
GRAFT_TYPE(Steward, "s.Steward", weight, carts, nearest);

GRAFT_PLUGIN(plugin, "steward", "1.0.0") {
    using graft::spatial::SpatialIndexed;
    plugin.dependsOn("core", "1.0");
    plugin.dependsOn("spatial", "1.0");
    plugin.uses<graft::core::Shape>();
    plugin.uses<graft::core::Input>();
    plugin.message<Order>();
    plugin.resource<Weather>();
    plugin.swarm<Chaff>();
    plugin.script<Chore>();
    plugin.component<Stores>().tunable("rate");
    plugin.component<Cart>().parallel();
    plugin.component<Steward>().needs<Stores>();
    plugin.service(Scales{.weigh = graft::exported<weigh>});
    plugin.actor<Stores, Steward>("s.Keeper");
    plugin.actor<Transform, Cart, SpatialIndexed>("s.Wagon");
    plugin.onFirstLoad([](World world) { world.pool("s.Wagon").create({.size = 8}); });
    plugin.onLoad([](World world) {
        world.onAdded<Steward>([](Actor actor, const Steward&) { actor.log("at your service"); });
    });
}
