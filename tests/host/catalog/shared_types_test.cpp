// One plugin declares types, and another uses them.
#include "support/stage.hpp"

namespace graft::test {
namespace {

class SharedTypes : public Stage {
protected:
    /// Runs the user with that script, until it has done what the script asks.
    void begin(std::string_view script) {
        install("wearer", directory(), script);
        load({"outfitter_v1"});
        spawn("o.Crier", "crier");
        step();
        trace();
    }
};

TEST_F(SharedTypes, KeepTheirTransientsWhenAUserIsReloadedUnloadedOrLoaded) {
    begin("read");
    const host::Report report = must(runtime().reload({"wearer"}));
    EXPECT_EQ(report.migratedValues, 0U);
    EXPECT_TRUE(report.types.empty());
    step();
    must(runtime().unload("wearer"));
    must(runtime().load("wearer"));
    step();
    EXPECT_EQ(trace(), (Trace{"3 outfitter outfitter", "3 outfitter outfitter"}));
}

TEST_F(SharedTypes, TellAComponentWhoseTransientHeldTheCodeOfAUserThatLeaves) {
    begin("voice");
    step();
    EXPECT_TRUE(must(runtime().unload("wearer")).plugins.at(0).unmapped);
    step();
    EXPECT_EQ(trace(), (Trace{"3 wearer outfitter", "crier: onReloaded", "3 outfitter outfitter"}));
}

TEST_F(SharedTypes, TellAComponentToWhichAUserHandedItsCodeThroughAService) {
    install("heckler", directory());
    begin("read");
    step();
    must(runtime().unload("heckler"));
    step();
    EXPECT_EQ(trace(),
              (Trace{"3 heckler outfitter", "crier: onReloaded", "3 outfitter outfitter"}));
}

TEST_F(SharedTypes, LetTheOwnerOfSuchAResourceLeaveAndEnterAgain) {
    begin("herald");
    step();
    must(runtime().unload("wearer"));
    step();
    EXPECT_EQ(trace(),
              (Trace{"3 outfitter wearer", "onUnload", "onLoad", "3 outfitter outfitter"}));
}

TEST_F(SharedTypes, HaveTheOptionsThatAUserGivesThem) {
    begin("tune");
    must(rebuild({"outfitter_v2"}));
    EXPECT_EQ(get(named("crier"), "o.Voice", "volume"), "2");
}

using HiddenPointers = Stage;

TEST_F(HiddenPointers, InAContainerOfAnUnknownLibraryAreRebuiltWithTheCode) {
    load({"tenant"});
    spawn("n.Flat", "flat");
    const host::Report report = must(runtime().reload({"tenant"}));
    ASSERT_EQ(report.migratedValues, 1U);
    EXPECT_TRUE(report.plugins.at(0).unmapped);
    step();
    EXPECT_EQ(trace(), Trace{"flat: 0 debts"});
}

}  // namespace
}  // namespace graft::test
