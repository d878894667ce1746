// What private copies need of the system.
#pragma once

#include <graft/host/result.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace graft::host {

/// The folder for temporary files. If code cannot run from there, another folder of this user from
/// which it can, if there is one.
std::filesystem::path defaultPlaceForCopies();

/// A new folder in `parent`, with a name that begins with `prefix`, that only this user can enter.
Result<std::filesystem::path> makePrivateFolder(const std::filesystem::path& parent,
                                                std::string_view prefix);

/// A folder's owner holds its lock, which the system frees however the owner ends. Null if another
/// has it, or the folder is not this user's.
using FolderLock = std::shared_ptr<void>;
FolderLock lockFolder(const std::filesystem::path& path);

/// Whether other libraries will be bound to a copy.
enum class Linked { no, yes };

/// Writes a library into an empty folder, with what it needs from beside `original`. Gives its
/// path.
Result<std::filesystem::path> writeCopy(const std::filesystem::path& original, std::string bytes,
                                        const std::filesystem::path& folder, Linked linked);

/// Deletes as much as it can. It follows no link, and throws nothing, since destructors call it.
void removeTree(const std::filesystem::path& path) noexcept;

}  // namespace graft::host
