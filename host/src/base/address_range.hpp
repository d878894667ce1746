#pragma once

#include <cstdint>

namespace graft::host {

struct AddressRange {
    bool holds(std::uintptr_t address) const { return begin <= address && address < end; }

    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;
};

template <class Target = void>
Target* pointerTo(std::uintptr_t address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader and the kernel give numbers
    return reinterpret_cast<Target*>(address);
}

}  // namespace graft::host
