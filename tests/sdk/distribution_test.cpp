// From the packages to the first reload, in a folder outside the checkout and with the real tools.
#include "support/pilot.hpp"

namespace graft::test {
namespace {

class Distribution : public testing::Test {
protected:
    /// The one file that CPack makes of a build tree.
    fs::path packaged(const fs::path& tree, const std::string& generator) const {
        const fs::path folder = scratch / ("made by " + generator);
        fs::remove_all(folder);
        mustRun({fs::path(GRAFT_CMAKE).replace_filename("cpack"), "--config",
                 tree / "CPackConfig.cmake", "-G", generator, "-B", folder});
        fs::remove_all(folder / "_CPack_Packages");
        return fs::directory_iterator(folder)->path();
    }

    fs::path unpacked(const fs::path& archive, std::string_view name) const {
        fs::create_directory(scratch / name);
        mustRun({"tar", "-xf", archive, "-C", scratch / name, "--strip-components=1"});
        return scratch / name;
    }

    fs::path unpackedSdk() const {
        mustRun({GRAFT_CMAKE, "-S", inSource(""), "-B", scratch / "sdk-build",
                 "-DGRAFT_BUILD_HOST=OFF"});
        return unpacked(packaged(scratch / "sdk-build", "TGZ"), "the sdk");
    }

    /// Makes a project with that sandbox, and gives the command that it prints.
    std::string makeProject(const fs::path& program) const {
        const std::string line = mustRun({program, "new", project()});
        return line.substr(0, line.size() - 1);
    }

    /// Runs the command, and then makes a mistake in the game and a change to it.
    void playAndEdit(const std::string& command) const {
        Process game({"sh", "-c", "exec " + command + " --headless --console --dt 0.5"});
        const auto comesToSay = [&](const std::string& question, const std::string& part) {
            eventually([&] { return game.ask("step"), contains(game.ask(question), part); });
            return contains(game.ask(question), part) << game.errors();
        };
        game.ask("step 2");
        game.ask("active hero false");

        const fs::path source = project() / "game.cpp";
        replaceIn(source, "health.hp += rate", "health.hp -= misspelt");
        ASSERT_TRUE(comesToSay("builds", R"(game.cpp","line":12)"));
        replaceIn(source, "float hp = 50;", "int level = 3;\n    double hp = 50;");
        replaceIn(source, "misspelt", "rate");
        ASSERT_TRUE(comesToSay("plugins", R"("generation":2)"));

        game.ask("active hero true");
        game.ask("step 10");
        EXPECT_EQ(game.ask("get hero game.Health"), R"({"ok":true,"value":{"level":3,"hp":72.0}})");
        EXPECT_EQ(game.finish(), 0);
        EXPECT_FALSE(contains(game.errors(), "refused"));
        EXPECT_FALSE(contains(game.errors(), "still mapped"));
    }

    /// A repository with the sources as they are now, committed or not.
    std::string urlOfARepository() const {
        const fs::path repository = scratch / "graft.git";
        fs::create_directory(repository);
        for (const char* part : {"CMakeLists.txt", "host", "plugins", "sandbox", "sdk"}) {
            fs::copy(inSource(part), repository / part, fs::copy_options::recursive);
        }
        mustRun({"git", "-C", repository, "init", "--initial-branch=main"});
        mustRun({"git", "-C", repository, "add", "."});
        mustRun({"git", "-C", repository, "-c", "user.name=test", "-c", "user.email=", "-c",
                 "commit.gpgSign=false", "commit", "-m", "All"});
        return "file://" + repository.string();
    }

    void fetchGraftInProject(const std::string& before = "") const {
        replaceIn(project() / "CMakeLists.txt",
                  "find_package(Graft REQUIRED OPTIONAL_COMPONENTS host)",
                  before + "include(FetchContent)\nFetchContent_Declare(Graft GIT_REPOSITORY \"" +
                      urlOfARepository() + "\" GIT_TAG main)\nFetchContent_MakeAvailable(Graft)");
    }

    /// The names of the object files that the project's build has made.
    std::string compiled() const {
        std::string names;
        for (const fs::directory_entry& file :
             fs::recursive_directory_iterator(project() / "build")) {
            names += file.path().extension() == ".o" ? file.path().filename().string() + " " : "";
        }
        return names;
    }

    fs::path project() const { return scratch / "Robin's game"; }

    Scratch scratch;
};

TEST_F(Distribution, TheRuntimeArchiveGoesFromNewToAReloadAndTheProjectsTestCanFail) {
    const fs::path runtime = unpacked(packaged(inBuild(""), "TGZ"), "the runtime");
    const std::string command = makeProject(runtime / "bin/graft-sandbox");
    mustRun({"sh", "-c", command + " --frames 1"});
    mustRun({GRAFT_CMAKE, "--build", project() / "build"});
    const Words ctest{fs::path(GRAFT_CMAKE).replace_filename("ctest"), "--test-dir",
                      project() / "build"};
    const std::string passed = mustRun(ctest);
    EXPECT_TRUE(contains(passed, "100% tests passed") && contains(passed, " out of 1\n")) << passed;

    playAndEdit(command);
    EXPECT_NE(Process(ctest).finish(), 0) << "the hero now loses health";
    EXPECT_TRUE(contains(readText(project() / "build/CMakeCache.txt"), runtime.string()));
}

TEST_F(Distribution, TheDebianPackageNamesItsLibrariesAndRunsWhereverItIsUnpacked) {
    if (!fs::exists("/etc/debian_version")) {
        GTEST_SKIP() << "this system is not like Debian";
    }
    const fs::path package = packaged(inBuild(""), "DEB");
    const std::string needs = mustRun({"dpkg-deb", "--field", package, "Depends", "Recommends"});
    EXPECT_TRUE(contains(needs, "libdw1"));
    EXPECT_FALSE(contains(needs, "libspdlog"));
    mustRun({"dpkg-deb", "--extract", package, scratch / "root"});
    const std::string command = makeProject(scratch / "root/usr/bin/graft-sandbox");
    EXPECT_TRUE(
        contains(mustRun({"sh", "-c", command + " --frames 2"}), "frame 2 | 0.0 s | 1 actor"));
    EXPECT_TRUE(fs::exists(scratch / "root/usr/lib/libgraft_host.a"));
    EXPECT_TRUE(fs::exists(scratch / "root/usr/lib/libgraft_host.so.1"));
}

TEST_F(Distribution, TheSdkArchiveIsEnoughForAProjectAndSaysThatItHasNoHost) {
    const fs::path sdk = unpackedSdk();
    fs::copy(sdk / "share/graft/template", project());
    const Words configure{GRAFT_CMAKE,
                          "-S",
                          project(),
                          "-B",
                          project() / "build",
                          "-DGraft_ROOT=" + sdk.string(),
                          "-DCMAKE_DISABLE_FIND_PACKAGE_spdlog=ON"};
    mustRun(configure);
    playAndEdit("'" + sandboxFile().string() + "' run --config \"" + project().string() +
                "/graft.json\"");
    EXPECT_EQ(compiled(), "game.cpp.o ");

    replaceIn(project() / "CMakeLists.txt", "OPTIONAL_COMPONENTS", "COMPONENTS");
    Process refused(configure);
    EXPECT_EQ(refused.finish(), 1);
    EXPECT_TRUE(contains(refused.errors(), "This is the SDK alone"));
}

TEST_F(Distribution, OneBareCommandBuildsAPluginFromTheSdkArchive) {
    const fs::path sdk = unpackedSdk();
    const fs::path plugins = scratch / "plugins";
    fs::create_directory(plugins);
    const std::string headers = mustRun({GRAFT_CXX_COMPILER, "-std=c++20", "-shared", "-fPIC", "-I",
                                         sdk / "include", sdk / "share/graft/template/game.cpp",
                                         "-o", plugins / "game.so", "-MD", "-MF", "-"});
    EXPECT_TRUE(contains(headers, "sdk/include/graft/graft.hpp"));
    EXPECT_FALSE(contains(headers, "boost"));
    mustRun(
        {"env", "PKG_CONFIG_PATH=" + (sdk / "share/pkgconfig").string(), "sh", "-c",
         R"(cd "$1" && flags=$(pkg-config --cflags --libs graft) && eval "$0 -std=c11 -shared battery.c $flags" '-o "$2"')",
         GRAFT_C_COMPILER, sdk / "share/graft/samples/languages", plugins / "battery.so"});

    Pilot game({plugins, "--headless", "--dt", "0.5"});
    game.value("spawn game.Hero hero");
    game.value("add hero battery.Battery");
    game.value("reload game battery");
    game.value("step 2");
    EXPECT_EQ(game.number("get hero game.Health hp"), 52);
    EXPECT_EQ(game.number("get hero battery.Battery charge"), 99);
}

TEST_F(Distribution, FetchContentGoesFromNewToAReloadAndBuildsNothingOfGraft) {
    const std::string command = makeProject(sandboxFile());
    fetchGraftInProject();
    playAndEdit(command);
    mustRun({GRAFT_CMAKE, "--build", project() / "build"});
    EXPECT_EQ(compiled(), "game.cpp.o ");
    EXPECT_FALSE(contains(readText(project() / "build/CMakeCache.txt"), "Boost"));
    mustRun({GRAFT_CMAKE, "--install", project() / "build", "--prefix", scratch / "prefix"});
    EXPECT_FALSE(fs::exists(scratch / "prefix"));
}

// Building all of it would take minutes, and differ in nothing from the build that runs this test.
TEST_F(Distribution, FetchContentOffersTheHostOnRequest) {
    makeProject(sandboxFile());
    fetchGraftInProject("set(GRAFT_BUILD_HOST ON)\n");
    mustRun({GRAFT_CMAKE, "-S", project(), "-B", project() / "build", "-G", "Ninja"});
    const std::string plan = mustRun({"ninja", "-C", project() / "build", "-n"});
    for (const char* part :
         {"libgraft_host.a", "bin/graft-sandbox", "core.so", "executable game_test"}) {
        EXPECT_TRUE(contains(plan, part));
    }
    EXPECT_FALSE(contains(plan, "arena"));
}

}  // namespace
}  // namespace graft::test
