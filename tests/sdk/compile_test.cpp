#include "support/checks.hpp"
#include "support/process.hpp"

#include <algorithm>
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

/// The same for a plugin with one component, `Thing`, whose GRAFT_TYPE is at line 100.
std::string complaintsAbout(const std::string& members, const std::string& listed,
                            const std::string& before = "",
                            const std::string& declaration = "component<Thing>()",
                            const std::string& base = "") {
    const Scratch scratch;
    writeText(scratch / "plugin.cpp",
              "#include <graft/graft.hpp>\n" + before + "\nstruct Thing " + base + "{" + members +
                  "};\n#line 100\n" + "GRAFT_TYPE(Thing, \"a.Thing\"" +
                  (listed.empty() ? "" : ", ") + listed + ");\n" +
                  R"(GRAFT_PLUGIN(plugin, "a", "1.0") { plugin.)" + declaration + "; }\n");
    return complaints({GRAFT_CXX_COMPILER, "-std=c++20"}, scratch / "plugin.cpp");
}

/// Whether it is one error of a few lines, at the GRAFT_TYPE, that names the type and all `parts`.
testing::AssertionResult isOneShortError(const std::string& text, const Words& parts) {
    std::istringstream stream(text);
    std::vector<std::string> errors;
    std::size_t lines = 0;
    bool isInChain = false;
    for (std::string line; std::getline(stream, line);) {
        // A current g++ quotes the source at each step of an instantiation. Those lines do not
        // count.
        const bool isQuote = line.starts_with(' ') && line.find(" | ") != std::string::npos;
        isInChain = isQuote ? isInChain : line.find(":   required from ") != std::string::npos;
        lines += isQuote && isInChain ? 0U : 1U;
        errors.insert(errors.end(), line.find(" error: ") != std::string::npos ? 1 : 0, line);
    }
    return testing::AssertionResult(
               lines <= 32 && errors.size() == 1 && contains(errors[0], "plugin.cpp:100:") &&
               contains(text, "Thing") &&
               std::ranges::all_of(parts,
                                   [&](const std::string& part) { return !!contains(text, part); }))
           << text;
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

TEST(Compiling, AListMayComeFromAMacro) {
    EXPECT_EQ(complaintsAbout("int a; int b;", "BOTH", "#define BOTH a, b"), "");
}

TEST(Compiling, AnAggregateListsUpTo63MembersByItself) {
    std::string members = "int m0";
    for (int i = 1; i < 63; ++i) {
        members += ", m" + std::to_string(i);
    }
    EXPECT_EQ(complaintsAbout(members + ";", ""), "");
    EXPECT_TRUE(isOneShortError(complaintsAbout(members + ", last;", ""), {"at most 63 members"}));
}

TEST(Compiling, FailsIfAMemberIsLeftOut) {
    const std::string cure = "must list every member";
    EXPECT_TRUE(
        isOneShortError(complaintsAbout("int a; int forgotten;", "a"), {"forgotten", cure}));
    for (const char* listed : {"level", "rank", "level, rank"}) {
        EXPECT_TRUE(isOneShortError(
            complaintsAbout("int rank;", listed, "struct Base { int level; bool on; };",
                            "component<Thing>()", ": Base"),
            {cure}));
    }
    const std::string tooFew = complaintsAbout("Thing() {} int a; int b;", "a");
    EXPECT_TRUE(contains(tooFew, "decomposes into 2 elements") ||
                contains(tooFew, "binds to 2 elements"))
        << tooFew;
    EXPECT_TRUE(contains(complaintsAbout("int a; int b;", "a, a"), "graftListed_a"));
}

TEST(Compiling, GivesOneShortErrorForAStructThatCannotBeListedSo) {
    EXPECT_TRUE(isOneShortError(complaintsAbout("int a; private: int hidden;", "a, hidden"),
                                {"hidden", "write GRAFT_FRIEND;"}));
    EXPECT_TRUE(isOneShortError(complaintsAbout("int health;", "helth"), {"helth", "misspelt"}));
    EXPECT_TRUE(
        isOneShortError(complaintsAbout("Thing() {} int a;", ""), {"name all data members"}));
    EXPECT_TRUE(isOneShortError(complaintsAbout("int a; bool b : 1;", ""), {"a bit-field"}));
    EXPECT_TRUE(
        isOneShortError(complaintsAbout("Thing(int) {} int a;", "a"), {"a default constructor"}));
    EXPECT_TRUE(
        isOneShortError(complaintsAbout("const int limit = 1;", ""), {"limit", "cannot be const"}));
    EXPECT_TRUE(
        isOneShortError(complaintsAbout("Thing() {} Thing(const Thing&) = delete; int a;", "a"),
                        {"must be copyable"}));
}

TEST(Compiling, WarnsOfAFunctionThatIsNearlyAHook) {
    for (const auto& [name, hook] : {std::pair("LateUpdate", "lateUpdate"),
                                     {"OnEnable", "onEnable"},
                                     {"on_destroy", "onDestroy"}}) {
        EXPECT_TRUE(isOneShortError(complaintsAbout("void " + std::string(name) + "() {}", ""),
                                    {name, hook, "is nearly a hook", "deprecated-declarations"}));
    }
    EXPECT_EQ(
        complaintsAbout("int Start = 0; void Awake() {} void awake(graft::Actor) { Awake(); }", ""),
        "");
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
        EXPECT_TRUE(isOneShortError(complaintsAbout(member, ""),
                                    {std::string("graft: the hook ") + hook + " must be"}));
    }
}

TEST(Compiling, FailsAndPointsToTransientForAnUnsafeField) {
    for (const auto& [member, before] :
         {std::pair("int* target;", ""),
          {"std::string_view target;", ""},
          {"std::function<void()> target;", "#include <functional>"},
          {"std::shared_ptr<int> target;", "#include <memory>"},
          {"std::vector<const char*> target;", "#include <vector>"},
          {"std::pmr::string target;", "#include <memory_resource>\n#include <string>"},
          {"Unlisted target;", "struct Unlisted { int n; };"}}) {
        EXPECT_TRUE(isOneShortError(complaintsAbout(std::string("int a; ") + member, "", before),
                                    {"target", "or callback in graft::Transient<T>"}));
    }
}

TEST(Compiling, FailsAndNamesTheCureForOtherMistakes) {
    EXPECT_TRUE(isOneShortError(complaintsAbout("graft::Actor foe;", "foe"),
                                {"foe", "a field keeps a graft::ActorRef"}));
    EXPECT_TRUE(isOneShortError(complaintsAbout("enum { a } mood;", ""),
                                {"mood", "list this enum with GRAFT_ENUM"}));
    EXPECT_TRUE(
        isOneShortError(complaintsAbout("std::unique_ptr<Base> skill;", "",
                                        "#include <memory>\nstruct Base { virtual ~Base(); };"),
                        {"skill", "list the class that this field points to"}));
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
