#include "os/linux/debug_files.hpp"

#include "base/checksum.hpp"
#include "os/files.hpp"

namespace graft::host {
namespace {

/// A link to the folder that a copy came from.
std::filesystem::path originLinkOf(std::filesystem::path copy) {
    return copy += ".origin";
}

}  // namespace

void noteOriginOfCopy(const std::filesystem::path& original, std::string_view bytes,
                      const std::filesystem::path& copy) {
    if (bytes.find(".gnu_debuglink") != std::string_view::npos) {
        std::error_code ignored;
        std::filesystem::create_directory_symlink(
            std::filesystem::canonical(original, ignored).parent_path(), originLinkOf(copy),
            ignored);
    }
}

std::optional<std::filesystem::path> findDebugFile(const std::filesystem::path& library,
                                                   std::string_view name, std::uint32_t checksum) {
    std::error_code error;
    const std::filesystem::path origin =
        std::filesystem::read_symlink(originLinkOf(library), error);
    const std::filesystem::path home = error ? library.parent_path() : origin;
    for (const std::filesystem::path& folder :
         {home, home / ".debug", "/usr/lib/debug" / home.relative_path()}) {
        const Result<std::string> bytes = readFile(folder / name, SIZE_MAX);
        if (bytes && checksumOf(*bytes) == checksum) {
            return folder / name;
        }
    }
    return std::nullopt;
}

}  // namespace graft::host
