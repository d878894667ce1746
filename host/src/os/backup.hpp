#pragma once

#include <graft/host/result.hpp>

#include <filesystem>
#include <string_view>

namespace graft::host {

/// Keeps what `file` holds as FILE.bak, or as FILE.bak2 and so on if that name is taken. The backup
/// gets the file's permissions. Gives its path.
Result<std::filesystem::path> writeBackup(const std::filesystem::path& file,
                                          std::string_view content);

}  // namespace graft::host
