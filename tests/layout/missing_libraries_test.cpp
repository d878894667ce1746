// Configures Graft as on a system that lacks optional libraries.
#include "support/checks.hpp"
#include "support/process.hpp"

namespace graft::test {
namespace {

class MissingLibraries : public testing::Test {
protected:
    /// Gives CMake's warnings.
    std::string configure(Words options) {
        options.insert(options.begin(),
                       {GRAFT_CMAKE, std::string("-DCMAKE_CXX_COMPILER=") + GRAFT_CXX_COMPILER,
                        "-S", GRAFT_SOURCE_DIR, "-B", tree_.path(), "-G", "Ninja"});
        Process cmake(std::move(options));
        EXPECT_EQ(cmake.finish(), 0) << cmake.errors();
        return cmake.errors();
    }

    std::string summary() const { return readText(tree_ / "missing.txt"); }

private:
    Scratch tree_;
};

TEST_F(MissingLibraries, OneWarningSaysWhatIsLostAndItsCureButNotWhatIsSwitchedOff) {
    const std::string warnings =
        configure({"-DGRAFT_LUA_LIBRARY=OFF", "-DCMAKE_DISABLE_FIND_PACKAGE_Fontconfig=ON",
                   "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON"});
    EXPECT_TRUE(contains(warnings, "PARTS OF GRAFT ARE LEFT OUT"));
    EXPECT_EQ(warnings.find("CMake Warning"), warnings.rfind("CMake Warning"));
    for (const char* part : {"the arena demo", "liblua5.4-dev", "the sandbox's window",
                             "libfontconfig-dev", "the tests", "libgtest-dev"}) {
        EXPECT_TRUE(contains(warnings, part));
        EXPECT_TRUE(contains(summary(), part));
    }

    EXPECT_EQ(
        configure({"-DGRAFT_WITH_LUA=OFF", "-DGRAFT_WITH_WINDOW=OFF", "-DGRAFT_BUILD_TESTS=OFF"}),
        "");
    EXPECT_EQ(summary(), "");
}

}  // namespace
}  // namespace graft::test
