// Three ways to send: to one actor, to all that subscribe, and at once.
//
// With --frames 1 it logs:
//   bob: hears "duck" from ann
//   ann: has spoken
//   bob: hears "hello" from ann
//   ann: hears "fire" from ann
//   bob: hears "fire" from ann
#include <graft/graft.hpp>

#include <string>

struct Shout {
    std::string word;
};
GRAFT_TYPE(Shout, "sample.Shout");

struct Ears {
    void start(graft::Actor self) { self.subscribe<Shout>(); }

    void onMessage(graft::Actor self, const graft::Message& message) {
        if (const auto* shout = message.as<Shout>()) {
            self.log("hears \"" + shout->word + "\" from " + std::string(message.sender().name()));
        }
    }
};
GRAFT_TYPE(Ears, "sample.Ears");

struct Mouth {
    void update(graft::Actor self, const graft::Tick&) {
        const graft::Actor bob = self.world().find("bob");
        bob.send(Shout{"hello"}, self);
        self.world().emit(Shout{"fire"}, self);
        bob.sendNow(Shout{"duck"}, self);
        self.log("has spoken");
    }
};
GRAFT_TYPE(Mouth, "sample.Mouth");

GRAFT_PLUGIN(plugin, "messages", "1.0") {
    plugin.message<Shout>();
    plugin.component<Ears>();
    plugin.component<Mouth>();
    plugin.onFirstLoad([](graft::World world) {
        world.spawn({.name = "ann"}, Ears{}, Mouth{});
        world.spawn({.name = "bob"}, Ears{});
    });
}
