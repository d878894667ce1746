// The bank is built by this build's compiler, optimised. The others are the other compiler's debug
// builds, and the second versions have the standard library's debug containers too.
#include "support/stage.hpp"

namespace graft::test {
namespace {

class Toolchains : public Stage {
protected:
    std::string sums() const {
        return host::toJson(must(world().getResource("bank.Ledger", "entry.sums")));
    }
};

TEST_F(Toolchains, TheFixturesReallyComeFromTwoCompilers) {
    if (GRAFT_HAS_OTHER_CXX == 0) {
        GTEST_SKIP() << "only one of g++ and clang++ is installed";
    }
    const auto isClangs = [](const char* name) {
        return readText(fixture(name)).find("clang version") != std::string::npos;
    };
    EXPECT_NE(isClangs("bank_v1"), isClangs("clerk_v1"));
}

TEST_F(Toolchains, ShareContainersInPlaceIfTheyShareAStandardLibrary) {
    load({"bank_v1", "clerk_v1"});
    step(20);
    EXPECT_EQ(must(runtime().reload({"bank", "clerk"})).migratedValues, 0U);
    step();
    EXPECT_EQ(sums(), R"({"bank":21,"clerk":21})");
}

TEST_F(Toolchains, ThatDifferInTheirContainersAreRefusedNamingBothUntilBothHaveChanged) {
    load({"bank_v1", "clerk_v1"});
    step();
    EXPECT_EQ(outcome(rebuild({"clerk_v2"})),
              "layout_conflict: bank and clerk were built with different layouts of bank.Entry: "
              "the field signatures has another "
              "container, standard library or debug mode in each. The change waits for bank to be "
              "rebuilt too");

    EXPECT_EQ(must(rebuild({"bank_v2"})).migratedValues, 1U);
    step();
    EXPECT_EQ(sums(), R"({"bank":2,"clerk":2})");
}

TEST_F(Toolchains, MayNotDisagreeAboutANestedTypeEither) {
    install("bank_v1", directory());
    install("rival", directory());
    EXPECT_TRUE(contains(outcome(runtime().loadDirectories({directory()})),
                         "bank and rival were built with different layouts of bank.Entry"));
    EXPECT_EQ(plugins(), Trace{"bank 1 loaded"});
}

}  // namespace
}  // namespace graft::test
