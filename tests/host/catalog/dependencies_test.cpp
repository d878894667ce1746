#include "support/stage.hpp"

namespace graft::test {
namespace {

class Dependencies : public Stage {
protected:
    std::string tryLoading(std::initializer_list<std::string_view> fixtures) {
        for (const std::string_view name : fixtures) {
            install(name, directory());
        }
        return outcome(runtime().loadDirectories({directory()}));
    }
};

TEST_F(Dependencies, DecideTheLoadOrderAndNamesBreakTies) {
    EXPECT_EQ(tryLoading({"addon_v1", "base_v1", "tracer_v1", "crowd_v1"}), "ok");
    EXPECT_EQ(plugins(),
              (Trace{"base 1 loaded", "crowd 1 loaded", "tracer 1 loaded", "addon 1 loaded"}));
    EXPECT_EQ(trace(), (Trace{"base loads", "onLoad v1", "addon loads", "onFirstLoad v1"}));
}

TEST_F(Dependencies, OrderObserversEvenAfterOneOfThemIsReloaded) {
    load({"addon_v1", "base_v1"});
    must(runtime().reload({"base"}));
    trace();
    spawn("addon.Worker", "w");
    EXPECT_EQ(trace(), (Trace{"w: base sees it", "w: addon sees it"}));
}

TEST_F(Dependencies, ThatAreMissingAreNamedAndTheOthersLoad) {
    EXPECT_EQ(tryLoading({"addon_v1", "crowd_v1"}),
              "dependency: addon needs base 1.1, which is not loaded");
    EXPECT_EQ(plugins(), Trace{"crowd 1 loaded"});

    must(rebuild({"crowd_v2"}));
    must(rebuild({"base_v1"}));
    EXPECT_EQ(plugins(), (Trace{"base 1 loaded", "addon 1 loaded", "crowd 2 loaded"}));
}

TEST_F(Dependencies, ThatAreTooOldNameBothVersions) {
    EXPECT_EQ(tryLoading({"demanding", "base_v1"}),
              "dependency: demanding needs base 1.7, but its version is 1.2.0");
    EXPECT_EQ(plugins(), Trace{"base 1 loaded"});
}

TEST_F(Dependencies, InACycleAreRefused) {
    EXPECT_TRUE(contains(tryLoading({"egg", "hen", "base_v1"}), "a cycle: egg -> hen -> egg"));
    EXPECT_EQ(plugins(), Trace{"base 1 loaded"});
}

TEST_F(Dependencies, RefuseAReloadToAnotherMajorVersion) {
    load({"addon_v1", "base_v1"});
    EXPECT_EQ(outcome(rebuild({"base_v3"})),
              "dependency: addon needs base 1.1, but its version is 2.0.0");
    EXPECT_EQ(plugins(), (Trace{"base 1 loaded", "addon 1 loaded"}));
}

TEST_F(Dependencies, ThatShareAChangedTypeReloadOnlyTogether) {
    load({"addon_v1", "base_v1"});
    const GraftActor worker = spawn("addon.Worker", "worker");
    EXPECT_TRUE(contains(
        outcome(rebuild({"base_v2"})),
        "layout_conflict: base and addon were built with different layouts of base.Wallet"));
    step();
    must(rebuild({"addon_v2"}));
    step();
    EXPECT_EQ(get(worker, "base.Wallet"), R"({"interest":0.0,"coins":2})");
}

TEST_F(Dependencies, OldCodeCanReadInOnUnloadOnlyWhatKeptItsLayout) {
    load({"base_v1"});
    scene(R"({"name": "worker", "components": {"base.Wallet": {}}})");
    trace();
    must(rebuild({"base_v3"}));
    must(rebuild({"base_v2"}));
    EXPECT_EQ(trace(),
              (Trace{"base leaves, and can read", "base loads", "base leaves", "base loads"}));
}

TEST_F(Dependencies, TwoFilesWithOnePluginNameAreBothNamed) {
    fs::copy_file(fixture("crowd_v2"), directory() / "other" GRAFT_SUFFIX);
    EXPECT_EQ(tryLoading({"crowd_v1"}), "duplicate: two plugins are named crowd: one in " +
                                            utf8Of(directory() / "crowd" GRAFT_SUFFIX) +
                                            " and one in " +
                                            utf8Of(directory() / "other" GRAFT_SUFFIX));
    EXPECT_EQ(plugins(), Trace{"crowd 1 loaded"});

    fs::remove(directory() / "crowd" GRAFT_SUFFIX);
    must(runtime().reload());
    EXPECT_EQ(runtime().plugins().at(0).file, directory() / "other" GRAFT_SUFFIX);
}

}  // namespace
}  // namespace graft::test
