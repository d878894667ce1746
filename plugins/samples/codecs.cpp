// A field whose type GRAFT_TYPE cannot list. The host keeps and shows what the Codec makes of it.
//
// With --frames 1 it logs:
//   door: has ["brass","iron"]
//   door: opens with gold
#include <graft/graft.hpp>

#include <set>
#include <string>
#include <vector>

using Keys = std::set<std::string>;

template <>
struct graft::Codec<Keys> {
    static std::vector<std::string> encode(const Keys& keys) { return {keys.begin(), keys.end()}; }
    static Keys decode(const std::vector<std::string>& list) { return {list.begin(), list.end()}; }
};

struct Lock {
    Keys keys{"iron", "brass"};

    void start(graft::Actor self) {
        self.log("has " + std::string(self.fields().json("sample.Lock", "keys")));
        self.fields().write("sample.Lock", "keys", graft::Datum::json(R"(["gold"])"));
        self.log("opens with " + *keys.begin());
    }
};
GRAFT_TYPE(Lock, "sample.Lock", keys);

GRAFT_PLUGIN(plugin, "codecs", "1.0") {
    plugin.component<Lock>();
    plugin.actor<Lock>("sample.Door");
    plugin.onFirstLoad([](graft::World world) { world.spawn({"sample.Door", "door"}); });
}
