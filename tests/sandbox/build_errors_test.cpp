// What the sandbox makes of the output of real compilers and linkers.
#include "support/pilot.hpp"

namespace graft::test {
namespace {

class BuildErrors : public testing::Test {
protected:
    /// Builds with a script, and gives a line "file:line: message" for each error.
    std::string errorsOf(const std::string& script) {
        writeText(project / "build.sh",
                  "cd '" + utf8Of(project.path()) + "'; export LC_ALL=C\n" + script);
        game_.value("build");
        EXPECT_TRUE(
            game_.comesToSay("builds", R"("failed","builds":)" + std::to_string(++builds_)));
        const host::Value reply = game_.value("builds");
        std::string lines;
        for (const host::Value& error : *partOf(reply, {"errors"}).as<host::Value::List>()) {
            const fs::path file = *partOf(error, {"file"}).as<std::string>();
            lines += utf8Of(file.filename()) + ":" + host::toJson(partOf(error, {"line"})) + ": " +
                     *partOf(error, {"message"}).as<std::string>() + "\n";
        }
        return lines;
    }

    Scratch project;

private:
    Scratch empty_;
    Pilot game_{{empty_.path(), "--source", empty_.path(), "--build",
                 "sh '" + utf8Of(project / "build.sh") + "'"}};
    int builds_ = 0;
};

TEST_F(BuildErrors, OfLinkersHaveTheirCauseAndPlace) {
    writeText(project / "a.c",
              "int twice(void) { return 1; }\nint gone(void);\n"
              "int use(void) { return gone(); }\n");
    writeText(project / "b.c", "\nint twice(void) { return 2; }\n");
    const std::string link = GRAFT_C_COMPILER " -shared -Wl,-z,defs a.o -fuse-ld=";
    const std::string ld =
        errorsOf(GRAFT_C_COMPILER " -gdwarf-4 -fPIC -c a.c b.c\n" + link + "bfd b.o");
    EXPECT_TRUE(ld.starts_with("b.c:2: multiple definition of `twice'; ")) << ld;
    EXPECT_TRUE(contains(ld, "\na.c:3: undefined reference to `gone'\n"));
    EXPECT_TRUE(contains(errorsOf(link + "bfd -lnothing"), ":0: ld.bfd: cannot find -lnothing"));
    EXPECT_TRUE(contains(errorsOf(link + "lld"), "a.c:3: ld.lld: undefined symbol: gone\n"));
    const std::string lld = errorsOf(link + "lld b.o");
    EXPECT_TRUE(contains(lld, "a.c:1: ld.lld: duplicate symbol: twice; defined at "));
    EXPECT_TRUE(contains(lld, "b.c:2\n"));
}

TEST_F(BuildErrors, InTheSdksHeadersHaveTheUsersLine) {
    writeText(project / "game.cpp", R"(#include <graft/graft.hpp>
struct A { int* p = nullptr; };
GRAFT_TYPE(A, "game.A", p);
struct B { int n = 0; void update(int) {} };
GRAFT_TYPE(B, "game.B", n);
GRAFT_PLUGIN(plugin, "game", "1.0.0") {
    plugin.component<A>();
    plugin.component<B>();
    plugin.type<int>();
})");
    const std::string errors =
        errorsOf(GRAFT_CXX_COMPILER " -std=c++20 -fsyntax-only game.cpp -isystem '" +
                 utf8Of(inSource("sdk/include")) + "'");
    const auto placeOf = [&](std::string_view words) {
        const std::string before = "\n" + errors.substr(0, errors.find(words));
        return before.substr(before.rfind('\n') + 1, std::string_view("game.cpp:1").size());
    };
    EXPECT_EQ(placeOf("graft: a field of this type cannot"), "game.cpp:3") << errors;
    EXPECT_EQ(placeOf("graft: the hook update must be"), "game.cpp:5") << errors;
    EXPECT_EQ(placeOf("graft: list this type with"), "game.cpp:9") << errors;
    EXPECT_TRUE(contains(errors, ".hpp:"));
}

TEST_F(BuildErrors, OfRustHaveTheirCauseAndPlace) {
    if (GRAFT_HAS_RUST == 0) {
        GTEST_SKIP() << "there is no rustc";
    }
    writeText(project / "lib.rs", "pub fn f() {\n    let _: i32 = \"a.c:1: error: no\";\n}\n");
    EXPECT_EQ(errorsOf("rustc --crate-type=lib lib.rs"), "lib.rs:2: [E0308]: mismatched types\n");
}

TEST_F(BuildErrors, OfMicrosoftsToolsAreUnderstood) {
    writeText(project / "printed",
              R"(C:\graft\include\graft\plugin.hpp(9,5): error C2338: static_assert failed: 'no'
C:\graft\include\graft\plugin.hpp(43): note: see reference to function template instantiation
game.cpp(8): note: see reference to function template instantiation
game.obj : error LNK2019: unresolved external symbol gone referenced in function use
game.dll : fatal error LNK1120: 1 unresolved externals
)");
    EXPECT_EQ(errorsOf("cat printed; false"),
              "game.cpp:8: C2338: static_assert failed: 'no' (in plugin.hpp:9)\n"
              ":0: game.obj: LNK2019: unresolved external symbol gone referenced in function use\n"
              ":0: game.dll: LNK1120: 1 unresolved externals\n");
}

TEST_F(BuildErrors, OfAnUnknownToolAreItsLastLineAndNotThatOfTheBuildTool) {
    writeText(project / "build.ninja",
              "rule bake\n command = echo no such texture; false\nbuild atlas: bake\n");
    EXPECT_EQ(errorsOf("ninja"), ":0: no such texture\n");
}

}  // namespace
}  // namespace graft::test
