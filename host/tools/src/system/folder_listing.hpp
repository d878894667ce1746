#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace graft::tools {

using PathFilter = std::function<bool(const std::filesystem::path& path)>;

/// For each file, numbers that a save changes, such as its size and the time of its last write.
using FileStamps = std::map<std::filesystem::path, std::array<std::int64_t, 4>>;

struct FolderListing {
    /// Empty, or why the folder cannot be listed.
    std::string problem;
    FileStamps files{};
    /// Links to folders are left out.
    std::vector<std::filesystem::path> folders{};
};

/// Lists only the files that pass `isWanted`.
FolderListing listFolder(const std::filesystem::path& folder, const PathFilter& isWanted);

}  // namespace graft::tools
