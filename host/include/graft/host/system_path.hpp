#pragma once
#include <graft/hide_macros.h>

#include <filesystem>

namespace graft::host {

/// The same file, spelled so that the system opens it however long its path is. On Windows a path
/// near or over 260 characters becomes absolute, with `\\?\` in front. Any other stays as it is.
std::filesystem::path systemPathOf(const std::filesystem::path& path);

}  // namespace graft::host

#include <graft/restore_macros.h>
