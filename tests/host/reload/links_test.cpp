// Builds, assets and scenes whose paths come to lead somewhere else.
#include "support/stage.hpp"

#include <graft/graft.hpp>

namespace graft::test {
namespace {

/// How the plugins' folder comes to hold another build.
enum class Switch { folderLink, higherLink, fileLink, rename, remake };

class Switched : public Stage, public testing::WithParamInterface<Switch> {
protected:
    Switched() {
        for (const std::string version : {"1", "2"}) {
            const fs::path build = directory() / version / "out";
            install("crowd_v" + version, build);
            writeText(build / "note.txt", "note " + version);
            writeText(build / "scene.json", R"({"actors": [{"name": "of)" + version + R"("}]})");
        }
        switchTo("1");
        must(runtime().loadDirectories({folder()}));
    }

    fs::path folder() const { return directory() / "current" / "out"; }

    void switchTo(const std::string& version) const {
        const fs::path build = directory() / version / "out";
        switch (GetParam()) {
            case Switch::folderLink:
                return link(build, folder());
            case Switch::higherLink:
                return link(build.parent_path(), folder().parent_path());
            case Switch::fileLink:
                for (const fs::path& file : fs::directory_iterator(build)) {
                    link(file, folder() / file.filename());
                }
                return;
            case Switch::rename:
                fs::create_directories(folder());
                fs::copy(build, directory() / "next");
                fs::remove_all(directory() / "old");
                fs::rename(folder(), directory() / "old");
                return fs::rename(directory() / "next", folder());
            case Switch::remake:
                fs::remove_all(folder());
                fs::create_directories(folder());
                return fs::copy(build, folder());
        }
    }

    /// As the running code shows it.
    int build() {
        const GraftActor actor = spawn("crowd.Person");
        step();
        return get(actor, "crowd.Walker", "steps") == "200" ? 2 : 1;
    }

    bool comesToRun(int version) {
        return eventually([&] {
            runtime().applyChanges();
            return build() == version;
        });
    }

private:
    void link(const fs::path& target, const fs::path& name) const {
        fs::create_directories(name.parent_path());
        fs::create_symlink(target, directory() / "link");
        fs::rename(directory() / "link", name);
    }
};

TEST_P(Switched, ReloadTakesTheNewBuildWithAndWithoutAName) {
    switchTo("2");
    must(runtime().reload());
    EXPECT_EQ(build(), 2);
    switchTo("1");
    must(runtime().reload({"crowd"}));
    EXPECT_EQ(build(), 1);
    must(runtime().unload("crowd"));
    switchTo("2");
    must(runtime().load("crowd"));
    EXPECT_EQ(build(), 2);
}

TEST_P(Switched, TheWatcherFollowsAlsoBackPastAReloadThatItHasNotSeen) {
    runtime().watch();
    switchTo("2");
    ASSERT_TRUE(comesToRun(2));
    switchTo("1");
    must(runtime().reload());
    switchTo("2");
    EXPECT_TRUE(comesToRun(2));
}

TEST_P(Switched, AssetsAndScenesFollowToo) {
    const auto note = [&] {
        std::string_view text;
        must(world().view().asset("note.txt").readText(text));
        return std::string(text);
    };
    must(world().loadScene(folder() / "scene.json"));
    EXPECT_EQ(note(), "note 1");
    runtime().watch();
    switchTo("2");
    ASSERT_TRUE(comesToRun(2));
    EXPECT_EQ(note(), "note 2");
    EXPECT_TRUE(world().find("of2"));
    EXPECT_FALSE(world().find("of1"));
}

TEST_P(Switched, AnotherPathToALoadedFileIsNoSecondPlugin) {
    const fs::path other = fs::canonical(folder()) / "crowd" GRAFT_SUFFIX;
    EXPECT_TRUE(contains(outcome(runtime().load(utf8Of(other))), "crowd is loaded already"));
}

INSTANTIATE_TEST_SUITE_P(Folder, Switched,
                         testing::Values(Switch::folderLink, Switch::higherLink, Switch::fileLink,
                                         Switch::rename, Switch::remake));

}  // namespace
}  // namespace graft::test
