#include "os/loaded_images.hpp"

#include "os/imports.hpp"
#include "os/windows/pe_file.hpp"

#include <psapi.h>

#include <span>

namespace graft::host {
namespace {

LoadedImage imageOfModule(HMODULE module) {
    const auto base = reinterpret_cast<std::uintptr_t>(module);
    const auto* const headers = headersOfModule(base);
    LoadedImage image;
    image.file = fileOfModule(module);
    image.whole = {base, base + headers->OptionalHeader.SizeOfImage};
    image.isRuntime =
        isRuntimeLibrary(utf8Of(image.file.filename())) || isSystemFolder(image.file.parent_path());
    const IMAGE_DATA_DIRECTORY& imports =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT];
    for (const IMAGE_SECTION_HEADER& section :
         std::span(IMAGE_FIRST_SECTION(headers), headers->FileHeader.NumberOfSections)) {
        const std::uintptr_t begin = base + section.VirtualAddress;
        const AddressRange range{begin, begin + section.Misc.VirtualSize};
        if ((section.Characteristics & IMAGE_SCN_MEM_EXECUTE) != 0) {
            image.code = {image.code.end != 0 ? image.code.begin : begin, range.end};
        } else if ((section.Characteristics & IMAGE_SCN_MEM_WRITE) != 0 &&
                   !range.holds(base + imports.VirtualAddress)) {
            image.data.push_back(range);
        }
    }
    for (const auto* each = pointerTo<IMAGE_IMPORT_DESCRIPTOR>(base + imports.VirtualAddress);
         imports.Size != 0 && each->Name != 0; ++each) {
        image.imports.emplace_back(pointerTo<const char>(base + each->Name));
    }
    return image;
}

}  // namespace

std::vector<LoadedImage> loadedImages(Copies /*copies*/) {
    std::vector<HMODULE> modules(4096);
    DWORD size = 0;
    ::K32EnumProcessModules(::GetCurrentProcess(), modules.data(),
                            static_cast<DWORD>(std::span(modules).size_bytes()), &size);
    std::vector<LoadedImage> images;
    for (HMODULE module : modules) {
        if (LoadedImage image = imageAt(module); image.whole.end != 0) {
            images.push_back(std::move(image));
        }
    }
    return images;
}

LoadedImage programImage() {
    return imageAt(::GetModuleHandleW(nullptr));
}

// It counts as a user of the module meanwhile, since another thread may free it.
LoadedImage imageAt(const void* address) {
    HMODULE module = nullptr;
    if (address == nullptr ||
        ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, static_cast<LPCWSTR>(address),
                             &module) == FALSE) {
        return {};
    }
    const std::unique_ptr<HINSTANCE__, decltype(&::FreeLibrary)> held(module, ::FreeLibrary);
    return imageOfModule(module);
}

bool matchesImport(const std::filesystem::path& file, std::string_view import) {
    return ::_wcsicmp(file.filename().c_str(), pathFromUtf8(import).filename().c_str()) == 0;
}

// The loader rewrites code and constants. But the headers have the time and checksum of the link.
bool differsFromFile(const LoadedImage& image, std::string_view bytes) {
    const auto* const mapped = headersOfModule(image.whole.begin);
    const PeFile file(bytes);
    return mapped->FileHeader.TimeDateStamp != file.headers().FileHeader.TimeDateStamp ||
           mapped->OptionalHeader.CheckSum != file.headers().OptionalHeader.CheckSum;
}

// A function that calls nothing may have no entry.
bool isFunctionStart(std::uintptr_t address) {
    DWORD64 image = 0;
    const RUNTIME_FUNCTION* const function = ::RtlLookupFunctionEntry(address, &image, nullptr);
    return function != nullptr ? image + function->BeginAddress == address : address % 16 == 0;
}

}  // namespace graft::host
