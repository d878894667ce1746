// Limits that no other test reaches. Each refusal has to name its limit.
#include "fixtures/tracer.hpp"
#include "support/descriptor_stage.hpp"

namespace graft::test {
namespace {

using TypeLimits = DescriptorStage;
using WorldLimits = TracerStage;
using FileLimits = TracerStage;

TEST_F(TypeLimits, SizeAndAlignment) {
    const std::string refusal =
        "over_limit: raw: d.Raw: a type may have 1 MiB, aligned to 4096 at most";
    EXPECT_EQ(linkStruct([](auto& type, auto&) { type.size = (1U << 20U) + 4; }), refusal);
    EXPECT_EQ(linkStruct([](auto& type, auto&) { type.size = type.alignment = 8192; }), refusal);
    EXPECT_EQ(linkStruct([](auto& type, auto&) {
                  type.size = 1U << 20U;
                  type.alignment = 4096;
              }),
              "ok");
}

TEST_F(TypeLimits, Nesting) {
    EXPECT_EQ(linkLevels(std::vector<std::uint32_t>(32, 1)),
              "over_limit: raw: d.Level31: a type may nest 32 levels deep");
    EXPECT_EQ(linkLevels(std::vector<std::uint32_t>(31, 1)), "ok");
}

TEST_F(TypeLimits, TheLengthOfAName) {
    const auto linkNamed = [&](const std::string& name) {
        return linkStruct([&](auto& type, auto&) { type.name = detail::toText(name); });
    };
    EXPECT_TRUE(contains(linkNamed(std::string(256, 'a')), "a name has 1 to 255 bytes"));
    EXPECT_EQ(linkNamed(std::string(255, 'a')), "ok");
}

TEST_F(TypeLimits, TheMembersOfAnEnum) {
    const std::vector<GraftEnumMember> members(4097, {sizeof(GraftEnumMember), GRAFT_TEXT("a"), 0});
    EXPECT_EQ(linkStruct([&](auto& type, auto&) {
                  type.kind = GRAFT_KIND_ENUM;
                  type.element = GRAFT_TYPE_INT64;
                  type.members = members.data();
                  type.memberCount = static_cast<std::uint32_t>(members.size());
              }),
              "over_limit: raw: d.Raw: there may be at most 4096 members, not 4097");
}

TEST_F(WorldLimits, Layers) {
    for (int layer = 1; layer < 4096; ++layer) {
        must(world().setPresented(std::to_string(layer), false));
    }
    const std::string limit = "a World has at most 4096 layers";
    EXPECT_EQ(outcome(world().setPresented("more", false)), "over_limit: " + limit);
    EXPECT_EQ(outcome(world().spawn({.layer = "more"})), "over_limit: " + limit);
    EXPECT_TRUE(contains(
        outcome(world().loadSceneText(R"({"actors": [{"layer": "more"}]})", "level")), limit));
    EXPECT_EQ(outcome(world().spawn({.layer = "4095"})), "ok");
}

TEST_F(WorldLimits, TheLengthOfAFrame) {
    EXPECT_EQ(outcome(world().step(3601)),
              "invalid_argument: a frame lasts from 0 to 3600 seconds, not 3601");
    EXPECT_EQ(outcome(world().step(3600)), "ok");
}

TEST_F(WorldLimits, TheWaitOfATimer) {
    const Actor x = typed(given("", "x"));
    EXPECT_FALSE(x.sendAfter(2e9, tracer::Sky{}));
    EXPECT_TRUE(contains(outcome(typed().lastFailure()), "from 0 to 1000000000 seconds"));
    EXPECT_FALSE(x.sendAfter(1, tracer::Sky{}, 2e9));
    EXPECT_TRUE(x.sendAfter(1e9, tracer::Sky{}, 1e9));
}

TEST_F(WorldLimits, FixedSteps) {
    const Clock clock = typed().clock();
    EXPECT_EQ(outcome(clock.setFixedStep(3601)),
              "invalid_argument: a fixed step is 0, or from a microsecond to an hour, not 3601 "
              "seconds");
    EXPECT_EQ(
        outcome(clock.setFixedStep(1, 10'001)),
        "invalid_argument: the limit of fixed steps in a frame is from 1 to 10000, not 10001");
    EXPECT_EQ(outcome(clock.setFixedStep(3600, 10'000)), "ok");
}

TEST_F(WorldLimits, TheSizeOfAPool) {
    EXPECT_EQ(outcome(typed().pool("t.Single").create({.size = (1U << 24U) + 1})),
              "over_limit: a pool has at most 16777216 instances");
}

TEST_F(WorldLimits, TheTermsOfAQuery) {
    GraftTerm term{};
    term.structSize = sizeof(term);
    term.type = idOf("t.A");
    const std::vector<GraftTerm> terms(GRAFT_MAX_TERMS + 1, term);
    GraftQuery query{};
    query.structSize = sizeof(query);
    query.terms = terms.data();
    query.termCount = static_cast<std::uint32_t>(terms.size());
    query.visit = [](auto...) -> GraftStatus { return GRAFT_OK; };
    EXPECT_EQ(outcome(detail::call<&GraftQueriesApi::run>(typed().context(), &query)),
              "over_limit: a query has at most 32 terms");
}

TEST_F(FileLimits, AChainOfPrefabs) {
    const auto loadChain = [&](int links) {
        std::string text = R"({"prefabs": {"1": {})";
        for (int link = 2; link <= links; ++link) {
            text += R"(, ")" + std::to_string(link) + R"(": {"archetype": ")";
            text += std::to_string(link - 1) + R"("})";
        }
        text += R"(}, "actors": [{"archetype": ")" + std::to_string(links) + R"("}]})";
        return outcome(world().loadSceneText(text, "level"));
    };
    EXPECT_TRUE(contains(loadChain(65), "a chain of more than 64"));
    EXPECT_EQ(loadChain(64), "ok");
}

TEST_F(FileLimits, TheNestingOfASavedType) {
    std::string type = R"("int32")";
    for (int level = 0; level < 40; ++level) {
        type.insert(0, R"({"list": )").append("}");
    }
    type = R"({"struct": "z.Deep", "fields": [{"name": "all", "type": )" + type + "}]}";
    std::string text = must(world().saveBytes(host::SaveFormat::json));
    const std::string types = R"("types": {)";
    text.replace(text.find(types), types.size(), types + R"("z.Deep": )" + type);
    EXPECT_TRUE(
        contains(outcome(world().openBytes(text, "save")), "a type may nest 32 levels deep"));
}

TEST_F(FileLimits, TheSizeOfAPlugin) {
    const fs::path file = directory() / "tracer" GRAFT_SUFFIX;
    fs::resize_file(file, (std::uintmax_t{2} << 30U) + 1);
    EXPECT_TRUE(contains(outcome(runtime().reload()), "is larger than the limit of 2 GiB"));
}

TEST_F(FileLimits, TheSizeOfAnAsset) {
    writeText(directory() / "huge.txt", "");
    fs::resize_file(directory() / "huge.txt", (std::uintmax_t{64} << 20U) + 1);
    std::string_view text;
    EXPECT_TRUE(contains(outcome(typed().asset("huge.txt").readText(text)),
                         "is larger than the limit of 64 MiB"));
}

}  // namespace
}  // namespace graft::test
