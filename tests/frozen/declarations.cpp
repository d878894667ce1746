#include "declarations.hpp"

#include "support/process.hpp"

#include <regex>
#include <sstream>

namespace graft::test {
namespace {

std::string preprocessed(const fs::path& include, const char* header, const char* option) {
    const Scratch scratch;
    // So that nothing of the system's headers is in the result.
    writeText(scratch / "stddef.h", "");
    writeText(scratch / "stdint.h", "");
    return mustRun({GRAFT_C_COMPILER, "-std=c11", "-E", option, "-nostdinc", "-I", scratch.path(),
                    "-I", todaysHeaders(), "-x", "c", include / header});
}

template <class Visitor>
void forEachMatch(const std::string& text, const char* pattern, Visitor visit) {
    const std::regex expression(pattern);
    std::for_each(std::sregex_iterator(text.begin(), text.end(), expression),
                  std::sregex_iterator(), visit);
}

std::vector<Declarations::Member> membersIn(const std::string& body) {
    static const std::regex name(R"(\(\*(\w+)\)|(\w+)(?:\[.*\])?$)");
    std::vector<Declarations::Member> members;
    std::istringstream parts(body);
    for (std::string text; std::getline(parts >> std::ws, text, ';');) {
        std::smatch found;
        if (!std::regex_search(text, found, name)) {
            throw std::runtime_error("cannot read the member " + text);
        }
        members.push_back({found.str(1) + found.str(2), text});
    }
    return members;
}

}  // namespace

Declarations::Declarations(const fs::path& include, const char* header) {
    const std::string code = preprocessed(include, header, "-P");
    forEachMatch(code, R"(struct (\w+) \{([^}]*)\})",
                 [&](const std::smatch& match) { structs[match[1]] = membersIn(match[2]); });
    forEachMatch(code, "typedef (?!struct)[^;]*;",
                 [&](const std::smatch& match) { typedefs.push_back(match[0]); });
    forEachMatch(code, R"re("default"\)\)\)\s+([^;(]*\b(graft\w+)\([^;]*;))re",
                 [&](const std::smatch& match) { functions[match[2]] = match[1]; });
    forEachMatch(code, R"((GRAFT_\w+) = ([^,}]*))",
                 [&](const std::smatch& match) { enumerators[match[1]] = match[2]; });
    forEachMatch(preprocessed(include, header, "-dM"), R"(#define (GRAFT_\S+) (.*))",
                 [&](const std::smatch& match) { macros[match[1]] = match[2]; });
}

}  // namespace graft::test
