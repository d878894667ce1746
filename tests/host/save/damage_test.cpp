// Saves that are cut short, corrupt, or edited by hand.
#include "host/save/seal.hpp"
#include "host/types/every_kind.hpp"
#include "support/stage.hpp"

#include <random>

namespace graft::test {
namespace {

using host::SaveFormat;

class Damage : public Stage {
protected:
    Damage() {
        load({"saga_v1"});
        must(world().send(spawn("g.Hero", "hero"), "g.Gift"));
        must(world().add(spawn("g.Hero", "rival"), "g.Numbers"));
    }

    /// Adds most of what a save can hold.
    void enrich() {
        load({"steady", "kinds_v1"});
        set(spawn("k.Thing"), "k.Everything", "", everyKind);
        must(world().view().pool("s.Shot").remove());
        must(world().view().pool("s.Shot").create({.size = 9}));
        spawn("s.Turret");
        step(3);
    }

    std::string snapshot() const { return must(world().saveBytes(SaveFormat::snapshot)); }
    std::string open(const std::string& bytes) const {
        return outcome(world().openBytes(bytes, "save"));
    }

    /// Opens the JSON save with its first `from` replaced.
    std::string openEdited(std::string_view from, std::string_view to) const {
        std::string text = must(world().saveBytes(SaveFormat::json));
        return open(text.replace(text.find(from), from.size(), to));
    }

    /// What opens has to be a World that can run, and be saved and opened again.
    int survivorsOf(int trials, const std::string& original,
                    const std::function<void(std::string&)>& damage) {
        int survivors = 0;
        for (int trial = 0; trial < trials; ++trial) {
            std::string bytes = original;
            damage(bytes);
            const host::Result<host::World*> scratch = &runtime().createWorld();
            if ((*scratch)->openBytes(bytes, "save")) {
                ++survivors;
                (void)(*scratch)->step(1.0 / 60);
                EXPECT_EQ(outcome((*scratch)->openBytes(
                              must((*scratch)->saveBytes(SaveFormat::json)), "again")),
                          "ok");
            }
            must(runtime().endWorld(**scratch));
        }
        return survivors;
    }

    std::size_t below(std::size_t limit) { return random_() % limit; }

private:
    std::mt19937_64 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat
};

TEST_F(Damage, EveryTruncationOfASnapshotIsRefused) {
    const std::string whole = snapshot();
    for (std::size_t size = 1; size < whole.size(); ++size) {
        ASSERT_EQ(open(whole.substr(0, size)), "damaged: save: it is cut short") << size;
    }
    EXPECT_NE(open(""), "ok");
    EXPECT_EQ(open(whole + "x"), "damaged: save: it has bytes after its end");
    EXPECT_EQ(snapshot(), whole);
}

TEST_F(Damage, EveryFlippedBitOfASnapshotIsRefusedAndSoAreRandomSetsOfThem) {
    const std::string whole = snapshot();
    const auto flipped = [](std::string bytes, std::size_t bit) {
        bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ (1 << bit % 8));
        return bytes;
    };
    for (std::size_t bit = 0; bit < whole.size() * 8; ++bit) {
        ASSERT_NE(open(flipped(whole, bit)), "ok") << bit;
    }
    for (int trial = 0; trial < 2000; ++trial) {
        std::string bytes = whole;
        for (std::size_t count = 3 + 2 * below(20); count > 0; --count) {
            bytes = flipped(bytes, below(whole.size() * 8));
        }
        ASSERT_NE(open(bytes), "ok");
    }
    EXPECT_EQ(open(flipped(whole, 800)), "damaged: save: it is damaged: a checksum does not match");
    EXPECT_EQ(snapshot(), whole);
}

/// How much of the full search runs.
constexpr int fifths = isShortRun ? 1 : 5;

TEST_F(Damage, ASnapshotThatIsWrongUnderARightChecksumIsRefusedOrSound) {
    enrich();
    constexpr std::size_t content = 28;
    const int survivors = survivorsOf(120 * fifths, snapshot(), [&](std::string& bytes) {
        // Half of the time near the end, where the actors and the columns are.
        const std::size_t reach = below(2) == 0 ? bytes.size() - content - 4 : 900;
        char& byte = bytes[bytes.size() - 5 - below(reach)];
        byte = static_cast<char>(byte ^ (1 << below(8)));
        seal(bytes, content, bytes.size() - 4);
    });
    EXPECT_GT(survivors, 4 * fifths);
    EXPECT_LT(survivors, 100 * fifths);
}

TEST_F(Damage, AJsonSaveWithAWrongDigitIsRefusedOrSound) {
    enrich();
    const int survivors = survivorsOf(
        120 * fifths, must(world().saveBytes(SaveFormat::json)), [&](std::string& text) {
            const std::size_t digit = text.find_first_of("0123456789", below(text.size() * 3 / 4));
            text[digit] = static_cast<char>('0' + below(10));
        });
    EXPECT_GT(survivors, 4 * fifths);
    EXPECT_LT(survivors, 118 * fifths);
}

TEST_F(Damage, ANewerVersionIsRefusedByName) {
    std::string bytes = snapshot();
    bytes[8] = 3;
    seal(bytes, 0, 12);
    const std::string newer =
        "it is version 3, but this host reads up to version 2; use a newer Graft";
    EXPECT_EQ(open(bytes), "unsupported: save: " + newer);
    EXPECT_EQ(openEdited(R"("version": 2)", R"("version": 3)"),
              "unsupported: save:3: version: " + newer);
}

TEST_F(Damage, AMistakeInAJsonSaveIsToldByLineAndCauseAndChangesNothing) {
    const std::string before = snapshot();
    EXPECT_EQ(
        openEdited(R"("x":0)", R"("x":"far")"),
        R"(bad_value: save:5: actors[0] ("hero").components.g.Walker.x: expected a number, found "far")");
    EXPECT_TRUE(contains(openEdited(R"("hurt":)", R"("hart":)"), "(did you mean hurt?)"));
    EXPECT_TRUE(contains(openEdited(R"("#1:1")", R"("#0:1")"),
                         "save:6: actors[1] (\"rival\"): the handle #0:1 is taken twice"));
    EXPECT_TRUE(contains(openEdited(R"("row":1)", R"("row":0)"), "the row 0 is taken twice"));
    EXPECT_TRUE(contains(openEdited(R"("row":1)", R"("row":2000000000)"), "over_limit"));
    EXPECT_TRUE(contains(openEdited(R"("#1:1")", R"("#2000000000:1")"), "over_limit"));
    EXPECT_TRUE(contains(openEdited(R"("messages")", R"("mesages")"), "(did you mean messages?)"));
    EXPECT_TRUE(contains(open(R"({"actors": []})"), "a scene is loaded and not opened"));
    EXPECT_TRUE(contains(open(std::string(600, '[')), "nests deeper than 512 levels"));
    EXPECT_EQ(snapshot(), before);
}

TEST_F(Damage, AMisspeltKeyIsAnErrorInTheClockATimerAndAPoolToo) {
    enrich();
    EXPECT_TRUE(
        contains(openEdited(R"("timeScale")", R"("timescale")"), "(did you mean timeScale?)"));
    EXPECT_TRUE(
        contains(openEdited(R"("due":)", R"("intervall":1,"due":)"), "(did you mean interval?)"));
    EXPECT_TRUE(contains(openEdited(R"("grows")", R"("grow")"), "(did you mean grows?)"));
}

TEST_F(Damage, AMisspeltKeyIsAnErrorInATypeThatHasNoLayout) {
    EXPECT_TRUE(contains(openEdited(R"("types": {)", R"("types": {"z.Gone": {"parket": true},)"),
                         "(did you mean parked?)"));
}

TEST_F(Damage, DefaultsThatMultiplyThroughNestingAreRefused) {
    std::string type = R"("string")";
    std::string elements = '"' + std::string(1000, 'a') + '"';
    for (int level = 0; level < 12; ++level) {
        type.insert(0, R"({"struct": "z.Deep", "fields": [{"name": "all", "type": {"list": )");
        type.append(R"(}}], "defaults": {"all": [)").append(elements).append("]}}");
        elements = "{}, {}, {}, {}, {}, {}, {}, {}, {}, {}";
    }
    EXPECT_TRUE(contains(openEdited(R"("types": {)", R"("types": {"z.Deep": )" + type + ","),
                         "the fields that a save leaves out may stand for at most 4194304 values"));
}

TEST_F(Damage, AClockBeyondTheEndOfTimeIsRefused) {
    EXPECT_TRUE(contains(openEdited(R"("now":0)", R"("now":4611686018427387905)"),
                         "clock.now: expected a whole number from 0 to 4611686018427387904"));
}

TEST_F(Damage, TimeStopsAtItsEndAndTheWorldCanStillBeSaved) {
    load({"steady"});
    spawn("s.Turret");
    ASSERT_EQ(openEdited(R"("now":0)", R"("now":4611686018427387000)"), "ok");
    step(3);
    const std::string text = must(world().saveBytes(SaveFormat::json));
    EXPECT_TRUE(contains(text, R"("frame":3,"now":4611686018427387904,)"));
    EXPECT_EQ(open(text), "ok");
}

TEST_F(Damage, ARefusedSaveLeavesNoTraceOfItsTypes) {
    std::string text = must(world().saveBytes(SaveFormat::json));
    for (std::size_t at = 0; (at = text.find("g.Bag")) != std::string::npos;) {
        text[at] = 'z';
    }
    EXPECT_NE(open(text.replace(text.find(R"("row":1)"), 7, R"("row":0)")), "ok");
    EXPECT_TRUE(contains(get(named("hero"), "z.Bag"), "there is no component"));
}

TEST_F(Damage, AJsonSaveMayBeEditedByHand) {
    EXPECT_EQ(openEdited(R"("x":0,"hurt":false)", R"("x": 4e1 /* and not hurt */)"), "ok");
    EXPECT_EQ(get(named("hero"), "g.Walker", "x"), "40");

    std::string text = must(world().saveBytes(SaveFormat::json));
    const std::size_t line = text.find(R"({"handle":"#0:1")");
    EXPECT_EQ(open(text.erase(line, text.find('\n', line) - line)), "ok");
    EXPECT_EQ(world().count(), 1U);
    EXPECT_EQ(host::formatHandle(spawn("g.Hero")), "#2:1") << "a reference to it must stay stale";
    step();
}

}  // namespace
}  // namespace graft::test
