#include "support/checks.hpp"
#include "support/process.hpp"

#include <iterator>
#include <sstream>

namespace graft::test {
namespace {

constexpr const char* includeDirectory = GRAFT_SOURCE_DIR "/sdk/include";

/// The compiler's complaints about a file; nothing if it compiles without a warning.
std::string complaints(Words command, const fs::path& file) {
    std::istringstream warnings(GRAFT_WARNINGS);
    command.insert(command.end(), std::istream_iterator<std::string>(warnings), {});
    command.insert(command.end(), {"-Werror", "-fsyntax-only", "-I", includeDirectory, file});
    Process compiler(command, {"LC_ALL=C"});
    return compiler.finish() == 0 ? "" : "failed: " + compiler.errors();
}

/// The same for a plugin with one component, `Thing`.
std::string complaintsAbout(const std::string& members, const std::string& listed,
                            const std::string& before = "",
                            const std::string& declaration = "component<Thing>()") {
    const Scratch scratch;
    writeText(scratch / "plugin.cpp",
              "#include <graft/graft.hpp>\n" + before + "\nstruct Thing {" + members + "};\n" +
                  "GRAFT_TYPE(Thing, \"a.Thing\"" + (listed.empty() ? "" : ", ") + listed + ");\n" +
                  R"(GRAFT_PLUGIN(plugin, "a", "1.0") { plugin.)" + declaration + "; }\n");
    return complaints({GRAFT_CXX_COMPILER, "-std=c++20"}, scratch / "plugin.cpp");
}

TEST(Compiling, EachAbiHeaderIsC11OnItsOwn) {
    const Scratch scratch;
    int headers = 0;
    for (const fs::directory_entry& header :
         fs::directory_iterator(fs::path(includeDirectory) / "graft/abi")) {
        writeText(scratch / "one.c",
                  "#include <graft/abi/" + header.path().filename().string() + ">\n");
        EXPECT_EQ(
            complaints({GRAFT_C_COMPILER, "-std=c11", "-Wstrict-prototypes"}, scratch / "one.c"),
            "");
        ++headers;
    }
    EXPECT_GT(headers, 5);
}

TEST(Compiling, AHookMayNameItsOwnTypeOrOneThatIsListedLater) {
    EXPECT_EQ(complaintsAbout(R"(
        int n = 0;
        void onMessage(graft::Actor self, const graft::Message& message) {
            if (message.as<Thing>() != nullptr && self.has<Thing>()) self.set(*self.get<Thing>());
            self.send(*this);
            self.world().spawn("a", *this).remove<Thing>();
        })",
                              "n"),
              "");
}

TEST(Compiling, ATypeMayHaveManyMembers) {
    std::string members = "m0";
    for (int i = 1; i < 200; ++i) {
        members += ", m" + std::to_string(i);
    }
    EXPECT_EQ(complaintsAbout("int " + members + ";", members), "");
}

TEST(Compiling, FailsIfAMemberIsLeftOut) {
    EXPECT_TRUE(contains(complaintsAbout("int a; int b;", "a"), "decomposes into 2 elements"));
    EXPECT_TRUE(contains(complaintsAbout("int a; int b;", "a, a"), "graftListed_a"));
    EXPECT_TRUE(contains(complaintsAbout("int a;", ""), "must list every member of Thing"));
}

TEST(Compiling, FailsAndNamesAHookWithAWrongSignature) {
    for (const auto& [hook, member] :
         {std::pair("onEnable", "void onEnable() {}"),
          {"start", "int start(graft::Actor) { return 0; }"},
          {"awake", "private: void awake(graft::Actor) {}"},
          {"onRemove", "void onRemove(graft::Actor) {}"},
          {"onMessage", "void onMessage(graft::Actor, int) {} void onMessage(int) {}"},
          {"onCollision", "void onCollision(graft::Actor, graft::Actor) {}"},
          {"onClone", "void onClone(graft::Actor) {}"},
          {"fixedUpdate", "void fixedUpdate(graft::Actor) {}"},
          {"update", "void update(graft::Actor, float) {}"},
          {"update", "void update(graft::Actor, const graft::Tick&, Thing) {}"}}) {
        EXPECT_TRUE(contains(complaintsAbout(member, ""),
                             std::string("graft: the hook ") + hook + " must be"));
    }
}

TEST(Compiling, FailsAndPointsToTransientForAnUnsafeField) {
    for (const auto& [member, before] :
         {std::pair("int* x;", ""),
          {"std::string_view x;", ""},
          {"std::function<void()> x;", "#include <functional>"},
          {"std::vector<const char*> x;", "#include <vector>"},
          {"std::pmr::string x;", "#include <memory_resource>\n#include <string>"},
          {"Unlisted x;", "struct Unlisted { int n; };"}}) {
        EXPECT_TRUE(
            contains(complaintsAbout(member, "x", before), "or callback in graft::Transient<T>"));
    }
    EXPECT_TRUE(contains(complaintsAbout("int x; virtual void f() {}", "x"),
                         "a type with virtual functions"));
}

TEST(Compiling, FailsAndNamesTheCureForOtherMistakes) {
    EXPECT_TRUE(
        contains(complaintsAbout("graft::Actor x;", "x"), "a field keeps a graft::ActorRef"));
    EXPECT_TRUE(contains(complaintsAbout("enum { a } x;", "x"), "list this enum with GRAFT_ENUM"));
    EXPECT_TRUE(contains(complaintsAbout("void start(graft::Actor self) { self.get<int>(); }", ""),
                         "list this type with GRAFT_TYPE"));
}

TEST(Compiling, FailsForAMigrationFunctionOrACodecThatCouldNotWork) {
    EXPECT_TRUE(contains(complaintsAbout("void migrate(const graft::Stored&) {}", ""),
                         "give it a static constexpr unsigned typeVersion"));
    EXPECT_TRUE(contains(
        complaintsAbout("static constexpr unsigned typeVersion = 2; void migrate(int) {}", ""),
        "migrate must be public, and void migrate("));
    EXPECT_TRUE(contains(complaintsAbout("static constexpr unsigned typeVersion = 2; private: void "
                                         "migrate(const graft::Stored&) {}",
                                         ""),
                         "migrate must be public"));
    EXPECT_TRUE(contains(
        complaintsAbout("Odd x;", "x", R"(class Odd {}; template <> struct graft::Codec<Odd> {
        static int encode(const Odd&) { return 0; } static int decode(int) { return 0; } };)"),
        "Codec<T>::decode must take what encode gives"));
}

TEST(Compiling, FailsForAParallelComponentWithAnEventHookOrASwarmWithAComponentsUpdate) {
    EXPECT_TRUE(contains(
        complaintsAbout("void start(graft::Actor) {}", "", "", "component<Thing>().parallel()"),
        "graft: a parallel component may have no hooks but update"));
    EXPECT_TRUE(contains(complaintsAbout("void update(graft::Actor, const graft::Tick&) {}", "", "",
                                         "swarm<Thing>()"),
                         "graft: a swarm's hook update must be"));
}

}  // namespace
}  // namespace graft::test
