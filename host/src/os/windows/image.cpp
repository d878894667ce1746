#include "os/image.hpp"

#include "os/loaded_images.hpp"
#include "os/windows/pe_file.hpp"

#include <graft/abi/plugin.h>

#include <algorithm>
#include <array>

#if !defined(__x86_64__) && !defined(_M_X64)
#error "On Windows, Graft knows x86-64 only"
#endif

namespace graft::host {

Status checkImage(std::string_view bytes) {
    if (!std::string_view("MZ").starts_with(bytes.substr(0, 2))) {
        return failure(GRAFT_ERROR_NOT_A_PLUGIN, "is not a shared library");
    }
    const PeFile file(bytes);
    if (file.headers().Signature == IMAGE_NT_SIGNATURE) {
        if (file.headers().FileHeader.Machine != IMAGE_FILE_MACHINE_AMD64) {
            return failure(GRAFT_ERROR_LOAD_FAILED, "was built for another architecture");
        }
        if ((file.headers().FileHeader.Characteristics & IMAGE_FILE_DLL) == 0) {
            return failure(GRAFT_ERROR_NOT_A_PLUGIN, "is not a shared library");
        }
        if (file.isWhole()) {
            return {};
        }
    }
    return failure(GRAFT_ERROR_INCOMPLETE_FILE, "is truncated or not completely written (",
                   bytes.size(), " bytes)");
}

bool beginsLikeImage(std::string_view bytes) {
    return bytes.starts_with("MZ");
}

bool exportsPluginEntry(std::string_view bytes) {
    return PeFile(bytes).exports(GRAFT_PLUGIN_ENTRY_NAME);
}

bool mayStayMapped(std::string_view bytes) {
    return bytes.find("__cxa_thread_atexit") != std::string_view::npos;
}

// A DLL's static destructors are written for the loader's lock, under which no thread can end.
bool mayJoinThreads(std::string_view /*bytes*/) {
    return false;
}

// The names of the functions that it imports, as MinGW, MSVC and C spell them.
bool callsTracy(std::string_view bytes) {
    return std::ranges::any_of(
        std::array{"_ZN5tracy", "@tracy@@", "___tracy_"},
        [&](const char* part) { return bytes.find(part) != std::string_view::npos; });
}

bool callsProgram(std::string_view bytes) {
    const std::filesystem::path host = fileOfModule(moduleAt(reinterpret_cast<void*>(&checkImage)));
    return std::ranges::any_of(PeFile(bytes).imports(), [&](const PeFile::Import& each) {
        return matchesImport(host, each.library) ||
               matchesImport(fileOfModule(nullptr), each.library);
    });
}

std::vector<SymbolTable::Symbol> symbolsOf(std::string_view bytes) {
    const PeFile file(bytes);
    const IMAGE_OPTIONAL_HEADER64& header = file.headers().OptionalHeader;
    std::vector<SymbolTable::Symbol> table;
    for (const PeFile::Function& function : file.functions()) {
        table.push_back({function.address, 0, function.name});
    }
    // The last function ends with the code.
    table.push_back({std::uint64_t{header.BaseOfCode} + header.SizeOfCode, 0, {}});
    return table;
}

}  // namespace graft::host
