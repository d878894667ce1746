// Where Windows finds the DLLs that a plugin imports.
#include "support/checks.hpp"
#include "support/process.hpp"

namespace graft::test {
namespace {

TEST(WindowsLibraries, AreFoundBesideTheProgram) {
    const Scratch game;
    fs::create_directory(game / "plugins");
    install("borrower", game / "plugins");
    for (const fs::directory_entry& file : fs::directory_iterator(sandboxFile().parent_path())) {
        if (file.path() == sandboxFile() || file.path().extension() == ".dll") {
            fs::copy_file(file.path(), game.path() / file.path().filename());
        }
    }
    const auto logOfRun = [&] {
        Process run({game / "graft-sandbox.exe", "run", game / "plugins", "--frames", "1"});
        run.finish();
        return run.errors();
    };
    EXPECT_TRUE(contains(logOfRun(), "libhelper.dll: cannot open"));

    install("libhelper", game.path());
    EXPECT_TRUE(contains(logOfRun(), "hello from the helper"));
}

}  // namespace
}  // namespace graft::test
