#include "support/stage.hpp"

namespace graft::test {
namespace {

class LateRename : public Stage {
protected:
    LateRename() {
        load({"renamed_v1"});
        set(spawn("r.Shop", "small"), "r.Store", "count", "5");
        set(spawn("r.Shop", "large"), "r.Store", "count", "500");
        must(world().setResource("r.Store", "count", 7));
        must(world().loadSceneText(
            R"({"prefabs": {"Kiosk": {"components": {"r.Store": {"count": 9}}}}})", "level"));
        must(build("silent"));
        step();
    }

    host::Report build(std::string_view script) {
        install("renamed_v2", directory(), script);
        return runtime().reload();
    }
};

TEST_F(LateRename, ReclaimsComponentsTheResourceAndWhatAPoolGivesItsInstances) {
    must(build("declared"));
    EXPECT_EQ(get(named("small"), "r.Stock", "count"), "5");
    EXPECT_EQ(host::toJson(must(world().getResource("r.Stock", "count"))), "7");
    EXPECT_EQ(get(world().view().acquire("r.Shop").handle(), "r.Stock", "count"), "30");
}

TEST_F(LateRename, ReclaimsWhatAPrefabGivesItsActors) {
    must(build("declared"));
    EXPECT_EQ(get(spawn("Kiosk"), "r.Stock", "count"), "9");
}

TEST_F(LateRename, LeavesAValueThatDoesNotFitParkedAndTheLiveOneAlone) {
    set(named("large"), "r.Stock", "count", "42");
    EXPECT_EQ(describe(must(build("declared"))).at(1),
              "r.Stock migrated (reclaimed from r.Store in 4 values, still parked as r.Store in 1 "
              "value)");
    EXPECT_EQ(get(named("large"), "r.Stock", "count"), "42");
}

TEST_F(LateRename, IsRefusedWholeIfItsMigrationFunctionFails) {
    const std::uint64_t hash = world().hash();
    EXPECT_TRUE(contains(outcome(build("throwing")), "migrate of r.Stock failed: not yet"));
    EXPECT_EQ(world().hash(), hash);
    must(build("declared"));
    EXPECT_EQ(get(named("small"), "r.Stock", "count"), "5");
}

}  // namespace
}  // namespace graft::test
