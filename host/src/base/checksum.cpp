#include "base/checksum.hpp"

#include <boost/crc.hpp>

namespace graft::host {

std::uint32_t checksumOf(std::string_view bytes) {
    boost::crc_32_type crc;
    crc.process_bytes(bytes.data(), bytes.size());
    return crc.checksum();
}

}  // namespace graft::host
