// The watcher, against the programs that really write plugins.
#include "support/pilot.hpp"
#include "support/stage.hpp"

#include <fstream>
#include <future>

namespace graft::test {
namespace {

using Command = Words;

class Writers : public Stage {
protected:
    Writers() {
        load({"numbered", "crowd_v1"});
        runtime().watch();
    }

    fs::path file() const { return directory() / "numbered" GRAFT_SUFFIX; }

    /// An object file whose plugin logs `build` as it loads.
    std::string compiled(const std::string& build, const char* definition = "-DSOUND") const {
        std::string object = work_ / (build + ".o");
        const fs::path root = GRAFT_SOURCE_DIR;
        mustRun({GRAFT_C_COMPILER, "-fPIC", "-I", root / "sdk/include", definition,
                 "-DBUILD=\"" + build + "\"", "-c", root / "tests/fixtures/numbered.c", "-o",
                 object});
        return object;
    }

    static Command linking(const std::string& linker, const std::string& object,
                           const fs::path& output) {
        return {
            GRAFT_C_COMPILER, "-shared", "-fuse-ld=" + linker, "-Wl,-z,defs", object, "-o", output};
    }

    /// A finished plugin, outside the watched directory.
    std::string built(const std::string& build) const {
        std::string library = work_ / (build + GRAFT_SUFFIX);
        mustRun(linking("bfd", compiled(build), library));
        return library;
    }

    /// Plays on while `write` runs, and until the watcher has seen all of it. Gives what was
    /// loaded.
    Trace loadsDuring(const std::function<void()>& write) {
        std::future<void> writing = std::async(std::launch::async, write);
        while (writing.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
            runtime().applyChanges();
        }
        writing.get();
        // A change that it has to report, twice: the second scan began after the writer ended.
        for (int marker = 0; marker < 2; ++marker) {
            const std::string before = plugins().front();
            install(++markers_ % 2 == 0 ? "crowd_v1" : "crowd_v3", directory());
            EXPECT_TRUE(
                eventually([&] { return runtime().applyChanges(), plugins().front() != before; }));
        }
        return trace();
    }

    Trace loadsFrom(const Command& command) {
        return loadsDuring([&] { mustRun(command); });
    }

private:
    Scratch work_;
    int markers_ = 0;
};

TEST_F(Writers, EachLinkerGivesOneReloadForEachBuildAndNoneForTheSameAgain) {
    for (const std::string linker : {"bfd", "lld"}) {
        for (const std::string& build : {linker + "-one", linker + "-two"}) {
            const Command link = linking(linker, compiled(build), file());
            EXPECT_EQ(loadsFrom(link), Trace{build});
            EXPECT_EQ(loadsFrom(link), Trace{});
        }
    }
}

TEST_F(Writers, EachCopyingProgramGivesOneReload) {
    for (Command command : {Command{"cp"}, {"mv"}, {"install"}, {GRAFT_CMAKE, "-E", "copy"}}) {
        const std::string build = pathFromUtf8(command.front()).filename();
        command.insert(command.end(), {built(build), file()});
        EXPECT_EQ(loadsFrom(command), Trace{build});
    }
    EXPECT_EQ(loadsFrom({"touch", file()}), Trace{});
    EXPECT_FALSE(contains(hostLog(), "refused"));
}

TEST_F(Writers, AFailedLinkGivesNoReloadAndTheNextGoodOneDoes) {
    const std::string broken = compiled("broken", "-DBROKEN");
    for (const std::string linker : {"bfd", "lld"}) {
        EXPECT_EQ(
            loadsDuring([&] { EXPECT_EQ(Process(linking(linker, broken, file())).finish(), 1); }),
            Trace{});
        EXPECT_EQ(loadsFrom(linking(linker, compiled(linker), file())), Trace{linker});
    }
}

TEST_F(Writers, ASlowWriteInPiecesGivesOneReloadAtItsEnd) {
    const std::string whole = readText(built("slow"));
    std::ofstream writer(file(), std::ios::binary);
    for (std::size_t at = 0, piece = whole.size() / 5 + 1; at < whole.size(); at += piece) {
        EXPECT_EQ(loadsDuring([&] { writer << whole.substr(at, piece) << std::flush; }), Trace{});
    }
    EXPECT_EQ(loadsDuring([&] { writer.close(); }), Trace{"slow"});
}

TEST(NetworkMount, AFinishedBuildLoadsAndOneThatIsOpenForWritingDoesNot) {
    const Scratch plugins;
    install("tracer_v1", plugins.path());
    Pilot game({plugins.path(), "--no-watch"}, {"LD_PRELOAD=" + utf8Of(fixture("network_mount"))});
    EXPECT_TRUE(contains(game.json("plugins"), R"("generation":1)"));
    std::ofstream writer(install("tracer_v2", plugins.path()), std::ios::app);
    EXPECT_TRUE(contains(game.process().ask("reload"), "is still being written"));
    writer.close();
    game.value("reload");
    EXPECT_TRUE(contains(game.json("plugins"), R"("generation":2)"));
}

}  // namespace
}  // namespace graft::test
