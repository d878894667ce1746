// The libraries that are mapped into this process.
#pragma once

#include "base/address_range.hpp"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

struct LoadedImage {
    std::filesystem::path file;
    AddressRange whole;
    AddressRange code;
    /// Its variables.
    std::vector<AddressRange> data;
    std::vector<std::string> imports;
    /// It belongs to the system's core or to a language's runtime.
    bool isRuntime = false;
};

/// A game may have hundreds of private copies. Of an `outlined` one, all but `whole` and `code` may
/// be left out, which is several times as fast.
enum class Copies { described, outlined };

/// The program comes first.
std::vector<LoadedImage> loadedImages(Copies copies = Copies::described);

LoadedImage programImage();

/// The image that holds the address. Empty if there is none.
LoadedImage imageAt(const void* address);

/// Whether an import of that name stands for the file.
bool matchesImport(const std::filesystem::path& file, std::string_view import);

/// Whether the image was made from other bytes than these, judging by its constants and code.
bool differsFromFile(const LoadedImage& image, std::string_view bytes);

/// For an address in an image's code.
bool isFunctionStart(std::uintptr_t address);

}  // namespace graft::host
