#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <cstdlib>
#include <sstream>
#include <string>

namespace graft::test {

/// Tries a RapidCheck property at a fixed seed. GRAFT_PROPERTY_SEED and GRAFT_PROPERTY_RUNS ask for
/// another seed, and for more runs.
template <class Property>
testing::AssertionResult holds(int runs, int largestSize, const Property& property) {
    const auto setting = [](const char* name, int otherwise) {
        const char* text = std::getenv(name);
        return text != nullptr ? std::stoi(text) : otherwise;
    };
    rc::detail::TestParams search;
    search.seed = static_cast<std::uint64_t>(setting("GRAFT_PROPERTY_SEED", 1));
    search.maxSuccess = setting("GRAFT_PROPERTY_RUNS", runs);
    search.maxSize = largestSize;
    rc::detail::TestListenerAdapter silent;
    const std::unordered_map<std::string, rc::detail::Reproduce> noReplays;
    const rc::detail::TestResult result =
        rc::detail::checkTestable(property, rc::detail::TestMetadata(), search, silent, noReplays);
    std::ostringstream report;
    rc::detail::printResultMessage(result, report);
    return testing::AssertionResult(result.is<rc::detail::SuccessResult>()) << report.str();
}

}  // namespace graft::test
