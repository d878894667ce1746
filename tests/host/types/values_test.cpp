#include "every_kind.hpp"
#include "support/stage.hpp"

#include <graft/host/json.hpp>

namespace graft::test {
namespace {

class Values : public Stage {
protected:
    Values() {
        load({"kinds_v1"});
        thing_ = spawn("k.Thing", "thing");
    }

    std::string read(std::string_view path) const { return get(thing_, "k.Everything", path); }

    /// What the field holds afterwards; or the error, once it is checked that nothing changed.
    std::string write(std::string_view path, std::string_view json) {
        const std::uint64_t hash = world().hash();
        const host::Status status =
            world().set(thing_, "k.Everything", path, must(host::parseJson(json)));
        EXPECT_TRUE(status || world().hash() == hash);
        return status ? read(path) : status.error().message;
    }

private:
    GraftActor thing_ = 0;
};

TEST_F(Values, OfEveryKindReadBackAsTheyWereWritten) {
    EXPECT_EQ(write("", everyKind), everyKind);
}

TEST_F(Values, CanBeReachedByPath) {
    write("", everyKind);
    EXPECT_EQ(read("belt[1].name"), R"("torch")");
    EXPECT_EQ(read("grid.1.0"), "3");
    EXPECT_EQ(write("prices.b.count", "50"), "50");
    EXPECT_EQ(read("prices.a.count"), "8");
    EXPECT_EQ(read("bag[1]"),
              "unknown_field: k.Everything has nothing at \"1\" in the path bag[1]");
    EXPECT_EQ(read("color"),
              "unknown_field: k.Everything has no field \"color\" (did you mean colour?)");
}

TEST_F(Values, MayBeSpeltInAnyWayThatIsUnambiguous) {
    EXPECT_EQ(write("small", "8e1"), "80");
    EXPECT_EQ(write("real", "3"), "3.0");
    EXPECT_EQ(write("real", R"("-Infinity")"), R"("-Infinity")");
    EXPECT_EQ(write("real", R"("NaN")"), R"("NaN")");
    EXPECT_EQ(write("traits", R"("loud")"), R"(["loud"])");
    EXPECT_EQ(write("friend1", R"("thing")"), R"("#0:1")");
    EXPECT_EQ(write("friend1", "null"), "null");
    EXPECT_EQ(write("palettes", R"({"7": ["red"]})"), R"([[7,["red"]]])");
    EXPECT_EQ(write("choice", R"({"none": {}})"), R"({"none":{}})");
}

TEST_F(Values, ThatNoEnumMemberNamesAreKeptAsDigits) {
    EXPECT_EQ(write("colour", R"("9")"), R"("9")");
    EXPECT_EQ(write("traits", R"(["fast", "64"])"), R"(["64","fast"])");
}

TEST_F(Values, ThatDoNotFitAreRefusedWithTheirPathAndChangeNothing) {
    EXPECT_EQ(write("small", "1.5"), "k.Everything.small: 1.5 does not fit in int32");
    EXPECT_EQ(write("small", "2147483648"), "k.Everything.small: 2147483648 does not fit in int32");
    EXPECT_EQ(write("big", "-1"), "k.Everything.big: -1 does not fit in uint64");
    EXPECT_EQ(write("real", "1e39"), "k.Everything.real: 1e+39 does not fit in float");
    EXPECT_EQ(write("flag", "1"), "k.Everything.flag: expected true or false, found 1");
    EXPECT_EQ(write("colour", R"("pink")"),
              "k.Everything.colour: expected one of red, green, blue, found \"pink\"");
    EXPECT_EQ(write("grid", "[[1, 2]]"),
              "k.Everything.grid: expected a list of 2, found a list of 1");
    EXPECT_EQ(write("friend1", R"("nobody")"),
              "k.Everything.friend1: no actor is named \"nobody\"");
    EXPECT_EQ(write("bag", R"([{"count": 2}, {"name": 3}])"),
              "k.Everything.bag[1].name: expected a string, found 3");
    EXPECT_EQ(write("held", R"({"name": "x", "cont": 2})"),
              "k.Everything.held: there is no field \"cont\" (did you mean count?)");
    EXPECT_EQ(write("palettes", "[[1, []], [1.0, []]]"),
              "k.Everything.palettes: the key 1 equals another");
    EXPECT_EQ(write("choice", R"({"float": 1})"),
              "k.Everything.choice: expected an alternative of variant<none,int32,k.Item>, found "
              "\"float\"");
}

TEST(JsonWriter, SpacesEachContainerByItselfAndSpellsValuesAsToJsonDoes) {
    std::string text = "x = ";
    host::JsonWriter outer(text, host::JsonWriter::object, {"\n ", "\n ", " ", "\n"});
    outer.add("a\"b", host::Value::List{0.1F, "\xff\t", host::Value::Handle{}});
    host::JsonWriter inner(outer.next("c"), host::JsonWriter::list, {.afterComma = " "});
    inner.add(-1);
    inner.next() += "2.50";
    inner.close();
    outer.close();
    EXPECT_EQ(text, "x = {\n \"a\\\"b\": [0.1,\"\uFFFD\\t\",null],\n \"c\": [-1, 2.50]\n}");
}

}  // namespace
}  // namespace graft::test
