#include "os/loaded_images.hpp"

#include "os/imports.hpp"
#include "os/linux/dynamic_section.hpp"
#include "os/linux/elf_file.hpp"
#include "os/private_copy.hpp"
#include "os/this_process.hpp"

#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <span>

namespace graft::host {
namespace {

AddressRange rangeOf(const dl_phdr_info& object, const Elf64_Phdr& segment) {
    const std::uintptr_t begin = object.dlpi_addr + segment.p_vaddr;
    return {begin, begin + segment.p_memsz};
}

void extend(AddressRange& range, AddressRange more) {
    range = {range.end != 0 ? range.begin : more.begin, more.end};
}

bool liesAmongCopies(std::string_view file) {
    const std::size_t folder = file.find(copyFolderPrefix);
    return folder != std::string_view::npos && folder > 0 && file[folder - 1] == '/' &&
           file.find('/', folder) != std::string_view::npos;
}

LoadedImage outlineOf(const dl_phdr_info& object) {
    LoadedImage image;
    for (const Elf64_Phdr& segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
        if (segment.p_type == PT_LOAD) {
            extend(image.whole, rangeOf(object, segment));
        }
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) {
            extend(image.code, rangeOf(object, segment));
        }
    }
    return image;
}

LoadedImage imageOf(const dl_phdr_info& object) {
    LoadedImage image = outlineOf(object);
    image.file = object.dlpi_name;
    image.isRuntime = isRuntimeLibrary(object.dlpi_name);
    AddressRange constant;
    for (const Elf64_Phdr& segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
        const AddressRange range = rangeOf(object, segment);
        if (segment.p_type == PT_DYNAMIC) {
            image.imports =
                DynamicSection{pointerTo<Elf64_Dyn>(range.begin), object.dlpi_addr}.needed();
        } else if (segment.p_type == PT_GNU_RELRO) {
            constant = range;
        } else if (segment.p_type == PT_LOAD && (segment.p_flags & (PF_X | PF_W)) == PF_W) {
            image.data.push_back(range);
        }
    }
    for (AddressRange& data : image.data) {
        data.begin = constant.holds(data.begin) ? std::min(constant.end, data.end) : data.begin;
    }
    return image;
}

struct Visit {
    /// Zero stands for any image.
    std::uintptr_t wanted = 0;
    bool takesAll = false;
    Copies copies = Copies::described;
    std::vector<LoadedImage> images{};
    bool isComplete = true;
};

/// It runs under the loader's lock, through which nothing may be thrown.
int visitObject(dl_phdr_info* object, std::size_t /*size*/, void* argument) {
    auto& visit = *static_cast<Visit*>(argument);
    const auto isWanted = [&](const Elf64_Phdr& segment) {
        return visit.wanted == 0 || rangeOf(*object, segment).holds(visit.wanted);
    };
    try {
        if (std::ranges::any_of(std::span(object->dlpi_phdr, object->dlpi_phnum), isWanted)) {
            const bool isOutlined =
                visit.copies == Copies::outlined && liesAmongCopies(object->dlpi_name);
            visit.images.push_back(isOutlined ? outlineOf(*object) : imageOf(*object));
        }
    } catch (const std::bad_alloc&) {
        visit.isComplete = false;
    }
    return visit.takesAll || visit.images.empty() ? 0 : 1;
}

std::vector<LoadedImage> findImages(Visit visit) {
    ::dl_iterate_phdr(visitObject, &visit);
    if (!visit.isComplete) {
        throw std::bad_alloc();
    }
    return std::move(visit.images);
}

/// A sanitizer puts gaps between constants, and would report a read of a gap.
[[gnu::no_sanitize_address]] bool isAt(std::uintptr_t address, std::string_view bytes) {
    const volatile char* mapped = pointerTo<const char>(address);
    for (const char byte : bytes) {
        if (*mapped++ != byte) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::vector<LoadedImage> loadedImages(Copies copies) {
    return findImages({.takesAll = true, .copies = copies});
}

LoadedImage programImage() {
    return std::move(findImages({}).front());
}

LoadedImage imageAt(const void* address) {
    std::vector<LoadedImage> images = address != nullptr
                                          ? findImages({reinterpret_cast<std::uintptr_t>(address)})
                                          : std::vector<LoadedImage>();
    return images.empty() ? LoadedImage() : std::move(images.front());
}

bool matchesImport(const std::filesystem::path& file, std::string_view import) {
    return file.native() == import || file.filename().native() == import;
}

// The first segment holds the table of segments. If it matches, the others are where the file says.
// A debugger's breakpoints change code.
bool differsFromFile(const LoadedImage& image, std::string_view bytes) {
    const ElfFile file(bytes);
    const Elf64_Word changing = isDebugged() ? PF_W | PF_X : PF_W;
    return std::ranges::any_of(file.segments(), [&](const Elf64_Phdr& segment) {
        return segment.p_type == PT_LOAD && (segment.p_flags & changing) == 0 &&
               !isAt(image.whole.begin + segment.p_vaddr,
                     bytes.substr(segment.p_offset, segment.p_filesz));
    });
}

bool isFunctionStart(std::uintptr_t address) {
    // It takes its argument for a return address, and looks at the byte before.
    return _Unwind_FindEnclosingFunction(pointerTo(address + 1)) == pointerTo(address);
}

}  // namespace graft::host
