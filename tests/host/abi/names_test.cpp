#include "support/descriptor_stage.hpp"

namespace graft::test {
namespace {

using ReservedNames = DescriptorStage;

TEST_F(ReservedNames, ThoseThatNothingCouldReachAreRefused) {
    EXPECT_TRUE(contains(linkStruct([](GraftTypeDesc&, std::vector<GraftField>& fields) {
                             fields[0].name = GRAFT_TEXT("a.b");
                         }),
                         "the field a.b has a dot or a bracket"));
    EXPECT_TRUE(contains(linkStruct([](GraftTypeDesc& desc, std::vector<GraftField>&) {
                             desc.name = GRAFT_TEXT("@1");
                         }),
                         "that of a script slot"));
    EXPECT_TRUE(
        contains(outcome(runtime().link({sizeof(GraftPlugin), GRAFT_ABI_VERSION,
                                         GRAFT_TEXT("graft"), GRAFT_TEXT("1"), nullptr, nullptr})),
                 "the name graft is the host's own"));
    EXPECT_EQ(plugins(), Trace{});
}

}  // namespace
}  // namespace graft::test
