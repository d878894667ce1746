// Plugins that were built from shorter or longer structs than this host's.
#include "edited_headers.hpp"
#include "support/process.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

class Growth : public Stage {
protected:
    host::Report buildFrom(const EditedHeaders& headers) {
        mustRun({GRAFT_C_COMPILER, "-std=c11", "-shared", "-fPIC", "-I", headers.folder(),
                 inSource("tests/frozen/modest.c"), "-o", directory() / "modest.so"});
        return runtime().loadDirectories({directory()});
    }

    std::string wayAfterTwoFrames() {
        must(world().step(0.5));
        must(world().step(0.5));
        return get(named("snail"), "m.Trail", "way");
    }
};

TEST_F(Growth, APluginWithShorterStructsRunsOnThisHost) {
    EditedHeaders older;
    for (const auto& [header, name, firstCut] : std::vector<std::array<std::string, 3>>{
             {"plugin.h", "GraftPlugin", R"(void\* userData;)"},
             {"type.h", "GraftField", "uint32_t offset;"},
             {"type.h", "GraftTypeDesc", R"(const GraftEnumMember\* members;)"},
             {"component.h", "GraftTickHook", R"(const GraftSibling\* siblings;)"},
             {"component.h", "GraftComponentDesc", R"(const GraftTickHook\* fixedUpdate;)"},
             {"registrar.h", "GraftArchetypeComponent", R"(const void\* value;)"},
             {"registrar.h", "GraftWorldCallback", R"(void\* userData;)"},
             {"world.h", "GraftSpawn", "GraftText layer;"},
             {"world.h", "GraftWorldApi", R"(GraftStatus \(\*destroy\))"},
             {"clock.h", "GraftClockState", "double time;"},
             {"batch.h", "GraftTick", "uint64_t frame;"},
             {"batch.h", "GraftBatch", R"(const GraftInterrupt\* interrupt;)"}}) {
        older.edit(header, joined(firstCut, R"([^}]*(\} )", name, ";)"), "$1");
    }
    ASSERT_EQ(outcome(buildFrom(older)), "ok");
    EXPECT_EQ(wayAfterTwoFrames(), "1.5");
    EXPECT_EQ(outcome(runtime().reload({"modest"})), "ok");
    EXPECT_EQ(wayAfterTwoFrames(), "5.0");
}

TEST_F(Growth, APluginThatNeedsANewerAbiIsRefusedWithBothVersions) {
    must(buildFrom(EditedHeaders()));
    const host::Report report = [&] {
        buildFrom(EditedHeaders()
                      .raiseVersion(GRAFT_ABI_VERSION + 1)
                      .append("world.h", "GraftSpawn", "uint64_t team"));
        return runtime().reload({"modest"});
    }();
    EXPECT_TRUE(contains(outcome(report), "abi_mismatch: "));
    EXPECT_TRUE(contains(outcome(report),
                         "modest.so: it needs ABI " + std::to_string(GRAFT_ABI_VERSION + 1) +
                             ", but this host has ABI " + std::to_string(GRAFT_ABI_VERSION)));
    EXPECT_EQ(wayAfterTwoFrames(), "1.5");
}

}  // namespace
}  // namespace graft::test
