#include "os/imports.hpp"

#include "os/files.hpp"
#include "os/linux/elf_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sstream>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

void addSearchPath(std::string_view list, const fs::path& home,
                   std::vector<SearchFolder>& folders) {
    std::istringstream entries{std::string(list)};
    for (std::string entry; std::getline(entries, entry, ':');) {
        std::string path = entry;
        for (const std::string_view token : {"$ORIGIN", "${ORIGIN}"}) {
            if (entry.starts_with(token)) {
                path.replace(0, token.size(), home.string());
            }
        }
        folders.push_back({absolutePathOf(path), path == entry && isSystemFolder(path)});
    }
}

bool isSharedVariable(const Elf64_Sym& symbol) {
    const unsigned binding = ELF64_ST_BIND(symbol.st_info);
    const unsigned type = ELF64_ST_TYPE(symbol.st_info);
    return symbol.st_shndx != SHN_UNDEF && (binding == STB_GNU_UNIQUE || binding == STB_WEAK) &&
           (type == STT_OBJECT || type == STT_TLS);
}

template <class Record>
void store(std::string& bytes, const ElfFile::Placed<Record>& record) {
    std::memcpy(&bytes[record.offset], static_cast<const Record*>(&record), sizeof(Record));
}

/// The loader keeps the first definition of a unique symbol for good, and gives it to all later
/// builds. A weak one is looked up anew, but in the library before those that it links.
void editSymbols(std::string& bytes, std::span<const std::string> sharedVariables) {
    const ElfFile file(bytes);
    for (ElfFile::Placed<Elf64_Sym>& symbol : file.dynamicSymbols()) {
        if (!isSharedVariable(symbol)) {
            continue;
        }
        symbol.st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol.st_info));
        if (std::ranges::binary_search(sharedVariables, file.nameAt(symbol.st_name))) {
            symbol.st_shndx = SHN_UNDEF;
            symbol.st_value = 0;
        }
        store(bytes, symbol);
    }
}

std::uint64_t toNextPage(std::uint64_t number) {
    const auto page = static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
    return (number + page - 1) / page * page;
}

/// Appends a segment that holds `content`, and gives the content's address. The table of segments
/// has no room to grow, so it moves there too.
std::uint64_t appendSegment(std::string& bytes, std::string_view content) {
    const ElfFile file(bytes);
    ElfFile::Placed<Elf64_Ehdr> header{file.header(), 0};
    std::vector<Elf64_Phdr> segments(file.segments().begin(), file.segments().end());
    std::uint64_t address = 0;
    for (const Elf64_Phdr& segment : segments) {
        address = std::max(address, toNextPage(segment.p_vaddr + segment.p_memsz));
    }
    header.e_phoff = toNextPage(bytes.size());
    const std::uint64_t tableSize = ++header.e_phnum * sizeof(Elf64_Phdr);
    const std::uint64_t size = tableSize + content.size();
    segments.push_back(
        {PT_LOAD, PF_R, header.e_phoff, address, address, size, size, toNextPage(1)});
    for (Elf64_Phdr& segment : segments) {
        if (segment.p_type == PT_PHDR) {
            segment = {PT_PHDR, PF_R,      header.e_phoff, address,
                       address, tableSize, tableSize,      segment.p_align};
        }
    }
    store(bytes, header);
    bytes.resize(header.e_phoff);
    bytes.append(reinterpret_cast<const char*>(segments.data()), tableSize).append(content);
    return address + tableSize;
}

/// By name, the loader would give it whichever build was loaded first. So it gets whole paths. They
/// lie outside the table of strings, which the loader only counts from.
void bindImports(std::string& bytes, std::span<const Binding> bindings) {
    std::string paths;
    std::map<std::string_view, std::uint64_t> places;
    for (const Binding& binding : bindings) {
        places[binding.import] = paths.size();
        paths.append(binding.copy.native()).push_back('\0');
    }
    const std::uint64_t address = appendSegment(bytes, paths);
    const ElfFile file(bytes);
    const auto bound = [&](std::uint64_t name) {
        const auto found = places.find(file.nameAt(name));
        return found != places.end() ? address + found->second - file.valueOf(DT_STRTAB) : name;
    };
    for (ElfFile::Placed<Elf64_Dyn> entry : file.dynamic()) {
        if (entry.d_tag == DT_NEEDED) {
            entry.d_un.d_val = bound(entry.d_un.d_val);
            store(bytes, entry);
        }
    }
    for (ElfFile::Placed<Elf64_Verneed>& need : file.versionNeeds()) {
        need.vn_file = static_cast<Elf64_Word>(bound(need.vn_file));
        store(bytes, need);
    }
}

}  // namespace

std::vector<std::string> importsOf(std::string_view bytes) {
    const ElfFile file(bytes);
    std::vector<std::string> names;
    for (const Elf64_Dyn& entry : file.dynamic()) {
        if (entry.d_tag == DT_NEEDED) {
            names.emplace_back(file.nameAt(entry.d_un.d_val));
        }
    }
    return names;
}

std::vector<SearchFolder> searchFoldersOf(std::string_view bytes, const fs::path& file) {
    const ElfFile library(bytes);
    const fs::path home = absolutePathOf(file).parent_path();
    const std::uint64_t runPath = library.valueOf(DT_RUNPATH);
    const char* const variable = std::getenv("LD_LIBRARY_PATH");
    std::vector<SearchFolder> folders;
    addSearchPath(runPath == 0 ? library.nameAt(library.valueOf(DT_RPATH)) : "", home, folders);
    addSearchPath(variable != nullptr ? variable : "", home, folders);
    addSearchPath(library.nameAt(runPath), home, folders);
    return folders;
}

fs::path fixedFileOf(const fs::path& /*importer*/, const std::string& import) {
    const fs::path path(import);
    return path.has_parent_path() && !isSystemFolder(path.parent_path()) ? absolutePathOf(path)
                                                                         : fs::path();
}

bool isSystemFolder(const fs::path& folder) {
    constexpr std::array roots{"/lib/",       "/lib64/",         "/usr/lib/",
                               "/usr/lib64/", "/usr/local/lib/", "/usr/local/lib64/",
                               "/nix/store/", "/gnu/store/",     "/snap/"};
    const std::string real = realPathOf(folder).string() + "/";
    return std::ranges::any_of(roots, [&](const char* root) { return real.starts_with(root); });
}

bool isRuntimeLibrary(std::string_view name) {
    constexpr std::array names{
        "ld-linux",   "libc.so",     "libm.so",      "libmvec.so",   "libdl.so",     "librt.so",
        "libpthread", "libgcc_s.so", "libstdc++.so", "libc++.so",    "libc++abi.so", "libunwind.so",
        "libasan.so", "libubsan.so", "libtsan.so",   "libclang_rt.", "libatomic.so"};
    name.remove_prefix(name.rfind('/') + 1);
    return std::ranges::any_of(names, [&](const char* each) { return name.starts_with(each); });
}

std::vector<std::string> sharedVariablesOf(std::string_view bytes) {
    const ElfFile file(bytes);
    std::vector<std::string> names;
    for (const Elf64_Sym& symbol : file.dynamicSymbols()) {
        // Each library keeps its own virtual tables and type information.
        if (isSharedVariable(symbol) && !file.nameAt(symbol.st_name).starts_with("_ZT")) {
            names.emplace_back(file.nameAt(symbol.st_name));
        }
    }
    std::ranges::sort(names);
    return names;
}

void editForCopy(std::string& bytes, std::span<const Binding> bindings,
                 std::span<const std::string> sharedVariables) {
    editSymbols(bytes, sharedVariables);
    const ElfFile file(bytes);
    for (ElfFile::Placed<Elf64_Dyn> entry : file.dynamic()) {
        if (entry.d_tag == DT_INIT_ARRAY) {
            entry.d_tag = deferredInitArrayTag;
            store(bytes, entry);
        }
    }
    if (!bindings.empty()) {
        bindImports(bytes, bindings);
    }
}

}  // namespace graft::host
