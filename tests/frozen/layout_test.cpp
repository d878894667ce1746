// Compares the C headers with their frozen copy. The compiler judges, through static assertions.
#include "edited_headers.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"

#include <algorithm>
#include <span>
#include <sstream>

namespace graft::test {
namespace {

using Members = std::vector<Declarations::Member>;

struct Interface {
    fs::path (*frozen)();
    const char* header;
    const char* version;
};

constexpr Interface pluginAbi{frozenHeaders, "graft/abi/plugin.h", "GRAFT_ABI_VERSION"};
constexpr Interface hostApi{frozenHostHeaders, "graft/host.h", "GRAFT_HOST_API_VERSION"};

class Comparison {
public:
    explicit Comparison(const fs::path& include, const Interface& interface = pluginAbi)
        : include_(include),
          frozen_(interface.frozen(), interface.header),
          now_(include, interface.header) {
        code_ << "#include <" << interface.header << ">\n";
        // C allows a prototype to be repeated, with the same types alone.
        for (const auto& [name, prototype] : frozen_.functions) {
            require(now_.functions.contains(name) ? "1" : "0", name + " is gone");
            code_ << prototype << "\n";
        }
        // C allows a typedef to be repeated, with the same type alone.
        for (const std::string& repeated : frozen_.typedefs) {
            code_ << repeated << "\n";
        }
        for (const auto& [name, value] : frozen_.enumerators) {
            require(joined(name, " == ", value), name + " has another value");
        }
        for (const auto& [name, value] : frozen_.macros) {
            compareMacro(name, value);
        }
        for (const auto& [name, members] : frozen_.structs) {
            compareStruct(name, members);
        }
        const bool hasGrown = sizesOf(now_) != sizesOf(frozen_);
        require(hasGrown ? joined(interface.version, " > 1") : "1",
                joined("growth has to raise ", interface.version));
    }

    /// Nothing if all that was frozen still holds.
    std::string breaks() const {
        const Scratch scratch;
        writeText(scratch / "check.c", code_.str());
        Process compiler({GRAFT_C_COMPILER, "-std=c11", "-fsyntax-only", "-I", include_, "-I",
                          todaysHeaders(), scratch / "check.c"},
                         {"LC_ALL=C"});
        return compiler.finish() == 0 ? "" : "failed: " + compiler.errors();
    }

private:
    static std::vector<std::size_t> sizesOf(const Declarations& all) {
        std::vector<std::size_t> sizes{all.enumerators.size(), all.functions.size()};
        for (const auto& [name, members] : all.structs) {
            sizes.push_back(members.size());
        }
        return sizes;
    }

    void require(const std::string& condition, const std::string& otherwise) {
        code_ << "_Static_assert(" << condition << ", \"" << otherwise << "\");\n";
    }

    void compareMacro(const std::string& name, const std::string& value) {
        const auto found = now_.macros.find(name);
        if (found == now_.macros.end()) {
            require("0", name + " is gone");
        } else if (name.ends_with("_VERSION") || name.starts_with("GRAFT_MAX_")) {
            require(name + " >= " + value, name + " has fallen");
        } else {
            // The table of statuses gains rows at its end.
            const bool isKept = name.starts_with("GRAFT_STATUS_TABLE")
                                    ? found->second.starts_with(value)
                                    : found->second == value;
            require(isKept ? "1" : "0", name + " has another value");
        }
    }

    void compareStruct(const std::string& name, const Members& members) {
        const std::string old = "struct Frozen" + name;
        const auto offset = [](const std::string& type, const std::string& member) {
            return "offsetof(" + type + ", " + member + ")";
        };
        const auto typeOf = [](const std::string& type, const std::string& member) {
            return "__typeof__(((" + type + "*)0)->" + member + ")";
        };
        code_ << old << " {";
        for (const Declarations::Member& member : members) {
            code_ << member.text << ";";
        }
        code_ << "};\n";
        for (const auto& [member, text] : members) {
            require(offset(name, member) + " == " + offset(old, member),
                    joined(name, ".", member, " has moved"));
            require("__builtin_types_compatible_p(" + typeOf(name, member) + ", " +
                        typeOf(old, member) + ")",
                    joined(name, ".", member, " has another type"));
        }
        const bool canGrow = members.front().name == "structSize";
        require("sizeof(" + name + (canGrow ? ") >= sizeof(" : ") == sizeof(") + old + ")",
                name + " has another size");
        for (const auto& [member, text] : now_.structs[name]) {
            if (std::ranges::count(members, member, &Declarations::Member::name) == 0) {
                require(offset(name, member) + " >= sizeof(" + old + ")",
                        joined(name, ".", member, " lies where older plugins have padding"));
            }
        }
    }

    fs::path include_;
    Declarations frozen_;
    Declarations now_;
    std::ostringstream code_;
};

std::string breaksOf(const EditedHeaders& headers) {
    return Comparison(headers.folder()).breaks();
}

TEST(FrozenLayout, TodaysHeadersKeepEveryLayoutSignatureAndConstant) {
    EXPECT_EQ(Comparison(todaysHeaders()).breaks(), "");
}

TEST(FrozenLayout, TheCheckFailsOnReorderedMembers) {
    EXPECT_TRUE(contains(breaksOf(EditedHeaders().edit(
                             "world.h", R"((GraftText name;)(\s+)(GraftText layer;))", "$3$2$1")),
                         "GraftSpawn.layer has moved"));
    EXPECT_TRUE(contains(
        breaksOf(EditedHeaders().edit(
            "component.h", R"((GraftHook onEnable;)(\s+)(GraftHook onDisable;))", "$3$2$1")),
        "GraftComponentDesc.onEnable has moved"));
}

TEST(FrozenLayout, TheCheckFailsOnAChangedSignatureOrConstant) {
    for (const auto& [header, before, after, complaint] : std::vector<std::array<std::string, 4>>{
             {"clock.h", "double scale", "float scale", "setTimeScale has another type"},
             {"component.h", R"(GraftActor actor, void\* value)", "void* value", "GraftHook"},
             {"type.h", "uint32_t GraftKind", "int32_t GraftKind", "GraftKind"},
             {"world.h", "GRAFT_ACTOR_LIVE = 4", "GRAFT_ACTOR_LIVE = 8", "LIVE has another value"},
             {"status.h", "\"absent\"", "\"missing\"", "TABLE(ROW) has another value"},
             {"pools.h", "graft.pools", "graft.pool", "POOLS_EXTENSION has another value"},
             {"queries.h", "32U", "16U", "GRAFT_MAX_TERMS has fallen"}}) {
        EXPECT_TRUE(contains(breaksOf(EditedHeaders().edit(header, before, after)), complaint));
    }
}

TEST(FrozenLayout, TheCheckAllowsGrowthOnlyAtTheEndAndUnderANewVersion) {
    EXPECT_EQ(
        breaksOf(EditedHeaders().raiseVersion(2).append("world.h", "GraftSpawn", "uint64_t team")),
        "");
    EXPECT_TRUE(contains(breaksOf(EditedHeaders().append("world.h", "GraftSpawn", "uint64_t team")),
                         "growth has to raise GRAFT_ABI_VERSION"));
    EXPECT_TRUE(contains(
        breaksOf(EditedHeaders().raiseVersion(2).append("world.h", "GraftSpawn", "uint32_t team")),
        "GraftSpawn.team lies where older plugins have padding"));
    EXPECT_TRUE(contains(
        breaksOf(EditedHeaders().raiseVersion(2).append("batch.h", "GraftColumn", "void* more")),
        "GraftColumn has another size"));
}

TEST(FrozenLayout, TodaysHostApiKeepsEveryLayoutSignatureAndConstant) {
    EXPECT_EQ(Comparison(inSource("host/include"), hostApi).breaks(), "");
}

TEST(FrozenLayout, TheCheckAllowsTheHostApiOnlyToGrowAndUnderANewVersion) {
    const auto breaksWith = [](const char* before, const char* after, bool raisesVersion) {
        EditedHeaders headers(frozenHostHeaders(), "graft");
        headers.edit("host.h", before, after);
        if (raisesVersion) {
            headers.edit("host.h", "API_VERSION 1U", "API_VERSION 2U");
        }
        return Comparison(headers.folder(), hostApi).breaks();
    };
    for (const auto& [before, after, complaint] : std::vector<std::array<const char*, 3>>{
             {"double dt", "float dt", "conflicting types for"},
             {"graftWorldEmit", "graftWorldPost", "graftWorldEmit is gone"},
             {"GRAFT_HOST_JSON = 8", "GRAFT_HOST_JSON = 16", "JSON has another value"},
             {"uint64_t seed;", "uint64_t team; $&", "GraftWorldOptions.seed has moved"},
             {R"(\} GraftQuantity;)", "int more; $&", "GraftQuantity has another size"}}) {
        EXPECT_TRUE(contains(breaksWith(before, after, true), complaint));
    }
    for (const auto& [before, after] : std::vector<std::array<const char*, 2>>{
             {"uint64_t seed;", "$& uint64_t team;"},
             {R"(\} GraftQuantity;)", "$& GRAFT_HOST_API void graftHostNap(void);"}}) {
        EXPECT_EQ(breaksWith(before, after, true), "");
        EXPECT_TRUE(contains(breaksWith(before, after, false),
                             "growth has to raise GRAFT_HOST_API_VERSION"));
    }
}

TEST(FrozenLayout, ThePluginInCCallsEveryEntryOfEveryTable) {
    const fs::path folder = frozenHeaders().parent_path();
    const std::string source =
        readText(folder / "clerk.h") + readText(folder / "clerk.c") + readText(folder / "tour.c");
    int tables = 0;
    for (const auto& [name, members] : Declarations(frozenHeaders()).structs) {
        if (name.ends_with("Api")) {
            ++tables;
            std::string variable =
                name == "GraftWorldApi" ? "core" : name.substr(5, name.size() - 8);
            variable[0] = static_cast<char>(std::tolower(variable[0]));
            for (const Declarations::Member& entry : std::span(members).subspan(1)) {
                const std::string call = variable + "->" + entry.name + "(";
                EXPECT_NE(source.find(call), std::string::npos) << call;
            }
        }
    }
    EXPECT_EQ(tables, 15);
}

}  // namespace
}  // namespace graft::test
