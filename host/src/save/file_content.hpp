// Telling Graft's kinds of file apart, so that none is written over another.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace graft::host {

enum class FileContent { save, recording, profile, image, scene, config, clip, script, library };

/// Nothing for a file of no such kind, and if there is no regular file. It also knows a file that
/// has a mistake, or is cut short.
std::optional<FileContent> contentOf(const std::filesystem::path& path);

/// Such as "a scene".
std::string_view wordsFor(FileContent content);

}  // namespace graft::host
