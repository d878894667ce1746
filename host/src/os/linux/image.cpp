#include "os/image.hpp"

#include "base/text.hpp"
#include "os/imports.hpp"
#include "os/linux/elf_file.hpp"
#include "os/loaded_images.hpp"
#include "os/this_process.hpp"

#include <graft/abi/plugin.h>

#include <dlfcn.h>

#include <algorithm>

namespace graft::host {
namespace {

#if defined(__x86_64__)
constexpr Elf64_Half thisMachine = EM_X86_64;
#elif defined(__aarch64__)
constexpr Elf64_Half thisMachine = EM_AARCH64;
#else
#error "Graft knows the ELF machine numbers of x86-64 and AArch64 only"
#endif

bool isWhole(const ElfFile& file) {
    const auto segmentFits = [&](const Elf64_Phdr& segment) {
        return file.holds(segment.p_offset, segment.p_filesz);
    };
    const auto sectionFits = [&](const Elf64_Shdr& section) {
        return section.sh_type == SHT_NOBITS || file.holds(section.sh_offset, section.sh_size);
    };
    if (file.valueOf(DT_SYMTAB) == 0 || !std::ranges::all_of(file.segments(), segmentFits)) {
        return false;
    }
    const auto sections = file.sections();
    // The section names come last. A file that was sized first and is filled in order has zeros
    // there.
    return file.header().e_shnum == 0 || (file.header().e_shstrndx < sections.size() &&
                                          std::ranges::all_of(sections, sectionFits) &&
                                          sections[file.header().e_shstrndx].sh_type == SHT_STRTAB);
}

/// Whether it takes a function from elsewhere whose name has any of these parts.
bool importsAny(const ElfFile& file, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(file.dynamicSymbols(), [&](const Elf64_Sym& symbol) {
        return symbol.st_shndx == SHN_UNDEF && std::ranges::any_of(parts, [&](auto part) {
                   return file.nameAt(symbol.st_name).find(part) != std::string_view::npos;
               });
    });
}

}  // namespace

Status checkImage(std::string_view bytes) {
    const std::string_view magic(ELFMAG, SELFMAG);
    if (!magic.starts_with(bytes.substr(0, magic.size()))) {
        return failure(GRAFT_ERROR_NOT_A_PLUGIN, "is not a shared library");
    }
    if (bytes.size() >= sizeof(Elf64_Ehdr)) {
        const ElfFile file(bytes);
        const Elf64_Ehdr& header = file.header();
        if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != thisMachine) {
            return failure(GRAFT_ERROR_LOAD_FAILED, "was built for another architecture");
        }
        if (header.e_type != ET_DYN) {
            return failure(GRAFT_ERROR_NOT_A_PLUGIN, "is not a shared library");
        }
        if (isWhole(file)) {
            return {};
        }
    }
    return failure(GRAFT_ERROR_INCOMPLETE_FILE, "is truncated or not completely written (",
                   bytes.size(), " bytes)");
}

bool beginsLikeImage(std::string_view bytes) {
    return bytes.starts_with(ELFMAG);
}

bool exportsPluginEntry(std::string_view bytes) {
    const ElfFile file(bytes);
    return std::ranges::any_of(file.dynamicSymbols(), [&](const Elf64_Sym& symbol) {
        return symbol.st_shndx != SHN_UNDEF &&
               file.nameAt(symbol.st_name) == GRAFT_PLUGIN_ENTRY_NAME;
    });
}

bool mayStayMapped(std::string_view bytes) {
    const ElfFile file(bytes);
    return (file.valueOf(DT_FLAGS_1) & DF_1_NODELETE) != 0 ||
           importsAny(file, {"__cxa_thread_atexit"});
}

bool mayJoinThreads(std::string_view bytes) {
    return importsAny(ElfFile(bytes), {"_join", "4joinEv", "WaitThread"});
}

bool callsTracy(std::string_view bytes) {
    return importsAny(ElfFile(bytes), {"_ZN5tracy", "___tracy_"});
}

bool callsProgram(std::string_view bytes) {
    const ElfFile file(bytes);
    const LoadedImage host = imageAt(&thisMachine);
    const AddressRange program = programImage().code;
    const auto namesHost = [&](const std::string& name) { return matchesImport(host.file, name); };
    return std::ranges::any_of(importsOf(bytes), namesHost) ||
           std::ranges::any_of(file.dynamicSymbols(), [&](const Elf64_Sym& symbol) {
               if (symbol.st_shndx != SHN_UNDEF) {
                   return false;
               }
               const std::string name(file.nameAt(symbol.st_name));
               const auto found =
                   reinterpret_cast<std::uintptr_t>(::dlsym(RTLD_DEFAULT, name.c_str()));
               return program.holds(found) && !isRuntimeSupport(found);
           });
}

std::vector<SymbolTable::Symbol> symbolsOf(std::string_view bytes) {
    const ElfFile file(bytes);
    std::vector<SymbolTable::Symbol> table;
    const auto add = [&](const Elf64_Sym& symbol, std::string_view name) {
        const unsigned type = ELF64_ST_TYPE(symbol.st_info);
        if ((type == STT_FUNC || type == STT_OBJECT) && symbol.st_size != 0 &&
            symbol.st_shndx != SHN_UNDEF) {
            table.push_back({symbol.st_value, symbol.st_size, name});
        }
    };
    const auto sections = file.sections();
    const auto all = std::ranges::find(sections, Elf64_Word{SHT_SYMTAB}, &Elf64_Shdr::sh_type);
    if (all == sections.end() || all->sh_link >= sections.size()) {
        for (const Elf64_Sym& symbol : file.dynamicSymbols()) {
            add(symbol, file.nameAt(symbol.st_name));
        }
        return table;
    }
    for (const Elf64_Sym& symbol :
         file.table<Elf64_Sym>(all->sh_offset, all->sh_size / sizeof(Elf64_Sym))) {
        add(symbol, file.textAt(sections[all->sh_link].sh_offset + symbol.st_name));
    }
    return table;
}

}  // namespace graft::host
