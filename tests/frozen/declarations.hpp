// What a copy of the C headers declares. It understands only the plain C that those are written in.
#pragma once

#include "support/scratch.hpp"

#include <map>
#include <string>
#include <vector>

namespace graft::test {

struct Declarations {
    struct Member {
        std::string name;
        /// Such as "uint32_t count".
        std::string text;
    };

    /// `include` is the folder that has `header`. What else that needs may be today's ABI.
    explicit Declarations(const fs::path& include, const char* header = "graft/abi/plugin.h");

    std::map<std::string, std::vector<Member>> structs;
    /// Those of numbers and of pointers to functions, whole.
    std::vector<std::string> typedefs;
    /// By name, the prototypes of those that a library exports.
    std::map<std::string, std::string> functions;
    /// By name, their expressions.
    std::map<std::string, std::string> enumerators;
    /// Those that begin with GRAFT_, by name and parameters.
    std::map<std::string, std::string> macros;
};

inline fs::path frozenHeaders() {
    return inSource("tests/frozen/abi1/include");
}

/// Version 1 of the host's C API.
inline fs::path frozenHostHeaders() {
    return inSource("tests/frozen/host1/include");
}

inline fs::path todaysHeaders() {
    return inSource("sdk/include");
}

}  // namespace graft::test
