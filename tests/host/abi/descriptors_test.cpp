// The registrar, called with what the C++ SDK would never pass.
#include "support/descriptor_stage.hpp"

namespace graft::test {
namespace {

using Descriptors = DescriptorStage;

TEST_F(Descriptors, OfAnImpossibleLayoutAreRefused) {
    EXPECT_TRUE(contains(linkStruct([](auto&, auto& fields) { fields[1].offset = 8; }),
                         "b is misaligned or lies outside"));
    EXPECT_TRUE(
        contains(linkStruct([](auto&, auto& fields) { fields[1].offset = 0; }), "a and b overlap"));
    EXPECT_TRUE(contains(linkStruct([](auto&, auto& fields) { fields[1].type = 999; }),
                         "999 did not come from addType"));
    EXPECT_TRUE(contains(linkStruct([](auto&, auto& fields) { fields[1].name = GRAFT_TEXT("a"); }),
                         "two fields named a"));
    EXPECT_TRUE(contains(linkStruct([](auto& type, auto&) { type.fields = nullptr; }),
                         "array of fields is null"));
    EXPECT_TRUE(
        contains(linkStruct([](auto& type, auto&) { type.alignment = 3; }), "a power of two"));
    EXPECT_TRUE(
        contains(linkStruct([](auto& type, auto&) { type.size = 1U << 30U; }), "over_limit"));
    EXPECT_TRUE(contains(linkStruct([](auto& type, auto&) { type.kind = 77; }),
                         "does not know the kind 77"));
    EXPECT_TRUE(contains(linkStruct([](auto& type, auto&) { type.kind = GRAFT_KIND_STRING; }),
                         "lacks some of its accessor"));
    EXPECT_EQ(linkStruct([](auto&, auto&) {}), "ok");
}

TEST_F(Descriptors, OfAVariantNeedAnAlternative) {
    EXPECT_EQ(linkStruct([](auto& type, auto&) {
                  type.kind = GRAFT_KIND_VARIANT;
                  type.fieldCount = 0;
              }),
              "bad_description: raw: d.Raw: a variant needs an alternative");
}

TEST_F(Descriptors, MayNotMultiplyTheirPartsThroughNesting) {
    EXPECT_EQ(linkLevels({128, 128, 64}),
              "over_limit: raw: d.Level2: a type may have 1048576 parts, counting those of its "
              "parts");
}

TEST_F(Descriptors, WithTooManyFieldsAreToldTheLimit) {
    EXPECT_EQ(linkLevels({4097}),
              "over_limit: raw: d.Level0: there may be at most 4096 fields, not 4097");
    EXPECT_EQ(linkLevels({4096}), "ok");
}

TEST_F(Descriptors, ThatForgetTheirSizeAreRefused) {
    EXPECT_EQ(
        linkStruct([](auto& type, auto&) { type.structSize = 0; }),
        "bad_description: raw: a descriptor's structSize is 0; set it to the struct's sizeof");

    const std::string sizeless =
        "bad_description: raw: d.Raw: a table of its operations has no structSize";
    const GraftValueOps ops{};
    EXPECT_EQ(linkStruct([&](auto& type, auto&) { type.ops = &ops; }), sizeless);
    const GraftContainerOps container{};
    EXPECT_EQ(linkStruct([&](auto& type, auto&) { type.container = &container; }), sizeless);
}

}  // namespace
}  // namespace graft::test
