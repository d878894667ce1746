// Follows docs/tutorial.md in one run of the sandbox, and plays the game after each step.
#include "pages.hpp"
#include "support/pilot.hpp"
#include "tutorial_page.hpp"

#include <algorithm>
#include <map>

namespace graft::test {
namespace {

/// The reader's project, and its running game.
class TutorialGame {
public:
    explicit TutorialGame(fs::path folder)
        : folder_(std::move(folder)), pilot_({"--config", folder_ / "graft.json", "--headless"}) {
        pilot_.value("play");  // The answer comes once the game has started.
    }

    /// Saves each file once, the code first, and waits for the sandbox to notice.
    void follow(const TutorialStep& step) {
        std::map<std::string, std::string> texts;
        for (const TutorialEdit& edit : step.edits) {
            if (!texts.contains(edit.file()) && fs::exists(folder_ / edit.file())) {
                texts[edit.file()] = readText(folder_ / edit.file());
            }
            texts[edit.file()] = edit.appliedTo(texts[edit.file()]);
        }
        if (auto code = texts.extract("game.cpp")) {
            saveAndAwait(code.key(), code.mapped());
        }
        auto scene = texts.extract("scene.json");
        for (const auto& [file, text] : texts) {
            writeText(folder_ / file, text);
        }
        if (scene) {
            saveAndAwait(scene.key(), scene.mapped());
        }
    }

    void editScene(const std::string& file, const std::string& before, const std::string& after) {
        std::string text = readText(folder_ / file);
        saveAndAwait(file, text.replace(text.find(before), before.size(), after));
    }

    void wait(int frames) { pilot_.value("step " + std::to_string(frames)); }

    /// Holds a key for that long, and then lets it go.
    void press(const std::string& key, int frames = 1) {
        pilot_.value("resource core.Input held [\"" + key + "\"]");
        wait(frames);
        letGo();
    }

    void letGo() {
        pilot_.value("resource core.Input held []");
        wait(1);
    }

    void runTo(double goal) {
        const double frames = (goal - x()) / number("hero game.Player speed") * 60;
        press(frames < 0 ? "left" : "right", static_cast<int>(std::abs(frames)));
    }

    /// Gives the number of frames that it took, or more than `most`.
    int waitUntil(const std::function<bool()>& condition, int most) {
        int frames = 0;
        for (; frames <= most && !condition(); ++frames) {
            wait(1);
        }
        return frames;
    }

    /// Each takes "ACTOR COMPONENT FIELD".
    std::string json(const std::string& field) { return pilot_.json("get " + field); }
    double number(const std::string& field) { return pilot_.number("get " + field); }

    double x() { return number("hero core.Transform position.x"); }
    double y() { return number("hero core.Transform position.y"); }
    double hp() { return number("hero game.Health hp"); }
    double count(const std::string& prefab) { return pilot_.number("count " + prefab); }

    std::vector<std::string> complaints() const {
        return matchesOf(R"((?:^|\n)\S+ ((?:warn|error).*))", pilot_.log());
    }

    Pilot& pilot() { return pilot_; }
    const fs::path& folder() const { return folder_; }

private:
    void saveAndAwait(const std::string& file, const std::string& text) {
        const std::size_t before = pilot_.log().size();
        const char* const logged = file == "game.cpp" ? "] reloaded game " : "] applied ";
        const auto isLogged = [&] {
            return pilot_.log().find(logged, before) != std::string::npos;
        };
        writeText(folder_ / "saving.tmp", text);
        moveOver(folder_ / "saving.tmp", folder_ / file);
        eventually([&] {
            wait(1);
            return isLogged() || !complaints().empty();
        });
        if (!isLogged()) {
            throw std::runtime_error("saving " + file + " had no effect:\n" + pilot_.log());
        }
    }

    fs::path folder_;
    Pilot pilot_;
};

constexpr double onTheGround = -2;
constexpr double onTheLedge = 0.5;
constexpr double slack = 0.05;

void standsOnTheGround(TutorialGame& game) {
    EXPECT_NEAR(game.y(), 0, slack);
    game.wait(60);
    EXPECT_NEAR(game.y(), onTheGround, slack);
}

void runs(TutorialGame& game) {
    game.press("left", 80);
    game.waitUntil([&] { return game.y() > -1; }, 120);
    game.wait(60);
    EXPECT_EQ(game.x(), 0) << "a hero who falls off starts again";
    game.press("right", 60);
    EXPECT_NEAR(game.x(), 7, 0.15);
    game.press("left", 20);
    EXPECT_NEAR(game.x(), 4.67, 0.15);
}

void jumps(TutorialGame& game) {
    EXPECT_NEAR(game.x(), 4.67, 0.15);
    game.press("space");
    game.wait(8);
    game.press("space");
    game.wait(7);
    EXPECT_NEAR(game.y(), onTheGround + 9.0 * 9 / (2 * 30), 0.1);
    game.wait(30);
    EXPECT_NEAR(game.y(), onTheGround, slack);
}

void reachesTheLedge(TutorialGame& game) {
    EXPECT_EQ(game.number("hero game.Player jumpSpeed"), 14);
    game.press("space");
    game.wait(60);
    EXPECT_NEAR(game.y(), onTheLedge, slack);
}

void isFollowed(TutorialGame& game) {
    game.runTo(6);
    EXPECT_NEAR(game.number("camera core.Parent world.position.x"), 9, 0.15);
    EXPECT_NEAR(game.number("camera core.Parent world.position.y"), onTheLedge + 2, slack);
    EXPECT_EQ(game.number("camera core.Camera height"), 14);
}

void collectsCoins(TutorialGame& game) {
    game.wait(2);
    EXPECT_EQ(game.count("coin"), 3);
    EXPECT_EQ(game.json("score core.ScreenText text"), R"("Coins: 0")");
    game.runTo(8);
    game.wait(40);
    game.runTo(11);
    EXPECT_EQ(game.count("coin"), 1);
    EXPECT_EQ(game.json("score core.ScreenText text"), R"("Coins: 2")");
}

void isShotAt(TutorialGame& game) {
    EXPECT_EQ(game.count("coin"), 1) << "coins that were taken stay gone";
    game.wait(60);
    EXPECT_EQ(game.count("shot"), 0);
    const double hp = game.hp();
    game.runTo(16);
    EXPECT_NEAR(game.waitUntil([&] { return game.count("shot") == 1; }, 60), 21, 5);
    EXPECT_NEAR(game.number("head core.Transform rotation.z"), -171.5, 1);
    game.wait(70);
    game.runTo(11);
    game.wait(150);
    EXPECT_EQ(game.count("shot"), 0);
    EXPECT_GT(game.hp(), hp);
}

/// Waits for a change of health that is no regeneration, and gives it.
double nextJumpInHealth(TutorialGame& game) {
    double hp = game.hp();
    double change = 0;
    game.waitUntil(
        [&] {
            change = game.hp() - hp;
            hp += change;
            return std::abs(change) > 1;
        },
        200);
    return change;
}

void getsHurt(TutorialGame& game) {
    game.wait(60);
    EXPECT_EQ(game.hp(), 100);
    EXPECT_EQ(game.number("bar core.ScreenBar value"), 1);
    game.runTo(19);
    EXPECT_NEAR(nextJumpInHealth(game), -30, 0.1);
    game.wait(1);
    EXPECT_NEAR(game.number("bar core.ScreenBar value"), 0.7, 0.01);
    EXPECT_EQ(game.count("shot"), 0);
    game.runTo(11);
    game.wait(120);
}

void returnsToTheCheckpoint(TutorialGame& game) {
    EXPECT_FALSE(fs::exists(game.folder() / "saves"));
    game.runTo(19);
    EXPECT_TRUE(fs::exists(game.folder() / "saves/slot-checkpoint.sav"));
    for (int hit = 0; hit < 3; ++hit) {
        EXPECT_NEAR(nextJumpInHealth(game), -30, 0.1);
    }
    EXPECT_NEAR(game.x(), 19, 0.15);
    EXPECT_GT(nextJumpInHealth(game), 70);
    EXPECT_EQ(game.hp(), 100);
    EXPECT_NEAR(game.x(), 12.5, 0.3);
    EXPECT_EQ(game.number("hero game.Player coins"), 2);
    game.letGo();
}

void entersTheCave(TutorialGame& game) {
    // The checkpoint was saved before the door was added.
    game.runTo(19);
    EXPECT_LE(game.waitUntil([&] { return game.x() < 14; }, 600), 600);
    game.letGo();
    ASSERT_TRUE(eventually([&] {
        game.wait(1);
        return game.pilot().json("actors door") != "[]";
    }));
    game.runTo(19);
    game.press("space");
    game.press("right", 60);
    game.runTo(26.5);
    game.wait(60);
    std::vector<std::string> names =
        matchesOf(R"re("name":"([^"]+)")re", game.pilot().json("actors"));
    std::ranges::sort(names);
    ASSERT_EQ(names, (std::vector<std::string>{"bar", "camera", "cave floor", "hero", "score"}));
    EXPECT_NEAR(game.y(), -4, slack);
    game.runTo(6);
    EXPECT_EQ(game.json("score core.ScreenText text"), R"("Coins: 3")");

    game.editScene("cave.json", R"("y": -5)", R"("y": -6)");
    game.wait(40);
    EXPECT_NEAR(game.y(), -5, slack);
}

TEST(Tutorial, EachStepHasItsEffectOnTheRunningGame) {
    const std::vector<std::pair<std::string, void (*)(TutorialGame&)>> checks{
        {"1. Stand on the ground", standsOnTheGround},
        {"2. Run", runs},
        {"3. Jump", jumps},
        {"4. Reach a ledge", reachesTheLedge},
        {"5. Follow with the camera", isFollowed},
        {"6. Collect coins", collectsCoins},
        {"7. Build a turret", isShotAt},
        {"8. Get hurt", getsHurt},
        {"9. Return to a checkpoint", returnsToTheCheckpoint},
        {"10. Go to the next level", entersTheCave}};
    const std::vector<TutorialStep> steps = tutorialSteps();
    ASSERT_EQ(steps.size(), checks.size()) << "each step of the page needs a check here";

    const Scratch project;
    mustRun(sandbox({"new", project.path()}));
    TutorialGame game(project.path());
    for (std::size_t i = 0; i < steps.size(); ++i) {
        SCOPED_TRACE(steps[i].title);
        ASSERT_EQ(steps[i].title, checks[i].first);
        game.follow(steps[i]);
        checks[i].second(game);
        EXPECT_EQ(game.complaints(), std::vector<std::string>{});
        ASSERT_FALSE(HasFailure()) << game.pilot().log();
    }
    EXPECT_EQ(game.pilot().process().finish(), 0);

    // The page ends by running the project's own test.
    mustRun({GRAFT_CMAKE, "--build", project / "build"});
    EXPECT_TRUE(contains(mustRun({project / "build/game_test"}), "[  PASSED  ] 1 test"));
}

}  // namespace
}  // namespace graft::test
