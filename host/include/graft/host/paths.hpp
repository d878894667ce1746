// Graft's texts are UTF-8 everywhere. On Windows, `path::string` and the constructor of `path` use
// another encoding, so convert with these.
#pragma once
#include <graft/hide_macros.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace graft::host {

std::filesystem::path pathFromUtf8(std::string_view text);
std::string utf8Of(const std::filesystem::path& path);

/// How the name of a plugin's file ends.
#ifdef _WIN32
inline constexpr std::string_view pluginExtension = ".dll";
#else
inline constexpr std::string_view pluginExtension = ".so";
#endif

}  // namespace graft::host

#include <graft/restore_macros.h>
