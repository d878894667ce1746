#include "support/stage.hpp"

#include <algorithm>
#include <fstream>
#include <thread>

namespace graft::test {
namespace {

class Watcher : public Stage {
protected:
    Watcher() {
        load({"crowd_v1"});
        runtime().watch();
    }

    host::Report nextReport() {
        host::Report report;
        EXPECT_TRUE(eventually([&] {
            report = runtime().applyChanges();
            return report.outcome != host::Report::Outcome::unchanged;
        }));
        return report;
    }

    /// Proves that the watcher has looked at everything so far, by a change that it has to report.
    /// Returns the generation of `crowd`.
    std::uint32_t generationOnceSettled() {
        const std::string before = plugins().back();
        install(++markers_ % 2 == 0 ? "tracer_v2" : "tracer_v1", directory());
        while (!HasFailure() && plugins().back() == before) {
            nextReport();
        }
        return runtime().plugins().front().generation;
    }

    fs::path file() const { return directory() / "crowd" GRAFT_SUFFIX; }

private:
    int markers_ = 0;
};

TEST_F(Watcher, ReloadsOnceForEachFinishedBuild) {
    const GraftActor actor = spawn("crowd.Person");
    install("crowd_v2", directory());
    must(nextReport());
    step();
    EXPECT_EQ(get(actor, "crowd.Walker", "steps"), "200");

    moveOver(install("crowd_v3", directory() / "elsewhere"), file());
    must(nextReport());
    step();
    EXPECT_EQ(get(actor, "crowd.Walker", "steps"), "500");
    EXPECT_EQ(generationOnceSettled(), 3U);
}

TEST_F(Watcher, IgnoresANewTimestampOnTheSameContent) {
    install("crowd_v1", directory());
    fs::last_write_time(file(), fs::file_time_type::clock::now() + std::chrono::hours(1));
    EXPECT_EQ(generationOnceSettled(), 1U);
}

TEST_F(Watcher, SeesNewContentUnderTheOldTimestamp) {
    const fs::path next = install("crowd_v3", directory() / "elsewhere");
    fs::last_write_time(next, fs::last_write_time(file()));
    moveOver(next, file());
    EXPECT_EQ(must(nextReport()).plugins.at(0).generation, 2U);
}

TEST_F(Watcher, WaitsForAFileThatIsWrittenInPieces) {
    const std::string whole = readText(fixture("crowd_v2"));
    const std::size_t piece = whole.size() / 4 + 1;
    writeText(file(), "");
    for (std::size_t at = 0; at < whole.size(); at += piece) {
        EXPECT_EQ(generationOnceSettled(), 1U);
        std::ofstream(file(), std::ios::app | std::ios::binary) << whole.substr(at, piece);
    }
    EXPECT_EQ(generationOnceSettled(), 2U);
    EXPECT_EQ(generationOnceSettled(), 2U);
}

TEST_F(Watcher, ReportsABrokenBuildOnceAndItHoldsUpNoOther) {
    writeText(file(), readText(fixture("crowd_v2")).substr(0, 5000));
    EXPECT_TRUE(contains(outcome(nextReport()), "crowd" GRAFT_SUFFIX " is truncated"));
    hostLog();
    EXPECT_EQ(generationOnceSettled(), 1U);
    EXPECT_FALSE(contains(hostLog(), "crowd"));

    install("crowd_v2", directory());
    EXPECT_EQ(must(nextReport()).plugins.at(0).generation, 2U);
}

TEST_F(Watcher, DoesNotRepeatAReloadThatWasAskedForMeanwhile) {
    must(rebuild({"crowd_v2"}));
    must(rebuild({"crowd_v3"}));
    EXPECT_EQ(generationOnceSettled(), 3U);
}

TEST_F(Watcher, SurvivesACleanBuildThatDeletesTheDirectory) {
    // Windows may keep a deleted file, and so its folder, for as long as the watcher reads it.
    std::error_code error;
    ASSERT_TRUE(eventually([&] { return fs::remove_all(directory(), error), !error; }));
    install("crowd_v2", directory());
    EXPECT_EQ(must(nextReport()).plugins.at(0).generation, 2U);
}

TEST_F(Watcher, HoldsABuildUntilThePluginThatSharesItsTypeIsRebuilt) {
    load({"addon_v1", "base_v1"});
    install("base_v2", directory());
    EXPECT_TRUE(contains(outcome(nextReport()), "layout_conflict"));
    install("addon_v2", directory());
    must(nextReport());
    EXPECT_EQ(plugins(), (Trace{"base 2 loaded", "addon 2 loaded", "crowd 1 loaded"}));
}

TEST_F(Watcher, SaysOnceThatAChangedHeaderWaitsForItsOtherPlugins) {
    const Trace sharers{"bank", "clerk", "teller"};
    load({"bank_v1", "clerk_v1", "teller_v1"});
    for (const std::string& name : sharers) {
        install(name + "_v2", directory());
        nextReport();
    }
    const std::string log = hostLog();
    EXPECT_TRUE(log.starts_with("waiting: bank and clerk were built with different layouts"))
        << log;
    EXPECT_TRUE(contains(
        log, "waits for clerk and teller to be rebuilt too. The old bank runs on\nreloaded "));
    EXPECT_EQ(std::ranges::count(log, '\n'), 2);
}

TEST_F(Watcher, WaitsInSilenceForALinkerThatTakesLong) {
    const std::string whole = readText(fixture("crowd_v2"));
    std::ofstream linker(file(), std::ios::binary);
    linker << whole.substr(0, whole.size() / 2) << std::flush;
    // Longer than the watcher's patience with a broken file.
    std::this_thread::sleep_for(std::chrono::milliseconds(1500));
    EXPECT_EQ(generationOnceSettled(), 1U);
    linker << whole.substr(whole.size() / 2);
    linker.close();
    must(nextReport());
    EXPECT_FALSE(contains(hostLog(), "refused"));
}

}  // namespace
}  // namespace graft::test
