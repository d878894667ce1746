#pragma once

#include "support/process.hpp"

#include <iomanip>
#include <iostream>

namespace graft::test {

/// What a running sandbox holds.
struct Holdings {
    /// Of anonymous memory that is resident.
    std::ptrdiff_t kilobytes;
    std::ptrdiff_t mappings;
    std::ptrdiff_t descriptors;
    std::ptrdiff_t temporaryFiles;
};

Holdings holdingsOf(const Process& process, const fs::path& temporaries);

/// Prints the verdict too. `room` is the share by which the amount may grow.
bool staysFlat(const char* what, std::ptrdiff_t early, std::ptrdiff_t late, double room);

/// Throws unless the sandbox ends by itself and leaves no temporary file.
void endInGoodOrder(Process& process, const fs::path& temporaries);

template <class... Cells>
void printRow(const Cells&... cells) {
    ((std::cout << std::setw(13) << cells), ...) << std::endl;
}

}  // namespace graft::test
