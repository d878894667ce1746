// What private copies need of the system.
#pragma once

#include <graft/host/result.hpp>

#include <filesystem>
#include <memory>
#include <string_view>

namespace graft::host {

/// A new folder in `parent`, with a name that begins with `prefix`, that only this user can enter.
Result<std::filesystem::path> makePrivateFolder(const std::filesystem::path& parent,
                                                std::string_view prefix);

/// A folder's owner holds its lock, which the system frees however the owner ends. Null if another
/// has it, or the folder is not this user's.
using FolderLock = std::shared_ptr<void>;
FolderLock lockFolder(const std::filesystem::path& path);

/// Writes a library into an empty folder, so that it finds the libraries that `original` finds
/// beside it. Gives its path.
Result<std::filesystem::path> writeCopy(const std::filesystem::path& original,
                                        std::string_view bytes,
                                        const std::filesystem::path& folder);

/// As much as it can. It follows no link, and throws nothing, since destructors call it.
void removeTree(const std::filesystem::path& path) noexcept;

}  // namespace graft::host
