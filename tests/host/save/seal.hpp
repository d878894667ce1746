#pragma once

#include <boost/crc.hpp>

#include <cstdint>
#include <cstring>
#include <string>

namespace graft::test {

/// Gives the bytes from `start` to `end` the checksum that follows them.
inline void seal(std::string& bytes, std::size_t start, std::size_t end) {
    boost::crc_32_type crc;
    crc.process_bytes(&bytes[start], end - start);
    const std::uint32_t sum = crc.checksum();
    std::memcpy(&bytes[end], &sum, sizeof(sum));
}

}  // namespace graft::test
