// The two ways to ship: plugins linked into the program, or loaded where they are.
#include "support/pilot.hpp"
#include "support/stage.hpp"
#include "support/this_process.hpp"

namespace graft::test {
namespace {

class Linked : public testing::Test {
protected:
    /// After 1,000 frames. It has nowhere to put a private copy.
    std::uint64_t hashOf(const std::string& program, const fs::path& scene) const {
        Process game({inBuild("bin/" + program + GRAFT_PROGRAM_SUFFIX), scene},
                     {temporariesIn(plugins / "missing")});
        EXPECT_EQ(game.finish(), 0) << game.errors();
        return std::stoull(game.output(), nullptr, 16);
    }

    /// The same in the sandbox, which loads them. One frame more must make a difference.
    static std::uint64_t hashOfLoaded(const fs::path& directory, const fs::path& scene) {
        Pilot game({directory, "--scene", scene, "--headless"});
        game.value("step 1000");
        const std::string hash = *game.value("hash").as<std::string>();
        game.value("step");
        EXPECT_NE(*game.value("hash").as<std::string>(), hash);
        return std::stoull(hash, nullptr, 16);
    }

    Scratch plugins;
};

TEST_F(Linked, PluginsInCAndCppPlayAsTheyDoWhenLoaded) {
    install("game", plugins.path());
    install("saga_v1", plugins.path());
    fs::copy(inBuild("samples/languages/c/battery" GRAFT_SUFFIX), plugins.path());
    const fs::path scene = inSource("tests/fixtures/shipped.json");
    EXPECT_EQ(hashOf("shipped-mixture", scene), hashOfLoaded(plugins.path(), scene));
}

#ifndef _WIN32
TEST_F(Linked, PluginsKeepTheirOwnTypesStaticsAndLibrariesOfOneName) {
    install("twin1", plugins.path());
    install("twin2", plugins.path());
    const fs::path scene = plugins / "scene.json";
    writeText(scene, R"({"actors": [{"components": {"twin1.Thing": {}, "twin2.Thing": {}}}]})");
    EXPECT_EQ(hashOf("shipped-twins", scene), hashOfLoaded(plugins.path(), scene));
}
#endif

#if GRAFT_HAS_ARENA
TEST_F(Linked, TheDemoWithAllStandardPluginsPlaysAsItDoesWhenLoaded) {
    const fs::path demo = inBuild("lib/graft/plugins/arena");
    EXPECT_EQ(hashOf("shipped-arena", demo / "scene.json"),
              hashOfLoaded(demo, demo / "scene.json"));
}
#endif

class InPlace : public Stage {
protected:
    InPlace() : Stage(host::forShipping()) {}
};

TEST_F(InPlace, APluginRunsFromItsOwnFileAndNothingIsWritten) {
    load({"crowd_v1"});
    const GraftActor actor = spawn("crowd.Person");
    step(3);
    EXPECT_EQ(get(actor, "crowd.Walker", "steps"), "3");
    EXPECT_EQ(mappedUnder(directory()).size(), 1U);
    EXPECT_TRUE(fs::is_empty(temporaries()));
}

TEST_F(InPlace, AReloadIsRefusedAndAnUnloadKeepsTheData) {
    load({"crowd_v1"});
    const GraftActor actor = spawn("crowd.Person");
    step();
    EXPECT_TRUE(contains(outcome(runtime().reload({"crowd"})), "in place"));
    runtime().watch();
    EXPECT_TRUE(contains(hostLog(), "in place"));

    must(runtime().unload("crowd"));
    EXPECT_EQ(mappedUnder(directory()).size(), 0U);
    must(runtime().load("crowd"));
    step();
    EXPECT_EQ(get(actor, "crowd.Walker", "steps"), "2");
}

using Frugal = Stage;

TEST_F(Frugal, APluginWithNoExceptionsAndNoRttiTakesOverFromOneWithBoth) {
    load({"game"});
    const GraftActor hero = spawn("game.Hero");
    set(hero, "game.Health", "title", R"("too long for a small string")");
    writeText(directory() / "game" GRAFT_SUFFIX, readText(fixture("frugal")));
    EXPECT_EQ(runtime().reload().outcome, host::Report::Outcome::applied);
    must(world().send(hero, "game.Hit", host::Value::Object{{"damage", 30}}));
    step(2);
    EXPECT_EQ(get(hero, "game.Health"),
              R"({"hp":71.0,"title":"too long for a small string","mood":"calm"})");
}

}  // namespace
}  // namespace graft::test
