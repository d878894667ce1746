// Runs ./dev with stand-ins for the programs that would change the machine.
#include "support/checks.hpp"
#include "support/process.hpp"

#include <cstdlib>

namespace graft::test {
namespace {

class Dev : public testing::Test {
protected:
    Dev() {
        fs::copy_file(GRAFT_SOURCE_DIR "/dev", scratch_ / "dev");
        for (const char* program : {"apt-get", "sudo", "cmake"}) {
            standIn(program, R"(echo "${0##*/} $*" >>"${0%/*}/calls")");
        }
        standIn("micromamba", R"(echo "micromamba $*" >>"${0%/*}/calls"; mkdir -p "$5")");
        standIn("dpkg-query",
                R"(case $4 in ccache | libspdlog-dev) exit 1 ;; *) printf installed ;; esac)");
        writeText(scratch_ / "bin/calls", "");
        writeText(scratch_ / "build/gcc/CMakeCache.txt",
                  "CMAKE_CXX_COMPILER:UNINITIALIZED=my-g++\nCMAKE_CXX_COMPILER_AR:FILEPATH=ar\n");
    }

    /// Runs `./dev build` as a user, on a system that is Debian 12 or is not. Gives what it said.
    std::string build(const std::string& userId, bool onDebian, const char* command = "build") {
        standIn("id", "echo " + userId);
        standIn("grep", onDebian ? "exit 0" : "exit 1");
        Process dev({"bash", scratch_ / "dev", command},
                    {"GRAFT_PRESET=gcc",
                     "PATH=" + (scratch_ / "bin").string() + ":" + std::getenv("PATH")});
        EXPECT_EQ(dev.finish(), 0);
        return dev.errors();
    }

    std::string calls() const { return readText(scratch_ / "bin/calls"); }

private:
    void standIn(const std::string& program, const std::string& script) {
        writeText(scratch_ / "bin" / program, "#!/bin/sh\n" + script + "\n");
        fs::permissions(scratch_ / "bin" / program, fs::perms::owner_all);
    }

    Scratch scratch_;
};

TEST_F(Dev, InstallsOnlyTheMissingPackagesAndSaysWhich) {
    EXPECT_EQ(build("0", true), "dev: installing ccache libspdlog-dev\n");
    EXPECT_TRUE(contains(calls(), "--no-remove ccache libspdlog-dev\ncmake"));
    EXPECT_FALSE(contains(calls(), "sudo"));
}

TEST_F(Dev, BuildsTheDemoWithTheCompilerOfTheHost) {
    build("0", true);
    EXPECT_TRUE(contains(calls(), "-D CMAKE_CXX_COMPILER=my-g++\n"));
}

TEST_F(Dev, InstallsFromCondaForgeOnceAndUnderTheBuildFolder) {
    EXPECT_TRUE(contains(build("0", true, "setup"), "installing tracy-profiler-client"));
    EXPECT_TRUE(contains(calls(), "/build/conda-forge/tracy-profiler-client --override-channels"));
    EXPECT_FALSE(contains(build("0", true, "setup"), "tracy"));
}

TEST_F(Dev, UsesSudoWhenNotRoot) {
    build("1000", true);
    EXPECT_TRUE(contains(calls(), "sudo apt-get update"));
}

TEST_F(Dev, OnlyListsWhatIsNeededOnAnotherSystem) {
    EXPECT_TRUE(contains(build("0", false), "You need the equivalents of: g++ cmake ninja-build"));
    EXPECT_FALSE(contains(calls(), "apt-get"));
}

}  // namespace
}  // namespace graft::test
