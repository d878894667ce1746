// The probe of a host that is in a shared library, which a program opens once it runs.
#include "support/checks.hpp"
#include "support/process.hpp"

#ifndef _WIN32
#include <dlfcn.h>
#include <sys/auxv.h>
#endif

namespace graft::test {
namespace {

class ProbeInLibrary : public testing::Test {
protected:
    ProbeInLibrary() {
        fs::create_directory(folder);
        fs::copy_file(fixture("extension"), extension);
        fs::copy_file(fixture("libcompanion"), folder / "libcompanion" GRAFT_SUFFIX);
    }

    /// Gives the exit status and the log. `meanwhile` runs once the extension is open.
    std::string launch(
        const Words& command, const std::function<void()>& meanwhile = [] {}) {
        writeText(scratch / "log", "");
        Process program(command, {"LAUNCHER_LOG=" + utf8Of(scratch / "log")});
        EXPECT_TRUE(program.ask("").starts_with("opened"));
        meanwhile();
        const int status = program.finish();
        EXPECT_EQ(readText(scratch / "log"), "main\n");
        return "exit " + std::to_string(status) + "\n" + program.errors();
    }

    static testing::AssertionResult isRefusedByProbe(const std::string& outcome) {
        return outcome.starts_with("exit 1\n")
                   ? contains(outcome, "the probe process in a static initialiser")
                   : testing::AssertionFailure() << outcome;
    }

    Scratch scratch;
    fs::path launcher = inBuild("bin/launcher" GRAFT_PROGRAM_SUFFIX);
    fs::path folder = scratch / (onWindows ? "My Game, a" : "My Game: a; $b");
    fs::path extension = folder / "the extension" GRAFT_SUFFIX;
    fs::path bad = install("saboteur_v1", scratch / "bad", "initialiser access 1");
};

TEST_F(ProbeInLibrary, RefusesABadBuildAndPassesAGoodOneWhateverThePath) {
    EXPECT_TRUE(isRefusedByProbe(launch({launcher, extension, bad})));
    const std::string good = launch({launcher, extension, fixture("numbered")});
    EXPECT_TRUE(good.starts_with("exit 0\n")) << good;
    EXPECT_FALSE(contains(good, "probe"));
}

TEST_F(ProbeInLibrary, OpensAPluginThatUsesSymbolsOfTheProgram) {
    EXPECT_TRUE(isRefusedByProbe(
        launch({launcher, extension, fixture("launcher_client"), fixture("libhelper")})));
}

TEST_F(ProbeInLibrary, SaysWhyIfTheProgramCannotLoadTheHostAgain) {
    const std::string outcome = launch({launcher, extension, fixture("numbered")}, [&] {
        fs::rename(folder / "libcompanion" GRAFT_SUFFIX, scratch / "gone");
    });
    EXPECT_TRUE(outcome.starts_with("exit 0\n")) << outcome;
    EXPECT_TRUE(contains(outcome, "probe"));
    EXPECT_TRUE(contains(outcome, onWindows ? "could not load " : "libcompanion.so"));
}

#ifndef _WIN32
TEST_F(ProbeInLibrary, OutlastsARelativeNameAChangeOfFolderAndANewFileAtThatPath) {
    const Words command{"env", "-C", folder, launcher, "./the extension.so", bad};
    EXPECT_TRUE(isRefusedByProbe(launch(command, [&] {
        fs::remove(extension);
        writeText(extension, "half of the next build");
    })));
}

TEST_F(ProbeInLibrary, WorksInAProgramThatWasStartedThroughTheLoader) {
    Dl_info library{};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives a number
    ASSERT_NE(::dladdr(reinterpret_cast<void*>(::getauxval(AT_BASE)), &library), 0);
    // qemu finds that path under its prefix, but the program that starts it does not.
    const char* const prefix = underQemu ? std::getenv("QEMU_LD_PREFIX") : "";
    const std::string loader = std::string(prefix) + library.dli_fname;
    // LeakSanitizer then takes the loader's own memory for leaks.
    EXPECT_TRUE(isRefusedByProbe(
        launch({"env", "LSAN_OPTIONS=detect_leaks=0", loader, launcher, extension, bad})));
}
#endif

}  // namespace
}  // namespace graft::test
