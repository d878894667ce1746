#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace graft::common {

/// For a struct of floats. Unlike `==` it tells 0 from -0, as the World's hash does, and finds a
/// NaN equal to itself.
template <class Floats>
bool haveSameBits(const Floats& one, const Floats& other) {
    using Bits = std::array<std::uint32_t, sizeof(Floats) / sizeof(float)>;
    return std::bit_cast<Bits>(one) == std::bit_cast<Bits>(other);
}

}  // namespace graft::common
