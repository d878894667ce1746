// Plain values migrate many rows at a time.
#include "support/herd_stage.hpp"

namespace graft::test {
namespace {

using PlainMigration = HerdStage;

TEST_F(PlainMigration, KeepsWidensAndAddsFieldsInTilesWithHoles) {
    std::vector<GraftActor> handles;
    for (const Actor cow : breed(1500)) {
        handles.push_back(cow.handle());
        herd::Brand& brand = *cow.get<herd::Brand>();
        brand.mood = -3;
        brand.age = 65535;
        if (brand.id % 7 == 0 && brand.id < 900) {
            must(cow.remove<herd::Brand>());
        }
    }
    EXPECT_EQ(must(rebuild({"herd_v2"})).migratedValues, 1500U - 129);
    for (std::size_t id = 0; id < handles.size(); ++id) {
        const auto brand = world().get(handles[id], "herd.Brand");
        ASSERT_EQ(static_cast<bool>(brand), id % 7 != 0 || id >= 900) << id;
        if (brand) {
            ASSERT_EQ(get(handles[id], "herd.Brand"),
                      R"({"age":65535,"id":)" + std::to_string(id) + R"(,"horns":2,"weight":)" +
                          std::to_string(id / 2) + (id % 2 == 0 ? ".0" : ".5") + R"(,"mood":-3})");
        }
    }
}

TEST_F(PlainMigration, KeepsTheRowsOfASwarm) {
    for (int id = 0; id < 1500; ++id) {
        must(typed().swarm<herd::Fly>().add({id}));
    }
    step();
    const std::uint64_t hash = world().hash();
    must(rebuild({"herd_v2"}));
    EXPECT_TRUE(
        contains(must(world().saveBytes(host::SaveFormat::json)), R"({"wings":2,"id":1499})"));
    must(rebuild({"herd_v1"}));
    must(world().purge());
    EXPECT_EQ(world().hash(), hash);
}

}  // namespace
}  // namespace graft::test
