#include "system/fonts.hpp"

#include <windows.h>

#include <array>
#include <fstream>

namespace graft::sandbox {

SystemFonts findSystemFonts() {
    std::array<wchar_t, MAX_PATH> windows{};
    ::GetSystemWindowsDirectoryW(windows.data(), MAX_PATH);
    const auto fileOf = [&](const char* name) {
        const std::filesystem::path file = std::filesystem::path(windows.data()) / "Fonts" / name;
        return std::ifstream(file) ? file : std::filesystem::path();
    };
    return {fileOf("tahoma.ttf"), fileOf("tahomabd.ttf"), fileOf("consola.ttf")};
}

}  // namespace graft::sandbox
