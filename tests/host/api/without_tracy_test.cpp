// The Tracy adapter in a build that has no Tracy. For the other case, see tests/tracy.
#include <graft/tools/tracy.hpp>

#include <gtest/gtest.h>

namespace graft::test {
namespace {

TEST(WithoutTracy, TheAdapterLeavesTheRuntimeWithoutAProfiler) {
    host::Runtime runtime;
    const tools::TracyProfiler profiler(runtime, {.perActor = true});
    EXPECT_EQ(runtime.profiler(), nullptr);
}

}  // namespace
}  // namespace graft::test
