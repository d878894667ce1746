// MinGW writes its debug information as DWARF, of which Windows' DbgHelp reads nothing.
#pragma once

#include "os/windows/pe_file.hpp"

#include <optional>
#include <string>

namespace graft::host {

struct SourcePlace {
    std::string file;
    unsigned line = 0;
};

/// Of an address in the image, from the line tables of DWARF 2 to 5. For inlined code it is the
/// innermost place.
std::optional<SourcePlace> placeByDwarf(const PeFile& image, std::uint64_t address);

}  // namespace graft::host
