// What the host's two libraries show to a linker.
#include "support/checks.hpp"
#include "support/process.hpp"

#include <regex>
#include <set>
#include <sstream>

namespace graft::test {
namespace {

/// The first group of each line that has a match.
std::set<std::string> foundIn(const std::string& text, const char* pattern) {
    const std::regex expression(pattern);
    std::set<std::string> found;
    std::istringstream lines(text);
    std::smatch match;
    for (std::string line; std::getline(lines, line);) {
        if (std::regex_search(line, match, expression)) {
            found.insert(match[1]);
        }
    }
    return found;
}

/// The first lines that `nm` has for the archives, and that match.
std::string staticSymbolsLike(const char* pattern) {
    return mustRun(
        {"sh", "-c",
         R"(nm --extern-only "$0"/libgraft_host.a "$0"/tools/libgraft_tools.a | grep -E "$1" | head -5)",
         inBuild("host"), pattern});
}

TEST(HostSymbols, TheSharedHostExportsItsHeadersFunctionsAndNothingElse) {
    std::set<std::string> declared = foundIn(readText(inSource("host/include/graft/host.h")),
                                             R"(^GRAFT_HOST_API .*?(graft\w+)\()");
    EXPECT_GT(declared.size(), 60U);
    declared.insert("GRAFT_HOST_1");
    EXPECT_EQ(foundIn(mustRun({"nm", "--dynamic", "--defined-only", GRAFT_HOST_SHARED}),
                      R"(^\w+ \w ([^@]+))"),
              declared);
}

TEST(HostSymbols, TheSharedHostNeedsOnlyTheLanguagesRuntimeAndLibdw) {
    const std::string section = mustRun({"readelf", "--dynamic", GRAFT_HOST_SHARED});
    EXPECT_TRUE(contains(section, "[libgraft_host.so.1]"));
    std::set<std::string> needed = foundIn(section, R"(\(NEEDED\).*\[(.*)\.so)");
    for (const char* runtime :
         {"ld-linux-x86-64", "ld-linux-aarch64", "libc", "libgcc_s", "libm", "libstdc++"}) {
        needed.erase(runtime);
    }
    EXPECT_EQ(needed, std::set<std::string>{"libdw"});
}

// Each would be bound to the engine's copy of that library, whatever its version.
TEST(HostSymbols, TheStaticLibrariesShareNoNameWithAnEnginesSpdlogFmtBoostOrJson) {
    EXPECT_NE(staticSymbolsLike("N12graft_spdlog"), "");
    EXPECT_NE(staticSymbolsLike("N11graft_boost"), "");
    EXPECT_EQ(staticSymbolsLike("NK?(5boost|3fmt|8nlohmann|6spdlog)| boost"), "");
}

// One would keep an engine's extension in memory, unless that has a version script.
TEST(HostSymbols, TheStaticLibrariesHaveNoUniqueSymbol) {
    EXPECT_NE(staticSymbolsLike(" T graftEnterPlugin"), "");
    EXPECT_EQ(staticSymbolsLike(" u "), "");
}

TEST(HostSymbols, AnEngineKeepsItsOwnSpdlogBesideTheHosts) {
    Process engine({inBuild("tests/fixtures/logging_engine")});
    EXPECT_EQ(engine.finish(), 0);
    EXPECT_EQ(engine.output(), "engine: through its own\n");
    EXPECT_TRUE(contains(engine.errors(), "info    [game] through the host\n"));
}

}  // namespace
}  // namespace graft::test
