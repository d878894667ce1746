// Every platform and toolchain has to reach these hashes. A change to physics, to a game or to what
// the hash covers gives new ones: take them from one build, and let the other builds confirm them.
#include "support/pilot.hpp"

namespace graft::test {
namespace {

/// The hash after each of four equal parts of a run.
std::string hashesOfGame(const fs::path& built, int frames) {
    const Scratch folder;
    fs::copy(built, folder.path());
    Pilot game({folder.path(), "--scene", folder / "game.json", "--strict", "--seed", "5",
                "--saves", folder / "saves"});
    std::string hashes;
    for (int part = 0; part < 4; ++part) {
        game.json("step " + std::to_string(frames / 4));
        hashes += (part > 0 ? " " : "") + *game.value("hash").as<std::string>();
    }
    return hashes;
}

TEST(PinnedHashes, OfADrumFullOfBodies) {
    EXPECT_EQ(hashesOfGame(GRAFT_BINARY_DIR "/tests/portability/tumbler", 400),
              "36b5042e43a2fa98 fa3664beee1829ec 0fcb6f4b6390fc49 aed784d6d10ff2f0");
}

TEST(PinnedHashes, OfThePlatformersAutopilot) {
    EXPECT_EQ(hashesOfGame(GRAFT_BINARY_DIR "/lib/graft/plugins/platformer", 1200),
              "0213a7f608cbf404 a5f9648a8c707716 ea5361bc7e76f7e1 b8fd31ddbe8f8654");
}

// On x86-64, the game's 0 / 0 has a sign, and the console's NaN has none.
TEST(PinnedHashes, DoNotDependOnTheBitsOfANaN) {
    const fs::path folder = GRAFT_BINARY_DIR "/tests/portability/tumbler";
    Pilot game({folder, "--scene", folder / "game.json"});
    game.json("step 2");
    const std::string computed = game.json("hash");
    game.json("set grain tumbler.Grain undefined 0");
    EXPECT_NE(game.json("hash"), computed);
    game.json(R"(set grain tumbler.Grain undefined "NaN")");
    EXPECT_EQ(game.json("hash"), computed);
}

}  // namespace
}  // namespace graft::test
