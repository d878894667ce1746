#include "support/stage.hpp"

namespace graft::test {
namespace {

class ServiceChange : public Stage {
protected:
    ServiceChange() { load({"seller_v1", "buyer_v1"}); }

    /// The consumer has not called it yet, and names no dependency.
    void expectToWait(std::string_view provider, std::string_view difference) {
        const host::Report report = rebuild({provider});
        ASSERT_FALSE(report);
        EXPECT_EQ(report.refusals.at(0).code, GRAFT_ERROR_LAYOUT_CONFLICT);
        EXPECT_EQ(report.refusals.at(0).waitingFor, Trace{"buyer"});
        EXPECT_TRUE(contains(report.refusals.at(0).message, difference));
        step();
        EXPECT_EQ(trace(), Trace{"29"});
    }
};

TEST_F(ServiceChange, OfAParameterWaitsForTheConsumerAndThenAppliesToBoth) {
    expectToWait("seller_v2", "different tables of the service trade.Shop: member 1 is");
    EXPECT_EQ(must(rebuild({"buyer_v2"})).plugins.size(), 2U);
    step();
    EXPECT_EQ(trace(), Trace{"29"});
}

TEST_F(ServiceChange, OfAStructThatItTakesWaits) {
    expectToWait("seller_v3", "*Terms{4 bytes{float32 }");
}

TEST_F(ServiceChange, OfTheNumbersOfAListedEnumWaits) {
    expectToWait("seller_v6", "int32{copper=0 gold=1 }");
}

TEST_F(ServiceChange, OfTheOrderOfLikeFunctionsWaits) {
    expectToWait("seller_v4", "member 1 is {tax}");
}

TEST_F(ServiceChange, ThatTakesAFunctionAwayWaits) {
    expectToWait("seller_v5", "only one has the member {till}");
}

TEST_F(ServiceChange, InTheConsumerAloneWaitsForTheProvider) {
    EXPECT_EQ(rebuild({"buyer_v2"}).refusals.at(0).waitingFor, Trace{"seller"});
}

TEST_F(ServiceChange, ThatAddsAFunctionWaitsInTheConsumerButNotInTheProvider) {
    must(rebuild({"seller_v5", "buyer_v5"}));
    EXPECT_EQ(rebuild({"buyer_v1"}).refusals.at(0).waitingFor, Trace{"seller"});
    must(rebuild({"seller_v1", "buyer_v5"}));
    step();
    EXPECT_EQ(trace(), Trace{"29"});
}

TEST_F(ServiceChange, IsAppliedByTheWatcherOnceBothAreBuilt) {
    runtime().watch();
    install("seller_v2", directory());
    ASSERT_TRUE(eventually([&] { return !runtime().applyChanges(); }));
    install("buyer_v2", directory());
    ASSERT_TRUE(eventually([&] { return runtime().applyChanges().plugins.size() == 2; }));
}

TEST_F(ServiceChange, IsARiskForCheck) {
    const host::Report plan = must(runtime().check(install("seller_v1", temporaries() / "old"),
                                                   install("seller_v2", temporaries() / "new")));
    EXPECT_TRUE(contains(plan.risks.at(0).message, "waits for the plugins that call it"));
}

}  // namespace
}  // namespace graft::test
