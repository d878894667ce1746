#pragma once
#include <graft/hide_macros.h>

#include <graft/host/result.hpp>

#include <filesystem>
#include <string_view>

namespace graft::host {

/// Reads a file or a pipe to its end. More than `mostBytes` gives GRAFT_ERROR_OVER_LIMIT.
Result<std::string> readFile(const std::filesystem::path& path, std::size_t mostBytes);

/// Replaces the file in one step, so that it is whole at any moment.
Status writeDurably(const std::filesystem::path& path, std::string_view bytes);

bool isUtf8(std::string_view bytes);

/// Bytes that are not UTF-8 are left out.
std::u16string toUtf16(std::string_view text);

}  // namespace graft::host

#include <graft/restore_macros.h>
