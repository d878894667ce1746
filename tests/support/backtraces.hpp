// Comparing a backtrace with the source of a fixture.
#pragma once

#include <graft/host/fault.hpp>

#include <gtest/gtest.h>

#include <string>
#include <string_view>

namespace graft::test {

/// The number of the line of a fixture's source that ends in the comment `// mark`.
unsigned markedLine(std::string_view source, std::string_view mark);

/// The same as "source:line".
std::string markedPlace(std::string_view source, std::string_view mark);

testing::AssertionResult passesThrough(const host::Fault& fault, std::string_view source,
                                       std::string_view mark);

}  // namespace graft::test
