#include "support/counted_heap.hpp"
#include "support/shapes.hpp"
#include "support/stage.hpp"

#include <malloc.h>

#include <algorithm>

namespace graft::test {
namespace {

/// More builds than the host remembers after it has retired them.
constexpr std::uint32_t warmUp = 40;

/// No two are alike: each has its fields in another order and of other widths than the last, and
/// one field that the last lacked.
Shape layoutOf(std::uint32_t build) {
    Shape shape =
        dataOf({{.kind = build % 2 == 0 ? "int32" : "int64", .field = "score"},
                {.kind = "string", .field = "motto"},
                {.kind = "uint16", .number = build, .field = build % 2 == 0 ? "even" : "odd"},
                {.kind = "transient", .field = "cache"}});
    std::rotate(shape.parts.begin(), shape.parts.begin() + build % 4, shape.parts.end());
    return shape;
}

class Endurance : public Stage {
protected:
    struct Holdings {
        std::ptrdiff_t mappedFiles;
        std::ptrdiff_t mappings;
        std::ptrdiff_t descriptors;
        std::ptrdiff_t temporaryFiles;
        std::size_t bytes;
    };

    Holdings after(std::uint32_t firstBuild, std::uint32_t lastBuild) {
        for (std::uint32_t build = firstBuild; build <= lastBuild && !HasFailure(); ++build) {
            installShape(layoutOf(build), directory());
            const host::Report report = must(runtime().reload());
            EXPECT_EQ(report.migratedValues, world().count());
            EXPECT_TRUE(report.plugins.at(0).unmapped);
            step();
            hostLog();
        }
        const std::string maps = readText("/proc/self/maps");
        return {std::ranges::count(maps, '/'), std::ranges::count(maps, '\n'),
                std::distance(fs::directory_iterator("/proc/self/fd"), {}),
                std::distance(fs::recursive_directory_iterator(temporaries()), {}),
                bytesInUse() - maps.capacity()};
    }
};

TEST_F(Endurance, AThousandChangesOfLayoutLeaveNothingBehind) {
    installShape(layoutOf(0), directory());
    load({});
    for (int i = 0; i < 20; ++i) {
        set(spawn("s.Thing", "thing"), "s.Data", "",
            R"({"score": 7, "motto": "too long for a small string", "even": 9})");
    }

    const Holdings early = after(1, warmUp);
    const Holdings late = after(warmUp + 1, isShortRun ? 100 : 1000);
    EXPECT_EQ(late.mappedFiles, early.mappedFiles);
    // A sanitizer maps more for itself as it goes. The addresses of retired builds stay reserved,
    // and such mappings merge with their neighbours by chance.
    EXPECT_TRUE(GRAFT_SANITIZED || late.mappings <= early.mappings + warmUp)
        << early.mappings << " and then " << late.mappings;
    EXPECT_EQ(late.descriptors, early.descriptors);
    EXPECT_EQ(late.temporaryFiles, early.temporaryFiles);
    // The heap may round a block up. A leak of the smallest block in each reload would be 23 KB.
    EXPECT_LT(late.bytes, early.bytes + 4096);
    EXPECT_EQ(get(named("thing"), "s.Data"),
              R"({"score":7,"motto":"too long for a small string","even":9})");
}

TEST_F(Endurance, MigrationsReuseTheirMemoryWhileTheEngineKeepsSmallObjects) {
    if (GRAFT_SANITIZED) {
        GTEST_SKIP() << "a sanitizer has a heap of its own";
    }
    load({"narrowed_v1"});
    for (int i = 0; i < 2000; ++i) {
        spawn("narrowed.Mule");
    }
    std::vector<std::string> kept;
    kept.reserve(4096);
    const auto heapAfter = [&](std::uint32_t reloads) {
        for (std::uint32_t i = 0; i < reloads; ++i) {
            EXPECT_EQ(rebuild({i % 2 == 0 ? "narrowed_v2" : "narrowed_v1"}).migratedValues, 2000U);
            hostLog();
            for (std::size_t size = 20; size < 120; size += 8) {
                kept.emplace_back(size, 'x');
            }
        }
        return mallinfo2().arena;
    };

    const std::size_t early = heapAfter(warmUp);
    // The strings take 55 KB. Each migration makes a column of 128 KB, and those must not add up.
    EXPECT_LT(heapAfter(50), early + 1'500'000);
}

}  // namespace
}  // namespace graft::test
