#include "fixtures/backstage.hpp"
#include "support/library_stage.hpp"
#include "support/this_process.hpp"

namespace graft::test {
namespace {

class ProjectLibraries : public LibraryStage {
protected:
    void beginWithBoth() {
        buildLodger("counts", "boarder");
        begin("counts");
        EXPECT_EQ(frame(), (Trace{"boarder: one 1, tally 1", "lodger: one 2, tally 2"}));
    }

    Trace frame() {
        step();
        return trace();
    }

    host::Report fromWatcher() {
        host::Report report;
        EXPECT_TRUE(eventually([&] {
            report = runtime().applyChanges();
            return report.outcome != host::Report::Outcome::unchanged;
        }));
        return report;
    }

    static Trace namesIn(const std::vector<host::Report::PluginChange>& changes) {
        Trace names;
        for (const host::Report::PluginChange& change : changes) {
            names.push_back(change.name);
        }
        return names;
    }

    const Trace both{"boarder", "lodger"};
    const Trace rulesAlone{"librules" GRAFT_SUFFIX};
};

TEST_F(ProjectLibraries, ReloadWithAllThatLinkThemWhichStillShareOneCopy) {
    beginWithBoth();
    buildRules("two");
    const host::Report report = must(runtime().reload());
    EXPECT_EQ(namesIn(report.plugins), both);
    ASSERT_EQ(namesIn(report.libraries), rulesAlone);
    EXPECT_TRUE(report.libraries[0].unmapped);
    EXPECT_TRUE(contains(report.warnings.at(0), "boarder was not rebuilt with librules"));
    EXPECT_TRUE(contains(hostLog(), "reloaded librules" GRAFT_SUFFIX " (generation 2)"));
    EXPECT_TRUE(contains(host::toJson(toValue(report)), R"("libraries":[{"name":"librules)"));
    EXPECT_EQ(frame(), (Trace{"boarder: two 1, tally 3", "lodger: two 2, tally 4"}));
    EXPECT_EQ(mappedUnder(temporaries()).size(), 4U);
}

TEST_F(ProjectLibraries, TakeThoseThatLinkThemAlongAtAnyDepth) {
    beginWithBoth();
    install("libtally", directory(), "changed");
    const host::Report report = must(runtime().reload({"lodger"}));
    EXPECT_EQ(namesIn(report.plugins), both);
    EXPECT_EQ(namesIn(report.libraries), (Trace{"libtally" GRAFT_SUFFIX, "librules" GRAFT_SUFFIX}));
    EXPECT_EQ(frame(), (Trace{"boarder: one 1, tally 1", "lodger: one 2, tally 2"}));
}

TEST_F(ProjectLibraries, KeepTheirStateWhileTheyAreUnchanged) {
    beginWithBoth();
    buildRules("one");
    EXPECT_EQ(runtime().reload().outcome, host::Report::Outcome::unchanged);
    EXPECT_EQ(namesIn(must(runtime().reload({"lodger"})).libraries), Trace{});
    must(runtime().unload("lodger"));
    must(runtime().unload("boarder"));
    must(runtime().load("lodger"));
    EXPECT_EQ(frame(), Trace{"lodger: one 3, tally 3"});
}

TEST_F(ProjectLibraries, StartAnewWhenAnEditIsUndone) {
    begin("counts");
    for (const std::string edition : {"two", "one", "two"}) {
        buildRules(edition);
        must(runtime().reload());
        EXPECT_TRUE(frame().at(0).starts_with("lodger: " + edition + " 1,"));
    }
}

TEST_F(ProjectLibraries, AreNoPluginsAndAreNotComplainedOf) {
    buildLodger("counts");
    const host::Report report = must(runtime().loadDirectories({directory()}));
    EXPECT_EQ(namesIn(report.libraries), (Trace{"libtally" GRAFT_SUFFIX, "librules" GRAFT_SUFFIX}));
    EXPECT_FALSE(contains(hostLog(), "skipped"));
}

TEST_F(ProjectLibraries, ThatAreBrokenOrGoneAreRefusedAndTheOldOnesRunOn) {
    begin("counts");
    const fs::path file = directory() / "librules" GRAFT_SUFFIX;
    const auto refusal = [&] { return outcome(runtime().reload({"lodger"})); };
    writeText(file, readText(file).substr(0, 5000));
    EXPECT_TRUE(contains(refusal(), "librules" GRAFT_SUFFIX " is truncated"));
    fs::remove(file);
    EXPECT_TRUE(contains(refusal(), "links librules" GRAFT_SUFFIX ": cannot open"));
    buildRules("abort");
    EXPECT_TRUE(contains(refusal(), onWindows ? "the probe process in a static initialiser"
                                              : "in a static initialiser of librules.so"));
    EXPECT_EQ(frame(), Trace{"lodger: one 1, tally 1"});

    buildRules("one");
    must(runtime().reload({"lodger"}));
    EXPECT_EQ(frame(), Trace{"lodger: one 2, tally 2"});
}

TEST_F(ProjectLibraries, WaitForAPluginThatCannotFollow) {
    beginWithBoth();
    writeText(directory() / "boarder" GRAFT_SUFFIX, "not a library");
    buildRules("two");
    EXPECT_TRUE(contains(outcome(runtime().reload({"lodger"})), "is not a shared library"));
    EXPECT_EQ(frame(), (Trace{"boarder: one 3, tally 3", "lodger: one 4, tally 4"}));

    buildLodger("counts", "boarder");
    EXPECT_EQ(namesIn(must(runtime().reload({"boarder"})).plugins), both);
    EXPECT_EQ(frame(), (Trace{"boarder: two 1, tally 5", "lodger: two 2, tally 6"}));
}

TEST_F(ProjectLibraries, AreWatched) {
    beginWithBoth();
    runtime().watch();
    buildRules("two");
    EXPECT_EQ(namesIn(must(fromWatcher()).plugins), both);
    EXPECT_EQ(frame(), (Trace{"boarder: two 1, tally 3", "lodger: two 2, tally 4"}));

    buildRules("abort");
    EXPECT_TRUE(contains(outcome(fromWatcher()), "the probe process"));
    EXPECT_EQ(frame(), (Trace{"boarder: two 3, tally 5", "lodger: two 4, tally 6"}));
}

TEST_F(ProjectLibraries, AreHeldBackWhileABuildRuns) {
    begin("counts");
    runtime().watch();
    runtime().holdLibraries(true);
    buildRules("two");
    buildLodger("shares");
    // The watcher takes its files in order, so this one shows that it has seen the others.
    install("ticks", directory());
    EXPECT_EQ(namesIn(must(fromWatcher()).plugins), Trace{"ticks"});
    EXPECT_TRUE(contains(outcome(runtime().reload()), "the build is running or has failed"));

    runtime().holdLibraries(false);
    EXPECT_EQ(namesIn(must(fromWatcher()).libraries), rulesAlone);
}

TEST_F(ProjectLibraries, OfTwoRuntimesShareNothing) {
    begin("counts");
    step();
    Trace heard;
    host::Runtime other(
        {.log = [&](const host::LogEntry& entry) { heard.emplace_back(entry.text); }});
    must(other.loadDirectories({directory()}));
    must(other.createWorld().step(0.1));
    EXPECT_EQ(heard.back(), "lodger: one 1, tally 1");
}

TEST_F(ProjectLibraries, OfThePastRunTheFramesOfARewind) {
    begin("counts");
    must(world().keepHistory({}));
    step(5);
    buildRules("two");
    must(runtime().reload());
    step(2);
    trace();
    EXPECT_FALSE(must(world().rewind(4)).approximate);
    EXPECT_EQ(frame(), Trace{"lodger: two 3, tally 8"});
}

// In another process, since libraries that are loaded in place stay for good.
TEST_F(ProjectLibraries, AreFoundBesideAPluginThatIsLoadedInPlace) {
    buildLodger("counts");
    const auto play = [&] {
        host::Runtime shipped(host::forShipping());
        must(shipped.loadDirectories({directory()}));
        must(shipped.createWorld().step(0.1));
        std::_Exit(0);
    };
    EXPECT_EXIT(play(), testing::ExitedWithCode(0), "lodger: one 1, tally 1");
}

TEST_F(ProjectLibraries, ThatTheProgramLinksAreRefusedByName) {
    backstage::state() = {};
    const std::string name = "libfixture_backstage" GRAFT_SUFFIX;
    const fs::path library = directory() / name;
    const std::string bytes = readText(inBuild((onWindows ? "bin/" : "tests/fixtures/") + name));
    writeText(library, bytes);
    load({"puppet_v1"});
    must(rebuild({"puppet_v2"}));

    writeText(library, bytes + "more");
    EXPECT_TRUE(contains(outcome(runtime().reload({"puppet"})),
                         name + " has changed, but the program itself has loaded it"));
    writeText(library, bytes);
    must(runtime().reload({"puppet"}));
}

#ifndef _WIN32
TEST_F(ProjectLibraries, ShareTheStaticsOfInlineFunctionsWithThoseThatTheyLink) {
    begin("shares");
    step();
    buildRules("two");
    must(runtime().reload());
    step();
    install("libtally", directory(), "changed");
    must(runtime().reload());
    step();
    EXPECT_EQ(trace(), (Trace{"1", "2", "1"}));
}

TEST_F(ProjectLibraries, AreFoundAndWatchedInAFolderOfTheirOwn) {
    fs::create_directory(directory() / "lib");
    for (const char* name : {"librules.so", "libtally.so"}) {
        fs::rename(directory() / name, directory() / "lib" / name);
    }
    begin("counts");
    runtime().watch();
    install("librules", directory() / "lib", "two");
    EXPECT_EQ(namesIn(must(fromWatcher()).libraries), rulesAlone);
    EXPECT_EQ(frame(), Trace{"lodger: two 1, tally 1"});
}

TEST_F(ProjectLibraries, AndPluginsNeedNoSectionHeaders) {
    buildLodger("counts");
    for (const char* name : {"librules.so", "lodger.so"}) {
        std::string bytes = readText(directory() / name);
        bytes.replace(0x28, 8, 8, '\0').replace(0x3c, 4, 4, '\0');
        writeText(directory() / name, bytes);
    }
    load({});
    EXPECT_EQ(frame(), Trace{"lodger: one 1, tally 1"});
}
#endif

using OverlappingStatics = LibraryStage;

TEST_F(OverlappingStatics, AreARefusalThatSaysWhatToDo) {
    begin("claims-or-aborts");
    const fs::path file = directory() / "lodger" GRAFT_SUFFIX;
    buildLodger("claims-or-aborts", "boarder");
    for (const std::string& refusal :
         {outcome(runtime().reload({"lodger"})), outcome(runtime().load("boarder")),
          outcome(runtime().check(file, file)), outcome(runtime().inspect(file))}) {
        EXPECT_TRUE(
            contains(refusal, "starts alone, but not beside the builds that are in memory"));
        EXPECT_TRUE(contains(refusal, "Register in onLoad"));
    }
    step();
    EXPECT_EQ(plugins(), Trace{"lodger 1 loaded"});
}

TEST_F(OverlappingStatics, OfOneDirectoryRefuseTheSecondPluginAlone) {
    buildLodger("claims-or-aborts");
    buildLodger("claims-or-aborts", "boarder");
    EXPECT_TRUE(contains(outcome(runtime().loadDirectories({directory()})), "starts alone"));
    EXPECT_EQ(plugins(), Trace{"boarder 1 loaded"});
}

TEST_F(OverlappingStatics, AreRefusedByTheWatcher) {
    begin("claims-or-aborts");
    runtime().watch();
    buildLodger("claims-and-crashes");
    ASSERT_TRUE(eventually([&] { return !runtime().applyChanges(); }));
    EXPECT_TRUE(contains(outcome(runtime().lastReport()), "starts alone"));
}

// On Windows the initialisers run inside the system's loader, which no jump may leave.
#ifndef _WIN32
TEST_F(OverlappingStatics, ThatNoProbeCanForeseeAreARefusalToo) {
    begin("claims-late");
    EXPECT_TRUE(
        contains(outcome(change("claims")),
                 "a static initialiser of lodger.so threw an exception: the name is taken"));
    EXPECT_TRUE(contains(outcome(change("claims-or-aborts")), "crashed: abort"));
    EXPECT_EQ(plugins(), Trace{"lodger 1 loaded"});
    must(change("counts"));
}
#endif

TEST_F(OverlappingStatics, MakeResumeKeepTheBuildThatRuns) {
    begin("claims-and-crashes");
    EXPECT_FALSE(world().step(0.1));
    must(runtime().resume("lodger"));
    EXPECT_EQ(plugins(), Trace{"lodger 1 loaded"});
}

}  // namespace
}  // namespace graft::test
