// A field whose type GRAFT_TYPE cannot list. The host keeps and shows what the Codec makes of it.
//
// With --frames 1 it logs:
//   door: has "keys/brass"
//   door: opens with gold
#include <graft/graft.hpp>

#include <filesystem>
#include <string>

template <>
struct graft::Codec<std::filesystem::path> {
    static std::string encode(const std::filesystem::path& path) { return path.generic_string(); }
    static std::filesystem::path decode(const std::string& text) { return text; }
};

struct Lock {
    std::filesystem::path key = "keys/brass";

    void start(graft::Actor self) {
        self.log("has " + std::string(self.fields().json("sample.Lock", "key")));
        self.fields().write("sample.Lock", "key", graft::Datum::json(R"("keys/gold")"));
        self.log("opens with " + key.filename().string());
    }
};
GRAFT_TYPE(Lock, "sample.Lock");

GRAFT_PLUGIN(plugin, "codecs", "1.0") {
    plugin.archetype<Lock>("sample.Door");
    plugin.onFirstLoad([](graft::World world) { world.spawn({"sample.Door", "door"}); });
}
