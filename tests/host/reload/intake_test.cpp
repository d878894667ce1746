#include "support/stage.hpp"

#include <array>
#include <fstream>

namespace graft::test {
namespace {

class Intake : public Stage {
protected:
    std::vector<fs::path> copiesOf(const char* name) const {
        std::vector<fs::path> copies;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(temporaries())) {
            if (entry.path().filename() == name) {
                copies.push_back(entry.path());
            }
        }
        return copies;
    }

    /// A plugin for another architecture.
    static std::string foreignBuild() {
        std::string bytes = readText(fixture("crowd_v2"));
#ifdef _WIN32
        bytes.at(bytes.find("PE\0\0", 0, 4) + 5) = '\xAA';  // The header's machine: ARM64.
#else
        bytes.at(18) = 8;  // The ELF header's machine: MIPS.
#endif
        return bytes;
    }

    /// Puts `bytes` in the place of a running plugin. The reload must be refused, and harm nothing.
    std::string refusalOf(std::string_view bytes) {
        const GraftActor actor = spawn("crowd.Person");
        const std::uint64_t hash = world().hash();
        writeText(directory() / "crowd" GRAFT_SUFFIX, bytes);
        const host::Report report = runtime().reload();
        EXPECT_EQ(report.outcome, host::Report::Outcome::refused);
        EXPECT_EQ(world().hash(), hash);
        step();
        EXPECT_EQ(get(actor, "crowd.Walker", "steps"), "1");
        return outcome(report);
    }
};

TEST_F(Intake, RunsAPrivateCopySoTheOriginalCanBeDestroyed) {
    load({"crowd_v1"});
    const GraftActor actor = spawn("crowd.Person");
    fs::resize_file(directory() / "crowd" GRAFT_SUFFIX, 0);
    step();
    fs::remove_all(directory());
    must(runtime().reload());
    step();
    EXPECT_EQ(get(actor, "crowd.Walker", "steps"), "2");
}

TEST_F(Intake, GivesEachCopyANewPathThatOnlyThisUserCanReach) {
    load({"crowd_v1"});
    const std::vector<fs::path> first = copiesOf("crowd" GRAFT_SUFFIX);
    must(runtime().reload({"crowd"}));
    const std::vector<fs::path> second = copiesOf("crowd" GRAFT_SUFFIX);
    ASSERT_EQ(first.size(), 1U);
    ASSERT_EQ(second.size(), 1U);
    EXPECT_NE(first, second);
#ifndef _WIN32
    EXPECT_EQ(fs::status(fs::directory_iterator(temporaries())->path()).permissions(),
              fs::perms::owner_all);
#endif

    must(runtime().unload("crowd"));
    EXPECT_TRUE(copiesOf("crowd" GRAFT_SUFFIX).empty());
}

TEST_F(Intake, LeavesTheCopiesOfAnotherRuntimeAloneAndCleansUpItsOwn) {
    load({"crowd_v1"});
    {
        host::Runtime other(
            {.log = [](const host::LogEntry&) {}, .temporaryDirectory = temporaries()});
        must(other.loadDirectories({directory()}));
        EXPECT_EQ(copiesOf("crowd" GRAFT_SUFFIX).size(), 2U);
    }
    EXPECT_EQ(copiesOf("crowd" GRAFT_SUFFIX).size(), 1U);
    EXPECT_EQ(std::distance(fs::directory_iterator(temporaries()), {}), 1);
}

TEST_F(Intake, ResolvesLibrariesThroughOrigin) {
    install("borrower", directory());
    EXPECT_TRUE(contains(outcome(runtime().loadDirectories({directory()})),
                         "libhelper" GRAFT_SUFFIX ": cannot open"));

#ifdef _WIN32
    const std::array places{directory()};
#else
    const std::array places{directory(), directory() / "../lib"};
#endif
    for (const fs::path& place : places) {
        const fs::path helper = install("libhelper", place);
        must(runtime().load("borrower"));
        must(runtime().reload({"borrower"}));
        must(runtime().unload("borrower"));
        EXPECT_EQ(trace(), (Trace{"hello from the helper", "hello from the helper"}));
        EXPECT_TRUE(fs::remove(helper));
    }
}

TEST_F(Intake, SkipsFilesThatAreNotPluginsWithoutRunningThem) {
    const fs::path giveaway = directory() / "opened";
    install("not_a_plugin", directory(), utf8Of(giveaway));
    install("crowd_v1", directory());
    writeText(directory() / "notes" GRAFT_SUFFIX, "plain text");
    writeText(directory() / "readme.txt", "not even looked at");
    fs::create_directory(directory() / "folder" GRAFT_SUFFIX);

    must(runtime().loadDirectories({directory()}));
    EXPECT_FALSE(fs::exists(giveaway)) << "neither the host nor its probe may open it";
    EXPECT_EQ(plugins(), Trace{"crowd 1 loaded"});
    const std::string log = hostLog();
    EXPECT_TRUE(contains(
        log, "not_a_plugin" GRAFT_SUFFIX " is not a plugin: it does not export graftPluginEntry"));
    EXPECT_TRUE(contains(log, "notes" GRAFT_SUFFIX " is not a shared library"));
    EXPECT_FALSE(contains(log, "readme"));

    must(runtime().reload());
    EXPECT_EQ(hostLog(), "");
}

TEST_F(Intake, LoadsNothingIfADirectoryIsMissing) {
    install("crowd_v1", directory());
    EXPECT_TRUE(contains(outcome(runtime().loadDirectories({directory(), directory() / "nowhere"})),
                         "nowhere: No such file or directory"));
    EXPECT_EQ(plugins(), Trace{});
}

TEST_F(Intake, TakesADirectoryOnceHoweverItIsSpelt) {
    install("crowd_v1", directory());
#ifdef _WIN32
    const fs::path again = directory() / "../PLUGINS";
#else
    const fs::path again = directory() / "again";
    fs::create_directory_symlink(directory(), again);
#endif
    must(runtime().loadDirectories({directory(), directory() / "", again, directory() / "."}));
    EXPECT_EQ(plugins(), Trace{"crowd 1 loaded"});
}

TEST_F(Intake, RefusesEveryTruncation) {
    load({"crowd_v1"});
    const std::string whole = readText(fixture("crowd_v2"));
    for (std::size_t size = 0; size < whole.size(); size += 1 + size / 8) {
        ASSERT_TRUE(contains(refusalOf(whole.substr(0, size)), "incomplete_file")) << size;
    }
    EXPECT_TRUE(contains(refusalOf(whole.substr(0, whole.size() - 1)), "is truncated"));
    const std::string half = whole.substr(0, whole.size() / 2);
    EXPECT_TRUE(contains(refusalOf(half + std::string(whole.size() - half.size(), '\0')),
                         "incomplete_file"));
    must(rebuild({"crowd_v2"}));
}

TEST_F(Intake, RefusesAFileThatIsStillOpenForWriting) {
    load({"crowd_v1"});
    std::ofstream writer(directory() / "crowd" GRAFT_SUFFIX, std::ios::app);
    EXPECT_TRUE(contains(refusalOf(readText(fixture("crowd_v2"))), "is still being written"));
    writer.close();
    EXPECT_EQ(runtime().reload().outcome, host::Report::Outcome::applied);
}

TEST_F(Intake, NamesTheCauseOfABuildThatCannotRun) {
    load({"crowd_v1"});
#ifndef _WIN32
    // Wine would load it, with a stub in place of the function.
    EXPECT_TRUE(contains(refusalOf(readText(fixture("unresolved"))),
                         "crowd.so cannot be loaded: undefined symbol: helperGreeting()"));
#endif
    EXPECT_TRUE(contains(refusalOf(readText(fixture("future_abi"))),
                         "it needs ABI 99, but this host has ABI 2"));
    EXPECT_TRUE(contains(refusalOf(readText(fixture("not_a_plugin"))), "is not a plugin"));
    EXPECT_TRUE(contains(refusalOf(foreignBuild()), "was built for another architecture"));
}

TEST_F(Intake, NamesEachBuildThatCannotRunAndLoadsTheOthers) {
    writeText(directory() / "alien" GRAFT_SUFFIX, foreignBuild());
    install("future_abi", directory());
    install("ticks", directory());
    Trace expected{"alien" GRAFT_SUFFIX " was built for another architecture",
                   "future_abi" GRAFT_SUFFIX ": it needs ABI 99"};
    if (!onWindows) {
        install("unresolved", directory());
        expected.emplace_back("unresolved.so cannot be loaded: undefined symbol");
    }
    EXPECT_EQ(runtime().loadDirectories({directory()}).refusals.size(), expected.size());
    EXPECT_EQ(plugins(), Trace{"ticks 1 loaded"});
    const std::string log = hostLog();
    for (const std::string& refusal : expected) {
        EXPECT_TRUE(contains(log, refusal));
    }
}

TEST_F(Intake, SaysWhyItCannotMakeACopy) {
    fs::remove(temporaries());
    install("crowd_v1", directory());
    EXPECT_TRUE(contains(outcome(runtime().loadDirectories({directory()})),
                         "cannot make a folder for plugin copies in " + utf8Of(temporaries())));
}

}  // namespace
}  // namespace graft::test
