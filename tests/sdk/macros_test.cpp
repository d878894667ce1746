// The public headers, after libraries whose macros have ordinary words for names.
#include "support/checks.hpp"
#include "support/process.hpp"

namespace graft::test {
namespace {

const Words includeFolders{"sdk/include", "plugins/include", "host/include", "host/tools/include",
                           "host/tools/panels/include"};

constexpr const char* qtAndUnreal = R"(
#define emit
#define slots
#define signals public
#define forever for (;;)
#define foreach(variable, container) for (variable : container)
#define check(condition) { if (!(condition)) __builtin_trap(); }
#define verify(condition) { if (!(condition)) __builtin_trap(); }
)";
const Words ofQtAndUnreal{"emit", "slots", "signals", "forever", "foreach", "check", "verify"};

/// As they are written in an #include.
Words publicHeaders(std::string_view extension) {
    Words headers;
    for (const std::string& folder : includeFolders) {
        for (const fs::path& file : fs::recursive_directory_iterator(inSource(folder))) {
            if (file.extension() == extension && file.parent_path().filename() != "detail" &&
                !file.stem().string().ends_with("_macros")) {
                headers.push_back(fs::relative(file, inSource(folder)).generic_string());
            }
        }
    }
    return headers;
}

/// Those that need a further library are included only if the compiler has it.
std::string includesOf(const Words& headers) {
    std::string text;
    for (const std::string& header : headers) {
        const std::string needed = header.starts_with("graft/panels") ? "imgui.h"
                                   : header.ends_with("tracy.hpp")    ? "tracy/TracyC.h"
                                   : header.ends_with("glm.hpp")      ? "glm/glm.hpp"
                                                                      : header;
        text.append("#if __has_include(<").append(needed).append(">)\n");
        text.append("#include <").append(header).append(">\n#endif\n");
    }
    return text;
}

/// The compiler's complaints about `code`, which comes after the macros and after all headers.
std::string complaintsAfter(const Words& compiler, const std::string& definitions, Words macros,
                            std::string_view extension, const std::string& code) {
    std::string text = definitions + qtAndUnreal + includesOf(publicHeaders(extension)) + code;
    macros.insert(macros.end(), ofQtAndUnreal.begin(), ofQtAndUnreal.end());
    for (const std::string& macro : macros) {
        text.append("\n#ifndef ").append(macro).append("\n#error lost ").append(macro);
        text.append("\n#endif\n");
    }
    const Scratch scratch;
    writeText(scratch / "source", text);
    Words command = compiler;
    for (const std::string& folder : includeFolders) {
        command.insert(command.end(), {"-I", inSource(folder)});
    }
    command.insert(command.end(), {"-idirafter", "/usr/include/imgui", "-Wall", "-Wextra",
                                   "-Werror", "-fsyntax-only", scratch / "source"});
    Process process(command);
    return process.finish() == 0 ? "" : "failed: " + process.errors();
}

/// The SDK's own macros expand outside the headers, and the calls are those that the docs show.
constexpr const char* gameInCpp = R"(
struct Bell { int rings = 0; };
GRAFT_TYPE(Bell, "a.Bell");
struct Tower { float height = 1; void start(graft::Actor self); };
GRAFT_TYPE(Tower, "a.Tower", height);
GRAFT_PLUGIN(plugin, "a", "1.0") {
    plugin.message<Bell>();
    plugin.archetype<Tower>("a.Church");
}
#include <graft/hide_macros.h>
void Tower::start(graft::Actor self) { self.world().emit(Bell{}); (void)self.slots(); }
graft::host::Status step(graft::host::World& world) { return world.step(0.1); }
#include <graft/restore_macros.h>
auto plan(graft::host::Runtime& runtime) { return (runtime.check)("old", "new"); }
)";

constexpr const char* gameInC = R"(
#include <graft/hide_macros.h>
GraftStatus ring(const GraftMessagesApi* api, GraftWorld* world) { return api->emit(world, 0); }
#include <graft/restore_macros.h>
)";

void expectBothCompile(const std::string& c, const std::string& cpp, const std::string& definitions,
                       const Words& macros) {
    EXPECT_EQ(complaintsAfter({cpp, "-std=c++20", "-xc++"}, definitions, macros, ".hpp", gameInCpp),
              "");
    EXPECT_EQ(complaintsAfter({cpp, "-std=c++20", "-xc++"}, definitions, macros, ".h", gameInC),
              "");
    EXPECT_EQ(complaintsAfter({c, "-std=c11", "-xc"}, definitions, macros, ".h", gameInC), "");
}

TEST(ForeignMacros, OfX11QtAndUnrealHarmNoHeaderAndStayDefined) {
    const std::string x11 = R"(
#if __has_include(<X11/X.h>) && __has_include(<X11/Xutil.h>)
#include <X11/Xutil.h>
#else
#define Status int
#define Bool int
#define None 0L
#define Always 2
#endif
)";
    expectBothCompile(GRAFT_C_COMPILER, GRAFT_CXX_COMPILER, x11,
                      {"Status", "None", "Bool", "Always"});
}

TEST(ForeignMacros, OfWindowsHarmNoHeaderAndStayDefined) {
    const std::string tools = "/usr/bin/x86_64-w64-mingw32-";
    if (!fs::exists(tools + "g++-posix")) {
        GTEST_SKIP() << "MinGW-w64 is not installed";
    }
    // MinGW's C++ library keeps windows.h from defining these two, but Microsoft's does not.
    const std::string windows = R"(
#include <windows.h>
#ifndef min
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#endif
)";
    expectBothCompile(tools + "gcc-posix", tools + "g++-posix", windows,
                      {"min", "max", "near", "far", "ERROR", "interface"});
}

// In the tests above, another header may have come first and hidden the macros.
TEST(ForeignMacros, AreHiddenByEachHeaderItself) {
    const Words headers = publicHeaders(".hpp");
    EXPECT_GT(headers.size(), 80U);
    for (const std::string& folder : includeFolders) {
        for (const std::string& header : headers) {
            if (const fs::path file = inSource(folder) / header; fs::exists(file)) {
                const std::string text = readText(file);
                EXPECT_EQ(text.find("#include"), text.find("#include <graft/hide_macros.h>\n"))
                    << header;
                EXPECT_TRUE(text.ends_with("\n#include <graft/restore_macros.h>\n")) << header;
            }
        }
    }
}

}  // namespace
}  // namespace graft::test
