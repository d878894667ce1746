// The plugin that battery.c and battery.rs are too. Each can take over the data of the others.
#include <graft/graft.hpp>

#include <cstdint>
#include <string>

struct Recharge {
    float amount = 0;
};
GRAFT_TYPE(Recharge, "battery.Recharge");

struct Battery {
    float charge = 100;
    std::int32_t recharges = 0;
    std::string label;

    void update(graft::Actor, const graft::Tick& tick) { charge -= tick.dt; }

    void onMessage(graft::Actor, const graft::Message& message) {
        if (const auto* recharge = message.as<Recharge>()) {
            charge += recharge->amount;
            ++recharges;
        }
    }

    void onReloaded(graft::Actor self) const { self.log("C++ has " + label); }
};
GRAFT_TYPE(Battery, "battery.Battery");

GRAFT_PLUGIN(plugin, "battery", "1.0") {
    plugin.message<Recharge>();
    plugin.component<Battery>();
    plugin.actor<Battery>("battery.Torch");
}
