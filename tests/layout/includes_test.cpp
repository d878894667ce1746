#include "support/checks.hpp"
#include "support/process.hpp"

namespace graft::test {
namespace {

/// What the check objects to in a tree; nothing if it passes.
std::string objections(const fs::path& root) {
    Process check({GRAFT_CMAKE, "-D", "ROOT=" + root.string(), "-P",
                   std::string(GRAFT_SOURCE_DIR) + "/tests/layout/check_includes.cmake"});
    return check.finish() == 0 ? "" : "failed: " + check.errors();
}

TEST(IncludeDirection, HoldsInThisTree) {
    EXPECT_EQ(objections(GRAFT_SOURCE_DIR), "");
}

TEST(IncludeDirection, EachKindOfBreachIsFound) {
    for (const auto& [file, header] :
         {std::pair("host/src/storage/a.cpp", "\"invoke/invoker.hpp\""),
          {"host/src/storage/a.cpp", "\"../invoke/invoker.hpp\""},
          {"host/src/reload/a.cpp", "<dlfcn.h>"},
          {"host/src/os/a.cpp", "<unistd.h>"},
          {"host/src/os/windows/a.cpp", "\"os/linux/signals.hpp\""},
          {"sandbox/a.cpp", "<windows.h>"},
          {"host/include/graft/host/a.hpp", "<spdlog/spdlog.h>"},
          {"sdk/include/graft/a.hpp", "<vector>"},
          {"sdk/include/graft/abi/a.h", "<stdbool.h>"},
          {"plugins/arena/a.cpp", "<graft/host/runtime.hpp>"},
          {"sandbox/a.cpp", "\"storage/storage.hpp\""}}) {
        const Scratch tree;
        writeText(tree / file, std::string("#include ") + header + "\n");
        EXPECT_TRUE(contains(objections(tree.path()), std::string(file) + " includes " + header));
    }
}

}  // namespace
}  // namespace graft::test
