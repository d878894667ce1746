#pragma once

#include <cstdint>
#include <string_view>

namespace graft::host {

/// CRC-32, as zlib and PNG have it.
std::uint32_t checksumOf(std::string_view bytes);

}  // namespace graft::host
