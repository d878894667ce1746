// What only Windows does to files: it locks them.
#include "support/stage.hpp"
#include "support/this_process.hpp"

#include <graft/host/system_path.hpp>

#include <windows.h>

#include <memory>

namespace graft::test {
namespace {

using Hold = std::unique_ptr<void, decltype(&::CloseHandle)>;

/// Opens a file as a debugger or a virus scanner would.
Hold hold(const fs::path& file, DWORD sharing = FILE_SHARE_READ) {
    HANDLE handle =
        ::CreateFileW(file.c_str(), GENERIC_READ, sharing, nullptr, OPEN_EXISTING, 0, nullptr);
    if (handle == INVALID_HANDLE_VALUE) {
        throw std::runtime_error("cannot open " + utf8Of(file));
    }
    return {handle, ::CloseHandle};
}

class WindowsFiles : public Stage {
protected:
    /// Writes both files in place, as a linker does, and throws if either is locked.
    void link(const std::string& version) const {
        for (const char* name : {"numbered.pdb", "numbered.dll"}) {
            writeText(directory() / name,
                      readText(inBuild("tests/fixtures/with_pdb_" + version) / name));
        }
    }

    fs::path loadedCopy() const { return pathFromUtf8(*mappedUnder(temporaries()).begin()); }

    Trace loadsOfTheWatcher() {
        EXPECT_TRUE(eventually([&] { return !must(runtime().applyChanges()).plugins.empty(); }));
        return trace();
    }
};

TEST_F(WindowsFiles, ARebuildSucceedsWhileADebuggerHoldsThePdbOfTheLoadedCopy) {
    link("1");
    load({});
    // A debugger opens the PDB that the loaded library names.
    const std::string copy = readText(loadedCopy());
    constexpr std::size_t beforeTheName = 24;
    const std::string named = copy.substr(copy.find("RSDS") + beforeTheName, 13);
    EXPECT_EQ(named, std::string("numbered.pdb") + '\0');
    const fs::path pdb = loadedCopy().parent_path() / "numbered.pdb";
    EXPECT_TRUE(readText(pdb) == readText(directory() / "numbered.pdb"));
    Hold debugger = hold(pdb);

    link("2");
    must(runtime().reload());
    EXPECT_EQ(trace(), Trace{"build 2"});
    EXPECT_TRUE(readText(loadedCopy().parent_path() / "numbered.pdb") ==
                readText(directory() / "numbered.pdb"));
    EXPECT_FALSE(readText(pdb) == readText(directory() / "numbered.pdb"));
}

TEST_F(WindowsFiles, TheWatcherLoadsABuildHoweverItIsPutThere) {
    link("1");
    load({});
    runtime().watch();
    const fs::path plugin = directory() / "numbered.dll";
    const fs::path next = temporaries() / "next";

    link("2");
    EXPECT_EQ(loadsOfTheWatcher(), Trace{"build 2"});
    ASSERT_TRUE(::CopyFileW(fixture("numbered").c_str(), plugin.c_str(), FALSE));
    EXPECT_EQ(loadsOfTheWatcher(), Trace{"first"});
    fs::copy_file(inBuild("tests/fixtures/with_pdb_1/numbered.dll"), next);
    moveOver(next, plugin);
    EXPECT_EQ(loadsOfTheWatcher(), Trace{"build 1"});
}

TEST_F(WindowsFiles, TheWatcherWaitsForABuildThatAnotherProgramHasLocked) {
    link("1");
    load({});
    link("2");
    Hold scanner = hold(directory() / "numbered.dll", 0);
    EXPECT_TRUE(contains(outcome(runtime().reload()), "numbered.dll is still being written"));
    runtime().watch();
    scanner.reset();
    EXPECT_EQ(loadsOfTheWatcher(), Trace{"build 2"});
}

TEST_F(WindowsFiles, ASaveOverALockedFileFailsAndLeavesItWhole) {
    const fs::path save = directory() / "save.json";
    writeText(save, "the previous one");
    Hold editor = hold(save);
    EXPECT_TRUE(contains(outcome(world().save(save)), utf8Of(save) + ": "));
    EXPECT_EQ(readText(save), "the previous one");
    EXPECT_EQ(std::distance(fs::directory_iterator(directory()), {}), 1);

    editor.reset();
    must(world().save(save));
    EXPECT_TRUE(contains(readText(save), "graft.save"));
}

TEST_F(WindowsFiles, ASaveReachesEveryHardLinkOfItsFile) {
    writeText(directory() / "save.json", std::string(100'000, 'x'));
    fs::create_hard_link(directory() / "save.json", directory() / "link.json");
    must(world().save(directory() / "save.json"));
    must(world().open(directory() / "link.json"));
    EXPECT_EQ(std::distance(fs::directory_iterator(directory()), {}), 2);
}

TEST_F(WindowsFiles, APathOfOver260CharactersIsWrittenAndRead) {
    const fs::path folder = directory() / std::string(150, 'a') / std::string(150, 'b');
    fs::create_directories(folder.parent_path());
    EXPECT_EQ(host::systemPathOf(directory()), directory());
    EXPECT_EQ(host::systemPathOf(folder / "x/../.").native(), LR"(\\?\)" + folder.native());
    ASSERT_TRUE(::CreateDirectoryW(host::systemPathOf(folder).c_str(), nullptr));
    for (const char* name : {"first", "second"}) {
        spawn("", name);
        must(world().save(folder / "save.json"));
    }
    EXPECT_EQ(must(runtime().openWorld(folder / "save.json"))->count(), 2U);
    EXPECT_TRUE(::DeleteFileW(host::systemPathOf(folder / "save.json").c_str()));
    EXPECT_TRUE(::RemoveDirectoryW(host::systemPathOf(folder).c_str()));
}

TEST_F(WindowsFiles, APluginDirectoryMayBeginWithTwoBackslashesAsAShareDoes) {
    install("numbered", directory());
    must(runtime().loadDirectories({LR"(\\?\)" + directory().native()}));
    EXPECT_EQ(trace(), Trace{"first"});
}

TEST_F(WindowsFiles, APluginsNameMayBeInAnyScriptAndItsEndingInCapitals) {
    fs::copy_file(fixture("numbered"), directory() / pathFromUtf8("игра 🎲.DLL"));
    must(runtime().loadDirectories({directory()}));
    must(runtime().reload({"numbered"}));
    EXPECT_EQ(trace(), (Trace{"first", "first"}));
}

}  // namespace
}  // namespace graft::test
