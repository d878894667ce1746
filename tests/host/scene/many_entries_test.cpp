// A scene's entries are read one at a time, and nothing of one shows in another.
#include "support/stage.hpp"

namespace graft::test {
namespace {

class ManyEntries : public Stage {
protected:
    ManyEntries() : Stage({.standardDirectory = GRAFT_BINARY_DIR "/lib/graft/plugins"}) {
        load({"level_v1", "nest_v1"});
    }

    /// Each of `count` entries takes two lines.
    static std::string beasts(int count) {
        std::string text;
        for (int number = 0; number < count; ++number) {
            text += R"({"name": "beast )" + std::to_string(number) +
                    R"(", "archetype": "l.Beast",)"
                    "\n"
                    R"("components": {"l.Body": {"hp": 1}}},)"
                    "\n";
        }
        return text;
    }

    std::string refusalOf(const std::string& entries, const std::string& rest = {}) {
        return outcome(world().loadSceneText(R"({"actors": [)" + entries + "]" + rest + "}",
                                             "a.json", {.strict = true}));
    }
};

TEST_F(ManyEntries, OfOtherShapesLeaveNothingToTheNext) {
    scene(R"({"name": "a", "components": {"nest.Elite": {"marks": [1, 2, 3], "note": "n"}}},
             {"components": {"nest.Elite": {"marks": [4]}}, "name": "b"},
             {"name": "c", "components": {"l.Chase": "a"}, "active": false},
             {"name": "d", "components": {"l.Chase": {"seed": 18446744073709551615}}},
             {"name": "e", "components": {"nest.Elite": {"marks": []}}, "layer": null},
             {})");
    EXPECT_EQ(get(named("b"), "nest.Elite", "marks"), "[4,9]");
    EXPECT_EQ(get(named("b"), "nest.Elite", "note"), R"("")");
    EXPECT_EQ(get(named("d"), "l.Chase"), R"({"target":null,"seed":18446744073709551615})");
    EXPECT_TRUE(actor("level", named("d")).active());
    EXPECT_EQ(get(named("e"), "nest.Elite", "marks"), "[9]");
}

TEST_F(ManyEntries, AreEachReadByTheirOwnAwake) {
    scene(R"({"name": "first", "components": {"nest.Elite": {}}, "data": {"title": "duke"}},)" +
          beasts(50) +
          R"({"name": "plain", "components": {"nest.Elite": {}}},
             {"name": "last", "components": {"nest.Elite": {}}, "data": {"title": "earl"}})");
    EXPECT_EQ(get(named("first"), "nest.Elite", "note"), R"("duke")");
    EXPECT_EQ(get(named("plain"), "nest.Elite", "note"), R"("")");
    EXPECT_EQ(get(named("last"), "nest.Elite", "note"), R"("earl")");
}

TEST_F(ManyEntries, MayReferToALaterOneInTheMiddleOfTheirValues) {
    scene(R"({"name": "hunter", "components": {"l.Chase": {"target": "beast 49", "seed": 5},
                                               "l.Body": {"hp": 77}}},)" +
          beasts(50));
    EXPECT_EQ(get(named("hunter"), "l.Chase", "target"),
              '"' + host::formatHandle(named("beast 49")) + '"');
    EXPECT_EQ(get(named("hunter"), "l.Chase", "seed"), "5");
    EXPECT_EQ(get(named("hunter"), "l.Body", "hp"), "77");
}

TEST_F(ManyEntries, HaveTheirMistakesPlacedAndLeaveNoActor) {
    const auto amid = [&](const std::string& entry) {
        return refusalOf(beasts(50) + entry + ",\n" + beasts(3));
    };
    EXPECT_EQ(
        amid("{\"name\": \"odd\",\n\"components\": {\"l.Body\": {\"hp\": 1.5}}}"),
        R"(bad_value: a.json:102: actors[50] ("odd").components.l.Body.hp: 1.5 does not fit in int32)");
    EXPECT_EQ(amid(R"("words")"),
              R"(bad_value: a.json:101: actors[50]: expected an object, found "words")");
    EXPECT_EQ(amid("{\"data\": [{\"x\": 1, \"y\": {\"x\": 2},\n\"x\": 3}]}"),
              R"(syntax: a.json:102: actors[50].data[0]: the key "x" is on line 101 already)");
    EXPECT_EQ(amid(R"({"data": )" + std::string(510, '[') + std::string(510, ']') + "}"),
              "over_limit: a.json:101: it nests deeper than 512 levels");
    EXPECT_EQ(world().count(), 0U);
    EXPECT_EQ(amid(R"({"data": )" + std::string(509, '[') + std::string(509, ']') + "}"), "ok");
}

TEST_F(ManyEntries, KeepTheirTextsApartWhateverLiesBetweenThem) {
    scene(R"({"name": "a,]", "components": {"nest.Elite": {"note": "",},},},
             {"name": "b\"", /* ",] */ "components": {"nest.Elite": {"note": "//",}}}, // "
             {"name": "é", "components": {"nest.Elite": {"marks": [1,], "note": "\\"}}},)");
    EXPECT_EQ(get(named("a,]"), "nest.Elite", "note"), R"("")");
    EXPECT_EQ(get(named("b\""), "nest.Elite", "note"), R"("//")");
    EXPECT_EQ(get(named("é"), "nest.Elite", "note"), R"("\\")");
    EXPECT_EQ(get(named("é"), "nest.Elite", "marks"), "[1,9]");
}

TEST_F(ManyEntries, AreQuotedAsTheyAreWrittenWhereTheSyntaxIsWrong) {
    const std::string refusal = refusalOf(beasts(50) + R"({"active": nope})");
    EXPECT_TRUE(contains(refusal, "syntax: a.json:101: "));
    EXPECT_TRUE(contains(refusal, R"("active": no)"));
}

TEST_F(ManyEntries, GetNoCommentFromAStraySlashBeforeALastComma) {
    EXPECT_TRUE(contains(refusalOf("{}/,/* lost */\n"), "invalid comment"));
}

TEST_F(ManyEntries, CountTowardsTheLinesOfWhatFollowsThem) {
    EXPECT_EQ(refusalOf(beasts(50), ",\n\"resources\": {\"l.Sky\": {\"hour\": 0.5}}"),
              "bad_value: a.json:102: resources.l.Sky.hour: 0.5 does not fit in int32");
    EXPECT_EQ(world().count(), 0U);
}

}  // namespace
}  // namespace graft::test
