#include "support/herd_stage.hpp"

namespace graft::test {
namespace {

using RowLoop = HerdStage;

// In a tile with gaps, the loop takes 64 rows without one as a stretch.
TEST_F(RowLoop, SkipsALaterRowThatIsStoppedWithinOrAcrossStretches) {
    constexpr std::size_t tile = 8 + 32 + 128;
    std::vector<Actor> goats(tile + 500);
    for (Actor& goat : goats) {
        goat = typed().spawn("herd.Goat");
    }
    const std::map<std::size_t, std::size_t> victims{
        {3, 4}, {70, 127}, {130, 192}, {200, 390}, {450, 499}};
    for (const auto& [butter, victim] : victims) {
        goats[tile + butter].get<herd::Butting>()->victim = goats[tile + victim];
    }
    must(goats[tile + 1].setActive(false));
    step();
    std::vector<std::size_t> skipped;
    for (std::size_t row = 0; row < 500; ++row) {
        const int ticks = goats[tile + row].get<herd::Butting>()->ticks;
        ASSERT_LE(ticks, 1);
        if (ticks == 0) {
            skipped.push_back(row);
        }
    }
    EXPECT_EQ(skipped, (std::vector<std::size_t>{1, 4, 127, 192, 390, 499}));
}

TEST_F(RowLoop, GivesTheSameHashWithWideVectorsAsWithout) {
#ifdef __x86_64__
    if (!static_cast<bool>(__builtin_cpu_supports("avx2"))) {
        GTEST_SKIP() << "this processor has no AVX2";
    }
#endif
    float whim = 0;
    for (const Actor cow : breed(1000)) {
        cow.get<herd::Grazing>()->whim = whim += 0.001F;
    }
    const std::string start = must(world().saveBytes(host::SaveFormat::snapshot));
    step(200);
    const std::uint64_t wide = world().hash();

    must(rebuild({"herd_v4"}));  // The same source, with GRAFT_NARROW_LOOPS.
    must(world().openBytes(start, "start"));
    step(200);
    EXPECT_EQ(world().hash(), wide);
}

}  // namespace
}  // namespace graft::test
