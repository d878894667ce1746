// The engines in C and in Python, against the installed package and outside the checkout.
#include "support/checks.hpp"
#include "support/pilot.hpp"
#include "support/process.hpp"

namespace graft::test {
namespace {

class CHostSamples : public testing::Test {
protected:
    CHostSamples() {
        mustRun({GRAFT_CMAKE, "--install", GRAFT_BINARY_DIR, "--prefix", scratch_ / "staging"});
        fs::rename(scratch_ / "staging", prefix());  // It has to be relocatable.
        // With no C++ compiler, and none of what the static host needs.
        mustRun({GRAFT_CMAKE, "-S", samples() / "c", "-B", output(), "-G", "Ninja",
                 "-DGraft_ROOT=" + prefix().string(), "-DCMAKE_CXX_COMPILER=none",
                 "-DCMAKE_DISABLE_FIND_PACKAGE_spdlog=ON",
                 "-DCMAKE_DISABLE_FIND_PACKAGE_Threads=ON",
                 std::string("-DCMAKE_C_COMPILER=") + GRAFT_C_COMPILER,
                 std::string("-DCMAKE_C_FLAGS=-std=c11 -Werror ") + GRAFT_WARNINGS});
        mustRun({GRAFT_CMAKE, "--build", output()});
    }

    fs::path prefix() const { return scratch_ / "prefix"; }
    fs::path samples() const { return prefix() / "share/graft/embedding"; }
    fs::path output() const { return scratch_ / "output"; }

    void rebuild(std::string_view before, std::string_view after) const {
        replaceIn(samples() / "c/walker.c", before, after);
        mustRun({GRAFT_CMAKE, "--build", output()});
    }

    /// Through a change, a build that crashes as it starts, and one that crashes in a frame.
    void playAndEdit(Words command) const {
        command.emplace_back(output() / "plugins");
        Process engine(command);
        EXPECT_EQ(engine.ask(""), "the walker has come 2 m");
        rebuild("pace = 2;", "pace = 10;");
        EXPECT_EQ(engine.ask(""), "the walker has come 12 m");

        const std::string bomb =
            "__attribute__((constructor)) static void bomb(void) { __builtin_trap(); }\n";
        rebuild("typedef struct", bomb + "typedef struct");
        EXPECT_EQ(engine.ask(""), "the walker has come 22 m");
        EXPECT_TRUE(contains(engine.errors(), "crashed the probe process in a static initialiser"));

        replaceIn(samples() / "c/walker.c", bomb, "");
        rebuild("(void)world;", "(void)*(volatile int*)((size_t)world & 8);");
        EXPECT_EQ(engine.ask(""), "the walker has come 22 m");
        EXPECT_TRUE(contains(engine.errors(), "bad access"));

        rebuild("*(volatile int*)((size_t)world & 8)", "world");
        EXPECT_EQ(engine.ask(""), "the walker has come 32 m");
        EXPECT_EQ(engine.finish(), 0) << engine.errors();
    }

private:
    Scratch scratch_;
};

TEST_F(CHostSamples, TheEngineInCLoadsStepsReloadsAndReads) {
    playAndEdit({output() / "engine"});
}

TEST_F(CHostSamples, SoDoesTheEngineInPython) {
    playAndEdit({"python3", samples() / "python/engine.py", prefix() / "lib/libgraft_host.so.1"});
}

}  // namespace
}  // namespace graft::test
