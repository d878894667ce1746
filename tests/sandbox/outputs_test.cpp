// The files that a run writes, through the real executable.
#include "support/pilot.hpp"
#include "support/sandbox_fault.hpp"

namespace graft::test {
namespace {

class RunOutputs : public SandboxFault {
protected:
    fs::path file(const std::string& name) const { return directory() / name; }

    std::string outcomeOfRun(Words options) const {
        options.insert(options.begin(), {"run", directory(), "--frames", "2"});
        return outcomeOf(std::move(options));
    }

    /// The run is refused before its first frame, and the file stays as it is.
    void expectKept(const std::string& name, Words options, const std::string& role) const {
        const std::string before = readText(file(name));
        options.emplace_back("--trace");
        const std::string log = outcomeOfRun(std::move(options));
        EXPECT_TRUE(contains(log, "exit 1"));
        EXPECT_TRUE(contains(log, "it is " + role));
        EXPECT_FALSE(contains(log, "faulty.system"));
        EXPECT_TRUE(readText(file(name)) == before) << log;
    }
};

TEST_F(RunOutputs, NoOptionReplacesAnInput) {
    // So that --screenshot takes the name too.
    const fs::path input = file("in.png");
    writeText(input, "{}");
    ASSERT_TRUE(contains(outcomeOfRun({"--save", file("a.sav"), "--trace"}), "faulty.system"));
    for (const char* option : {"--save", "--record", "--profile", "--screenshot"}) {
        expectKept("in.png", {"--scene", input, option, input}, "a scene that is loaded");
        expectKept("in.png", {"--config", input, option, input}, "an input of this run");
        expectKept("in.png", {"--open", file("a.sav"), "--scene", input, option, input},
                   "an input of this run");
    }
    expectKept("faulty" GRAFT_SUFFIX, {"--profile", file("faulty" GRAFT_SUFFIX)},
               "the plugin faulty");
    expectKept("a.sav", {"--open", file("a.sav"), "--record", file("a.sav")}, "a save");
    ASSERT_TRUE(contains(outcomeOfRun({"--record", file("run")}), "exit 0"));
    expectKept("run", {"--replay", file("run"), "--record", file("run")},
               "the recording that is replayed");
}

TEST_F(RunOutputs, NoTwoShareAFileThatIsYetToBeMade) {
    Words others{directory() / ".." / directory().filename() / "out"};
    if (!onWindows) {
        fs::create_symlink("out", file("link"));
        others.emplace_back(file("link"));
    }
    for (const Word& other : others) {
        EXPECT_TRUE(contains(outcomeOfRun({"--save", file("out"), "--profile", other}),
                             "it is where this run writes a save"));
        EXPECT_FALSE(fs::exists(file("out")));
    }
}

TEST_F(RunOutputs, EachReplacesThatOfAnEarlierRun) {
    const Words outputs{"--save", file("a.sav"), "--record", file("run"), "--profile", file("p")};
    EXPECT_TRUE(contains(outcomeOfRun(outputs), "exit 0"));
    EXPECT_TRUE(contains(outcomeOfRun(outputs), "exit 0"));
    EXPECT_TRUE(
        contains(outcomeOfRun({"--open", file("a.sav"), "--save", file("a.sav")}), "exit 0"));
    EXPECT_FALSE(fs::exists(file("a.sav.bak")));
}

TEST_F(RunOutputs, TheConsoleReplacesNoInputAndNoOtherOutput) {
    writeText(file("level"), "{}");
    Pilot game({directory(), "--headless", "--scene", file("level"), "--profile", file("p")});
    const auto save = [&](const std::string& name) {
        return game.process().ask("save " + host::toJson(utf8Of(file(name))));
    };
    EXPECT_TRUE(contains(save("level"), "it is a scene that is loaded"));
    EXPECT_TRUE(contains(save("p"), "it is where this run writes a profile"));
}

TEST_F(RunOutputs, ASaveAfterACrashKeepsTheGoodOneInEachRun) {
    ASSERT_TRUE(contains(outcomeOfRun({"--save", file("a.sav")}), "exit 0"));
    for (const std::string backup : {"a.sav.bak", "a.sav.bak2"}) {
        const std::string before = readText(file("a.sav"));
        EXPECT_TRUE(
            contains(outcomeOf(running("access", {"--frames", "2", "--save", file("a.sav")})),
                     "the earlier save is kept as " + utf8Of(file(backup))));
        EXPECT_EQ(readText(file(backup)), before);
    }
}

}  // namespace
}  // namespace graft::test
