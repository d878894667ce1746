// A service is a table of functions that one plugin offers to the others.
//
// With --frames 2 it logs:
//   miner: the bank holds 5
//   miner: the bank holds 10
#include <graft/graft.hpp>

#include <string>

// This part would be a header that the provider hands out.
struct Bank {
    int (*deposit)(GraftWorld*, int coins);
};
GRAFT_SERVICE(Bank, "sample.Bank", 1);

// The provider keeps its state in a resource, so that a reload loses none.
struct Vault {
    int coins = 0;
};
GRAFT_TYPE(Vault, "sample.Vault");

static int deposit(graft::World world, int coins) {
    return world.resource<Vault>()->coins += coins;
}

// A consumer, which could be in any plugin.
struct Miner {
    void update(graft::Actor self, const graft::Tick&) {
        if (const graft::Service<Bank> bank = self.world().service<Bank>()) {
            self.log("the bank holds " + std::to_string(bank.call(&Bank::deposit, 5)));
        }
    }
};
GRAFT_TYPE(Miner, "sample.Miner");

GRAFT_PLUGIN(plugin, "services", "1.0") {
    plugin.resource<Vault>();
    plugin.service(Bank{.deposit = graft::exported<deposit>});
    plugin.component<Miner>();
    plugin.onFirstLoad([](graft::World world) { world.spawn({.name = "miner"}, Miner{}); });
}
