// The fonts that the system has for the window.
#pragma once

#include <filesystem>

namespace graft::sandbox {

/// TrueType files that can be read. A path is empty if the system has no such file.
struct SystemFonts {
    std::filesystem::path text;
    std::filesystem::path bold;
    std::filesystem::path code;
};

SystemFonts findSystemFonts();

}  // namespace graft::sandbox
