// Entries and paths that name a field in an unusual way, or that a type reads itself.
#include "support/shedding_stage.hpp"

namespace graft::test {
namespace {

class Entries : public SheddingStage {
protected:
    std::string tryLatch(const std::string& entry) const {
        return outcome(world().loadSceneText(
            R"({"actors": [{"name": "door", "components": {"d.Latch": )" + entry + "}}]}", "scene",
            {.strict = true}));
    }
};

TEST_F(Entries, ThatDoNotFitAreRefusedWithTheirCause) {
    const std::uint64_t hash = world().hash();
    for (const auto& [entry, status, cause] : std::initializer_list<std::array<const char*, 3>>{
             {"5", "bad_value", "it read 5 as a list or an object"},
             {"[true]", "bad_value", "it asked for index 1 of 1"},
             {"[0, 1]", "bad_value", "it read 1 as true or false"},
             {R"({"pins": [1, 2, 3]})", "bad_value", "found a list of 3"},
             {R"({"scratch": 1})", "unknown_field", "is transient, and cannot be written"},
             {R"({"on": true, "lit": true})", "unknown_field",
              R"("lit" is a former name of "on", which is given too)"}}) {
        EXPECT_TRUE(refuses(tryLatch(entry), status, cause));
        EXPECT_EQ(world().hash(), hash);
    }
}

TEST_F(Entries, CanBeReadAsBooleansByTheirType) {
    ASSERT_EQ(tryLatch("[0, true]"), "ok");
    EXPECT_EQ(get(named("door"), "d.Latch", "on"), "true");
}

TEST_F(Entries, AreReachedByTheLongestKeyButNotIfTransient) {
    ASSERT_EQ(tryLatch(R"({"counts": {"a": 1, "a.b": 2}})"), "ok");
    EXPECT_EQ(get(named("door"), "d.Latch", "counts.a.b"), "2");
    EXPECT_EQ(get(named("door"), "d.Latch", "scratch"),
              "unknown_field: d.Latch.scratch is transient, so only its plugin can reach it");
}

TEST_F(Entries, AreQuotedOnlyUpToAWholeLetter) {
    const std::string start(59, 'a');
    EXPECT_TRUE(contains(tryLatch(R"({"on": ")" + start + "\xc3\xa9\"}"), start + "...\""));
}

TEST_F(Entries, OfATypeWithATransientFieldCanBeEdited) {
    ASSERT_EQ(tryLatch("{}"), "ok");
    must(world().reloadSceneText(
        R"({"actors": [{"name": "door", "components": {"d.Latch": {"on": true}}}]})", "scene"));
    EXPECT_EQ(get(named("door"), "d.Latch", "on"), "true");
}

}  // namespace
}  // namespace graft::test
