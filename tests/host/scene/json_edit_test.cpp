// Changing a JSON text in place.
#include "support/checks.hpp"

#include <graft/host/json.hpp>

#include <random>

namespace graft::test {
namespace {

std::string editedTo(std::string_view text, std::string_view wanted) {
    return must(host::editJson(text, must(host::parseJson(wanted))));
}

TEST(JsonEdit, LeavesAllThatHasNotChangedAsItWas) {
    const std::string text =
        "\xef\xbb\xbf// top\r\n{\r\n\t\"a\"  :  1.50, /* x */\r\n\t\"b\": [1e2,2,],\r\n}\r\n";
    EXPECT_EQ(editedTo(text, R"({"a": 1.5, "b": [100.0, 2]})"), text);
    EXPECT_EQ(editedTo(text, R"({"a": 1.5, "b": [100.0, 3], "c": {"d": null}})"),
              "\xef\xbb\xbf// top\r\n{\r\n\t\"a\"  :  1.50, /* x */\r\n\t\"b\": [1e2,3,],\r\n"
              "\t\"c\": {\"d\": null},\r\n}\r\n");
}

TEST(JsonEdit, ACommentStaysWithItsEntry) {
    EXPECT_EQ(editedTo(R"([
  // Walls
  {"name": "a", "x": 1}, // goes
  {"name": "b", "x": 2}, // moves

  {"x": 3, "y": 3}  // last
])",
                       R"([{"name": "b", "x": 5}, {"x": 3, "y": 4}, {"name": "n"}])"),
              R"([
  // Walls
  {"name": "b", "x": 5}, // moves

  {"x": 3, "y": 4},  // last
  {"name": "n"}
])");
}

TEST(JsonEdit, ItemsComeAndGoOnOneLine) {
    EXPECT_EQ(editedTo(R"({"a": 1, "b": 2})", R"({"b": 2})"), R"({"b": 2})");
    EXPECT_EQ(editedTo(R"({ "a": 1, "b": 2 })", R"({"a": 1})"), R"({ "a": 1 })");
    EXPECT_EQ(editedTo(R"({"b": 2})", R"({"a": 1, "b": 2, "c": 3})"),
              R"({"a": 1, "b": 2, "c": 3})");
    EXPECT_EQ(editedTo("[1, // one\n 2]", "[1]"), "[1 // one\n]");
    EXPECT_EQ(editedTo("[/* none */]", "[1]"), "[1/* none */]");
}

class RandomJson {
public:
    /// A text with comments and odd spacing wherever they may be.
    std::string text(int levels) {
        if (levels == 0 || below(4) == 0) {
            constexpr std::array leaves{"1", "2.5", "null", R"("a//b")", R"("]\",")", "true"};
            return leaves.at(below(leaves.size()));
        }
        const bool isObject = below(2) == 0;
        std::string made = (isObject ? "{" : "[") + filler();
        const std::size_t count = below(5);
        for (std::size_t i = 0, key = 0; i < count; ++i) {
            key += 1 + below(2);
            made += isObject ? "\"k" + std::to_string(key) + "\"" + filler() + ":" : "";
            made += filler() + text(levels - 1) + filler();
            made += i + 1 < count || below(3) == 0 ? "," + filler() : "";
        }
        return made + (isObject ? "}" : "]");
    }

private:
    std::size_t below(std::size_t count) { return random_() % count; }

    std::string filler() {
        constexpr std::array fillers{"", "", " ", "\n  ", " // c, ]\n", "/* \" */", "\r\n\t"};
        return fillers.at(below(fillers.size()));
    }

    // NOLINTNEXTLINE(cert-msc32-c, cert-msc51-cpp): each run is to have the same texts
    std::mt19937 random_{1};
};

TEST(JsonEdit, AnyTextComesToSayAnyValue) {
    RandomJson random;
    for (int run = 0; run < (isShortRun ? 300 : 5000); ++run) {
        const std::string text = random.text(3);
        const std::string wanted = random.text(3);
        const std::string edited = editedTo(text, wanted);
        const host::Result<host::Value> read = host::parseJson(edited);
        ASSERT_TRUE(read && *read == must(host::parseJson(wanted))) << text << "\nbecame\n"
                                                                    << edited;
    }
}

}  // namespace
}  // namespace graft::test
