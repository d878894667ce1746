// Debug information that lies in a file of its own.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace graft::host {

/// If the library with these bytes names such a file, lets `findDebugFile` find it from the copy.
void noteOriginOfCopy(const std::filesystem::path& original, std::string_view bytes,
                      const std::filesystem::path& copy);

/// The file that a library's section .gnu_debuglink names, in the places where gdb looks. One with
/// another checksum is of another build.
std::optional<std::filesystem::path> findDebugFile(const std::filesystem::path& library,
                                                   std::string_view name, std::uint32_t checksum);

}  // namespace graft::host
