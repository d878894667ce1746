#include "support/counted_heap.hpp"
#include "support/shapes.hpp"
#include "support/stage.hpp"

#include <algorithm>

namespace graft::test {
namespace {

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
        // A sanitizer maps more for itself as it goes, but never a file.
        const std::string maps = readText("/proc/self/maps");
        return {std::ranges::count(maps, GRAFT_SANITIZED ? '/' : '\n'),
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

    const Holdings early = after(1, 20);
    const Holdings late = after(21, 1000);
    EXPECT_EQ(late.mappings, early.mappings);
    EXPECT_EQ(late.descriptors, early.descriptors);
    EXPECT_EQ(late.temporaryFiles, early.temporaryFiles);
    // The heap may round a block up. A leak of the smallest block in each reload would be 23 KB.
    EXPECT_LT(late.bytes, early.bytes + 4096);
    EXPECT_EQ(get(named("thing"), "s.Data"),
              R"({"score":7,"motto":"too long for a small string","even":9})");
}

}  // namespace
}  // namespace graft::test
