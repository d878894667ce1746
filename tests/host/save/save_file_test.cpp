// A save over a file that is more than its content.
#include "support/process.hpp"
#include "support/stage.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <csignal>

namespace graft::test {
namespace {

class SaveFile : public Stage {
protected:
    SaveFile() { writeText(file, "the previous one"); }

    std::ptrdiff_t countFiles() const {
        return std::distance(fs::directory_iterator(folder.path()), {});
    }

    struct stat status() const {
        struct stat facts {};
        EXPECT_EQ(::stat(file.c_str(), &facts), 0);
        return facts;
    }

    Scratch folder;
    fs::path file = folder / "save.json";
};

TEST_F(SaveFile, ReachesEveryHardLink) {
    writeText(file, std::string(100'000, 'x'));
    fs::create_hard_link(file, folder / "link.json");
    must(world().save(file));
    must(world().open(folder / "link.json"));
    EXPECT_EQ(fs::hard_link_count(file), 2U);
    EXPECT_EQ(countFiles(), 2);
}

TEST_F(SaveFile, WithHardLinksGetsItsOldContentBackAfterAFailure) {
    fs::create_hard_link(file, folder / "link.json");
    spawn("", std::string(10'000, 'a'));
    rlimit before{};
    ::getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{5000, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ::setrlimit(RLIMIT_FSIZE, &small);
    const host::Status saved = world().save(file);
    ::setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);
    EXPECT_TRUE(contains(outcome(saved), "save.json: File too large"));
    EXPECT_EQ(readText(file), "the previous one");
    EXPECT_EQ(countFiles(), 2);
}

/// A save of one actor, over which a save of two was being written as the process died.
class UnfinishedSave : public SaveFile, public testing::WithParamInterface<const char*> {
protected:
    void SetUp() override {
        fs::rename(file, folder / GetParam());
        file = folder / GetParam();
        spawn("", "first");
        must(world().save(file));
        fs::create_hard_link(file, folder / "link");
        spawn("", std::string(100'000, 'a'));
        ASSERT_EXIT(saveUntilKilled(), testing::ExitedWithCode(9), "");
    }

    void saveUntilKilled() {
        const rlimit small{50'000, 50'000};
        std::signal(SIGXFSZ, [](int) { ::_exit(9); });
        ::setrlimit(RLIMIT_FSIZE, &small);
        (void)world().save(file);
    }
};

TEST_P(UnfinishedSave, OpensAsTheOldSave) {
    must(world().open(file));
    EXPECT_EQ(world().count(), 1U);
}

TEST_P(UnfinishedSave, IsReplacedByTheNextSaveWhichLeavesNoCopy) {
    must(world().save(file));
    EXPECT_EQ(countFiles(), 2);
    EXPECT_EQ(must(runtime().openWorld(folder / "link"))->count(), 2U);
}

TEST_P(UnfinishedSave, NamesItsCopyIfThatIsGone) {
    const Scratch elsewhere;
    fs::copy_file(file, elsewhere / "moved");
    EXPECT_TRUE(contains(outcome(world().open(elsewhere / "moved")), "moved was cut short"));
    EXPECT_TRUE(contains(outcome(world().open(elsewhere / "moved")), "moved.old-"));
    must(world().save(elsewhere / "moved"));
    must(world().open(elsewhere / "moved"));
    EXPECT_EQ(world().count(), 2U);
}

INSTANTIATE_TEST_SUITE_P(Formats, UnfinishedSave, testing::Values("game.json", "game.snapshot"));

TEST_F(SaveFile, KeepsItsExtendedAttributes) {
    if (::setxattr(file.c_str(), "user.tag", "red", 3, 0) != 0) {
        GTEST_SKIP() << "this file system has none";
    }
    must(world().save(file));
    std::string tag(3, ' ');
    ::getxattr(file.c_str(), "user.tag", tag.data(), tag.size());
    EXPECT_EQ(tag, "red");
}

TEST_F(SaveFile, KeepsItsOwnerAndGroupWhoeverWritesIt) {
    if (::chown(file.c_str(), 1234, 5678) != 0) {
        GTEST_SKIP() << "only root can give a file away";
    }
    fs::permissions(file, fs::perms(0666));
    must(world().save(file));
    EXPECT_EQ(std::pair(status().st_uid, status().st_gid), std::pair(1234U, 5678U));

    writeText(file, "the previous one");
    mustRun({"setpriv", "--bounding-set=-chown", sandboxFile(), "run", folder.path(), "--frames",
             "1", "--save", file});
    EXPECT_TRUE(contains(readText(file), "graft.save"));
    EXPECT_EQ(std::pair(status().st_uid, status().st_gid), std::pair(1234U, 5678U));
    EXPECT_EQ(countFiles(), 1);
}

TEST_F(SaveFile, MayBeAMountOfItsOwnAsInAContainer) {
    const Scratch inside;
    writeText(inside / "save.json", "");
    const auto inContainer = [&](const std::string& script) {
        return Process({"unshare", "-Urm", "sh", "-ec", "cd \"$1\"; " + script, "sh", inside.path(),
                        file, sandboxFile()})
            .finish();
    };
    if (inContainer(R"(mount --bind "$2" save.json)") != 0) {
        GTEST_SKIP() << "this system lets no test mount a file";
    }
    for (const std::string before : {"", R"(mount --bind -o ro "$1" "$1"; cd "$1"; )"}) {
        writeText(file, "the previous one");
        EXPECT_EQ(inContainer(before + R"(mount --bind "$2" save.json; )" +
                              R"("$3" run . --frames 1 --save save.json)"),
                  0);
        EXPECT_TRUE(contains(readText(file), "graft.save"));
        EXPECT_EQ(std::distance(fs::directory_iterator(inside.path()), {}), 1);
    }
}

}  // namespace
}  // namespace graft::test
