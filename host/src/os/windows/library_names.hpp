// Windows resolves an import to any loaded DLL of that name. So each copy that others link needs a
// name of its own in the process.
#pragma once

#include <filesystem>

namespace graft::host {

/// The path itself if its name is free, and otherwise one with the last three letters changed. The
/// name stays taken for as long as the path's folder exists.
std::filesystem::path claimLibraryName(std::filesystem::path path);

/// The path that has claimed a name. Empty if none has.
std::filesystem::path ownerOfName(const std::filesystem::path& name);

}  // namespace graft::host
