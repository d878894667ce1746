#include "platform/files.hpp"

#include "platform/text.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {

Error tooLarge(const std::filesystem::path& path, std::size_t mostBytes) {
    const bool inGibibytes = mostBytes >> 30U != 0;
    return failure(GRAFT_ERROR_OVER_LIMIT, utf8Of(path), " is larger than the limit of ",
                   mostBytes >> (inGibibytes ? 30U : 20U), inGibibytes ? " GiB" : " MiB");
}

std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& directory) {
    Result<std::vector<std::filesystem::path>> entries = listDirectory(directory);
    return entries ? std::move(*entries) : std::vector<std::filesystem::path>();
}

Result<std::vector<std::filesystem::path>> listLibraries(const std::filesystem::path& directory) {
    Result<std::vector<std::filesystem::path>> entries = listDirectory(directory);
    if (entries) {
        std::erase_if(*entries, [](const std::filesystem::path& path) {
            return !isNamedLikeLibrary(path) || utf8Of(path.filename()).starts_with('.') ||
                   !stampOf(path);
        });
    }
    return entries;
}

}  // namespace graft::host
