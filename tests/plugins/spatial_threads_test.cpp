#include "support/standard_stage.hpp"

namespace graft::test {
namespace {

using Seekers = StandardStage;

TEST_F(Seekers, OnWorkersFindTheirNeighboursWhileAllOfThemMove) {
    load({"seekers"});
    linkEngine<core::Transform>({"core"});
    std::vector<GraftActor> row;
    for (int i = 0; i < 3000; ++i) {
        const core::Transform place{{static_cast<float>(i), 0, 0}};
        row.push_back(engine().spawn("s.Seeker", place).handle());
    }
    frames(3);
    for (std::size_t i = 3; i + 3 < row.size(); ++i) {
        const Fields fields = actor("engine", row[i]).fields();
        ASSERT_EQ(fields.read("s.Seeker", "nearest").handle(), row[i - 1]);
        ASSERT_EQ(fields.read("s.Seeker", "neighbours").integer(), 6);
    }
    EXPECT_EQ(get(row.back(), "core.Transform", "position.y"), "3.0");
}

}  // namespace
}  // namespace graft::test
