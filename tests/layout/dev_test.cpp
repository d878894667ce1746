// Runs ./dev with stand-ins for the programs that would change the machine.
#include "support/checks.hpp"
#include "support/process.hpp"

namespace graft::test {
namespace {

class Dev : public testing::Test {
protected:
    Dev() {
        fs::copy_file(GRAFT_SOURCE_DIR "/dev", scratch_ / "dev");
        for (const char* program : {"apt-get", "sudo", "cmake", "ccache"}) {
            standIn(program, R"(echo "${0##*/} $*" >>"${0%/*}/calls")");
        }
        for (const char* program : {"cp", "dirname", "env", "mkdir", "rm", "sed", "touch"}) {
            const fs::path file = fs::path("/usr/bin") / program;
            fs::create_symlink(fs::exists(file) ? file : fs::path("/bin") / program,
                               scratch_ / "bin" / program);
        }
        standIn("id", "echo 0");
        standIn("grep", "exit 0");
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
        return run({command});
    }

    /// `./dev` finds no program but the stand-ins and a few harmless ones.
    std::string run(Words words, int status = 0) {
        words.insert(words.begin(), {"/bin/bash", scratch_ / "dev"});
        Process dev(std::move(words), {"GRAFT_PRESET=gcc", "PATH=" + utf8Of(scratch_ / "bin")});
        EXPECT_EQ(dev.finish(), status);
        return dev.errors();
    }

    /// From now on CMake says that `missing` is missing, and builds a sandbox and these plugins.
    void makeBuildsGive(const std::string& missing, const std::string& plugins) {
        standIn("made", R"(echo "sandbox $*" >>"${0%/*}/../../../bin/calls")");
        standIn("cmake", R"(cd "${0%/*}/../build/gcc"; echo "cmake $*" >>../../bin/calls
            case "$*" in
                *graft-sandbox*) mkdir -p bin lib/graft/plugins; cp ../../bin/made bin/graft-sandbox
                                 cd lib/graft/plugins; touch )" +
                             plugins + R"( ;;
                --build* | --fresh*) ;;
                *) printf ')" +
                             missing + R"(' >missing.txt ;;
            esac)");
    }

    void uninstall(const char* program) { fs::remove(scratch_ / "bin" / program); }

    std::string calls() const { return readText(scratch_ / "bin/calls"); }

    void standIn(const std::string& program, const std::string& script) {
        writeText(scratch_ / "bin" / program, "#!/bin/sh\n" + script + "\n");
        fs::permissions(scratch_ / "bin" / program, fs::perms::owner_all);
    }

private:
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

TEST_F(Dev, RunsTheArenaAndWarnsOfNothingWhenAllIsThere) {
    makeBuildsGive("", "core.so lua.so");
    EXPECT_FALSE(contains(run({"run"}), "WARNING"));
    EXPECT_TRUE(contains(calls(), "/demos/arena/plugins --scene"));
    EXPECT_FALSE(contains(calls(), "LAUNCHER"));
}

TEST_F(Dev, WithoutLuaItSaysSoOnEachRunAndPlaysThePlatformerUntilLuaIsThere) {
    makeBuildsGive("Missing: Lua", "core.so");
    for (int time = 0; time < 2; ++time) {
        const std::string said = run({"run"});
        EXPECT_TRUE(contains(said, "dev: WARNING: Missing: Lua\n"));
        EXPECT_TRUE(contains(said, "so here is the platformer"));
    }
    EXPECT_TRUE(contains(calls(), "/demos/platformer/plugins --scene"));
    EXPECT_TRUE(contains(run({"run", "arena"}, 1), "the arena needs the lua plugin"));
    EXPECT_FALSE(contains(calls(), "arena"));

    makeBuildsGive("", "core.so lua.so");
    EXPECT_FALSE(contains(run({"run"}), "WARNING"));
    EXPECT_TRUE(contains(calls(), "/demos/arena/plugins --scene"));
}

TEST_F(Dev, OnlyRunGoesOnWhenNothingCanBeInstalledAndItNeedsNoCcache) {
    makeBuildsGive("", "core.so lua.so");
    standIn("apt-get", "exit 100");
    uninstall("ccache");
    EXPECT_TRUE(contains(run({"bench"}, 1), "as root, run: apt-get install ccache libspdlog-dev"));
    EXPECT_EQ(calls(), "");
    EXPECT_TRUE(contains(run({"run"}), "going on without them"));
    EXPECT_TRUE(contains(calls(), "-D CMAKE_CXX_COMPILER_LAUNCHER=\n"));
    EXPECT_TRUE(contains(calls(), "/demos/arena/plugins --scene"));
}

}  // namespace
}  // namespace graft::test
