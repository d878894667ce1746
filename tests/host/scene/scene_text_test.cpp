// Scenes as people and their editors save them.
#include "support/stage.hpp"

namespace graft::test {
namespace {

constexpr std::u16string_view clean =
    u"{\"actors\": [{\"name\": \"勇者 𝄞\", \"components\": {\"l.Body\": {\"hp\": 80}}}]}";

std::string utf16(std::u16string_view text, bool bigEndian) {
    std::string bytes;
    for (const char16_t unit : text) {
        const std::array halves{static_cast<char>(unit & 0xffU), static_cast<char>(unit >> 8U)};
        bytes += {halves[bigEndian ? 1 : 0], halves[bigEndian ? 0 : 1]};
    }
    return bytes;
}

class SceneText : public Stage {
protected:
    SceneText() { load({"level_v1"}); }

    /// Of a new World that has loaded it from a file with a name in another script.
    std::uint64_t hashOf(std::string_view bytes) {
        host::World& fresh = runtime().createWorld();
        writeText(temporaries() / "уровень 1/舞台.json", bytes);
        must(fresh.loadScene(temporaries() / "уровень 1/舞台.json", {.strict = true}));
        EXPECT_TRUE(fresh.find("勇者 𝄞"));
        return fresh.hash();
    }

    std::string refusalOf(std::string_view bytes) {
        return outcome(world().loadSceneText(bytes, "a.json"));
    }
};

TEST_F(SceneText, LoadsAlikeHoweverItIsSaved) {
    const std::uint64_t expected =
        hashOf(R"({"actors": [{"name": "勇者 𝄞", "components": {"l.Body": {"hp": 80}}}]})");
    const std::u16string marked = u"\uFEFF" + std::u16string(clean);
    for (
        const std::string& bytes :
        {utf16(marked, false), utf16(marked, true), utf16(clean, false), utf16(clean, true),
         std::string("\xEF\xBB\xBF// a, level ]\r\n{\"version\": 1.0,\r\n\"actors\": [{\"name\": "
                     "\"勇者 𝄞\", /* ,} */\r\n"
                     "\"components\": {\"l.Body\": {\"hp\": 80.0,},},}, // last\r\n],}\r\n"),
         std::string(
             R"({"$schema": "x", "actors": [{"name": "\u52c7\u8005 \ud834\udd1e", "layer": null, "components": {"l.Body": {"hp": 8e1}}}]})")}) {
        EXPECT_EQ(hashOf(bytes), expected) << bytes;
    }
}

TEST_F(SceneText, KeepsCommasAndCommentsThatAreInStrings) {
    scene(R"({"name": "a,] // b \" ,}"})");
    EXPECT_TRUE(world().find("a,] // b \" ,}"));
}

TEST_F(SceneText, KeepsALargeWholeNumberExactHoweverItIsWritten) {
    scene(R"({"name": "a", "components": {"l.Chase": {"seed": 9007199254740993.0}}},
             {"name": "b", "components": {"l.Chase": {"seed": 1.8446744073709551615e19}}})");
    EXPECT_EQ(get(named("a"), "l.Chase", "seed"), "9007199254740993");
    EXPECT_EQ(get(named("b"), "l.Chase", "seed"), "18446744073709551615");
}

TEST_F(SceneText, HasTheLineOfEachMistakeWhateverEndsItsLines) {
    for (const std::string end : {"\n", "\r\n", "\r"}) {
        const auto withLine = [&](const std::string& line) {
            std::string text;
            for (const char* part :
                 {"// comment", R"({"actors": [{"components": {"l.Body": {"at": {"x": 1},)", "",
                  line.c_str()}) {
                text.append(part).append(end);
            }
            return refusalOf(text + "}}}]}");
        };
        EXPECT_EQ(withLine(R"("hp": 1.5)"),
                  "bad_value: a.json:4: actors[0].components.l.Body.hp: 1.5 does not fit in int32");
        EXPECT_EQ(
            withLine(R"("at": {})"),
            "syntax: a.json:4: actors[0].components.l.Body: the key \"at\" is on line 2 already");
        EXPECT_TRUE(withLine("hp: 1").starts_with("syntax: a.json:4: syntax error"));
        EXPECT_TRUE(withLine(",").starts_with("syntax: a.json:4: syntax error"));
        EXPECT_EQ(withLine("\"h\xE9\": 1"),
                  "syntax: a.json:4: the text is not UTF-8; save it as UTF-8 or UTF-16");
    }
}

TEST_F(SceneText, ThatIsNoTextIsRefused) {
    EXPECT_TRUE(contains(refusalOf(utf16(clean, false) + "}"), "is not valid UTF-16"));
    EXPECT_TRUE(contains(refusalOf(utf16(u"\"\xD834\"", true)), "is not valid UTF-16"));
    EXPECT_TRUE(contains(refusalOf(std::string("{}\0{", 4)), "it has zero bytes"));
    EXPECT_TRUE(contains(refusalOf("[,]"), "syntax error"));
    EXPECT_TRUE(contains(refusalOf("{} /* never closed"), "missing closing"));
}

TEST_F(SceneText, BeyondTheLimitOfSizeIsRefusedUnread) {
    writeText(temporaries() / "huge.json", "{}");
    // A hole, on disk. MinGW still asks for that much free space.
    fs::resize_file(temporaries() / "huge.json",
                    onWindows ? (std::uintmax_t{1} << 30U) + 1 : std::uintmax_t{64} << 30U);
    EXPECT_TRUE(contains(outcome(world().loadScene(temporaries() / "huge.json")),
                         "huge.json is larger than the limit of 1 GiB"));
}

TEST_F(SceneText, WithManyUnknownKeysGivesAFewWarnings) {
    std::string actors = "{}";
    for (int i = 0; i < 1000; ++i) {
        actors += R"(, {"colour": 1})";
    }
    must(world().loadSceneText("{\"actors\": [" + actors + "]}", "a.json"));
    const std::string log = hostLog();
    EXPECT_EQ(std::count(log.begin(), log.end(), '\n'), 21);
    EXPECT_TRUE(log.ends_with("a.json: there are more unknown keys\n"));
}

}  // namespace
}  // namespace graft::test
