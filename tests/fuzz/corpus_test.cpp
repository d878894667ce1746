#include "support/scratch.hpp"
#include "targets.hpp"

#include <gtest/gtest.h>

namespace graft::fuzz {

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
void PrintTo(const Target& target, std::ostream* out) {
    *out << target.name;
}

namespace {

namespace fs = std::filesystem;

class Corpus : public testing::TestWithParam<Target> {};

TEST_P(Corpus, TheSeedsAreAcceptedAndNoInputBreaksAPromise) {
    const std::vector<std::string> seeds = GetParam().seeds();
    ASSERT_FALSE(seeds.empty());
    for (const std::string& seed : seeds) {
        EXPECT_TRUE(GetParam().run(seed)) << "seed " << &seed - seeds.data() + 1;
    }
    std::error_code hasNoFindings;
    for (const fs::path& file : fs::directory_iterator(
             test::inSource("tests/fuzz/corpus") / GetParam().name, hasNoFindings)) {
        SCOPED_TRACE(file);
        EXPECT_NO_THROW(GetParam().run(test::readText(file)));
    }
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Corpus, testing::ValuesIn(targets().begin(), targets().end()));

}  // namespace
}  // namespace graft::fuzz
