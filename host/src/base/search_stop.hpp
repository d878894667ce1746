#pragma once

#include <cstdint>

namespace graft::host {

/// The search for pointers into retired code does not enter an allocation that begins with this. It
/// is for the host's own records, which store such addresses but never use them.
struct SearchStop {
    static constexpr std::uintptr_t word = 0x6772'6166'7470'6167;

    std::uintptr_t mark = word;
};

}  // namespace graft::host
