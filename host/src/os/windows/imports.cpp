#include "os/imports.hpp"

#include "os/private_copy.hpp"
#include "os/windows/library_names.hpp"
#include "os/windows/pe_file.hpp"

#include <algorithm>
#include <array>

namespace graft::host {

std::vector<std::string> importsOf(std::string_view bytes) {
    std::vector<std::string> names;
    for (const PeFile::Import& each : PeFile(bytes).imports()) {
        names.push_back(each.library);
    }
    return names;
}

std::vector<SearchFolder> searchFoldersOf(std::string_view /*bytes*/,
                                          const std::filesystem::path& file) {
    return {{file.parent_path()}, {fileOfModule(nullptr).parent_path()}};
}

std::filesystem::path fixedFileOf(const std::filesystem::path& importer,
                                  const std::string& import) {
    return isPrivateCopy(importer) ? ownerOfName(pathFromUtf8(import)) : std::filesystem::path();
}

bool isSystemFolder(const std::filesystem::path& folder) {
    std::array<wchar_t, MAX_PATH> windows{};
    const UINT size = ::GetSystemWindowsDirectoryW(windows.data(), windows.size());
    return ::_wcsnicmp(folder.c_str(), windows.data(), size) == 0;
}

bool isRuntimeLibrary(std::string_view name) {
    constexpr std::array<std::string_view, 13> names{
        "api-ms-",   "ext-ms-",  "kernel32.", "kernelbase.", "ntdll.",         "msvcr",  "msvcp",
        "vcruntime", "ucrtbase", "libgcc_s_", "libstdc++-",  "libwinpthread-", "libc++."};
    return std::ranges::any_of(names, [&](std::string_view each) {
        return name.size() >= each.size() &&
               ::_strnicmp(name.data(), each.data(), each.size()) == 0;
    });
}

// A DLL has its own of each.
std::vector<std::string> sharedVariablesOf(std::string_view /*bytes*/) {
    return {};
}

// A copy's name is as long as its original's.
void editForCopy(std::string& bytes, std::span<const Binding> bindings,
                 std::span<const std::string> /*sharedVariables*/) {
    for (const PeFile::Import& each : PeFile(bytes).imports()) {
        const auto binding = std::ranges::find(bindings, each.library, &Binding::import);
        if (binding != bindings.end()) {
            utf8Of(binding->copy.filename()).copy(&bytes[each.nameOffset], each.library.size());
        }
    }
}

}  // namespace graft::host
