// The plan of a reload from the plugins in one directory to those in another.
#include "support/shapes.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

class CheckedFolders : public Stage {
protected:
    CheckedFolders() {
        fs::create_directories(before());
        fs::create_directories(after());
    }

    fs::path before() const { return directory() / "before"; }
    fs::path after() const { return directory() / "after"; }
    host::Report plan() { return runtime().check(before(), after()); }

    std::string risksOf(Shape from, Shape to) {
        from.field = "x";
        to.field = "x";
        installShape(dataOf({std::move(from)}), before());
        installShape(dataOf({std::move(to)}), after());
        return host::toJson(toValue(plan()));
    }
};

TEST_F(CheckedFolders, NeedAPluginAndEachNameOnce) {
    install("not_a_plugin", before());
    EXPECT_EQ(outcome(plan()), "not_a_plugin: there are no plugins in " + utf8Of(before()));

    install("dial_v1", before());
    fs::copy_file(fixture("dial_v2"), before() / "other" GRAFT_SUFFIX);
    EXPECT_EQ(outcome(plan()), "duplicate: two plugins in " + utf8Of(before()) + " are named dial");
    EXPECT_EQ(plugins(), Trace{});
}

TEST_F(CheckedFolders, TellOfAPluginThatGoesWithItsArchetypes) {
    install("level_v1", before());
    install("dial_v1", after());
    const std::string report = host::toJson(toValue(plan()));
    EXPECT_TRUE(contains(report, R"("name":"level","action":"unloaded")"));
    EXPECT_TRUE(contains(report, R"("name":"dial","action":"loaded")"));
    EXPECT_EQ(plugins(), Trace{});
}

TEST_F(CheckedFolders, TellOfAnArchetypeThatIsRemoved) {
    install("evolving_v1", before());
    install("evolving_v6", after());
    EXPECT_TRUE(contains(host::toJson(toValue(plan())), R"("removed":true)"));
}

TEST_F(CheckedFolders, WarnOfAnOptionalThatLosesALevel) {
    const Shape once{.kind = "optional", .parts = {{.kind = "int32"}}};
    EXPECT_TRUE(
        contains(risksOf({.kind = "optional", .parts = {once}}, once), " may not convert to "));
}

TEST_F(CheckedFolders, WarnOfKeysThatMayBecomeEqual) {
    const Shape number{.kind = "int32"};
    const auto mapBy = [&](std::vector<Shape> fields) {
        const Shape key{.kind = "struct", .name = "s.Key", .parts = std::move(fields)};
        return Shape{.kind = "map", .parts = {key, number}};
    };
    const Shape row{.kind = "int32", .field = "row"};
    const Shape column{.kind = "int32", .field = "column"};
    const Shape wideRow{.kind = "int64", .field = "row"};
    EXPECT_TRUE(contains(risksOf(mapBy({row, column}), mapBy({wideRow, column})),
                         "two keys may become equal"));
}

}  // namespace
}  // namespace graft::test
