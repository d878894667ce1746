// Makes the game's images and sounds. Each function throws if it cannot write a file.
#pragma once

#include <filesystem>
#include <string_view>

namespace platformer::art {

void paintPictures(const std::filesystem::path& folder);
void composeSounds(const std::filesystem::path& folder);

/// The running game sees the old file or the new one, and never a part.
void replaceFile(const std::filesystem::path& file, std::string_view bytes);

}  // namespace platformer::art
