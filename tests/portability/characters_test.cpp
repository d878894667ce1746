// `char` has a sign on x86-64, and none on ARM64.
#include "support/stage.hpp"

#include <graft/graft.hpp>

namespace graft::test {
namespace {
namespace characters {

enum class Mark : char { low = 'a', high = '\xe9' };
GRAFT_ENUM(Mark, low, high);

struct Initial {
    char letter = '\xe9';
    Mark mark = Mark::high;
};
GRAFT_TYPE(Initial, "c.Initial");

}  // namespace characters

using Characters = Stage;

TEST_F(Characters, HaveTheSameValueOnEveryProcessor) {
    auto describe = [](Plugin& plugin) { plugin.archetype<characters::Initial>("c.Name"); };
    must(runtime().link(makePlugin("c", "1.0", describe)));
    EXPECT_EQ(get(spawn("c.Name"), "c.Initial"), R"({"letter":-23,"mark":"high"})");
}

}  // namespace
}  // namespace graft::test
