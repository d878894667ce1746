#include "support/backtraces.hpp"

#include "support/scratch.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <stdexcept>

namespace graft::test {

unsigned markedLine(std::string_view source, std::string_view mark) {
    const std::string text = readText(fs::path(GRAFT_SOURCE_DIR "/tests/fixtures") / source);
    const std::size_t at = text.find("// " + std::string(mark) + "\n");
    if (at == std::string::npos) {
        throw std::runtime_error("no line is marked " + std::string(mark));
    }
    return 1 + static_cast<unsigned>(std::ranges::count(text.substr(0, at), '\n'));
}

std::string markedPlace(std::string_view source, std::string_view mark) {
    return std::string(source) + ":" + std::to_string(markedLine(source, mark));
}

testing::AssertionResult passesThrough(const host::Fault& fault, std::string_view source,
                                       std::string_view mark) {
    const unsigned line = markedLine(source, mark);
    const bool found = std::ranges::any_of(fault.backtrace, [&](const host::Fault::Frame& frame) {
        return frame.line == line && frame.file.ends_with(source);
    });
    return testing::AssertionResult(found)
           << "looked for " << source << ":" << line << " in " << host::toJson(toValue(fault));
}

}  // namespace graft::test
