#include "platform/image.hpp"

#include "platform/text.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <functional>

namespace graft::host {
namespace {

#if defined(__x86_64__)
constexpr Elf64_Half thisMachine = EM_X86_64;
#elif defined(__aarch64__)
constexpr Elf64_Half thisMachine = EM_AARCH64;
#else
#error "Graft knows the ELF machine numbers of x86-64 and AArch64 only"
#endif

bool holds(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
    return offset <= bytes.size() && size <= bytes.size() - offset;
}

template <class Record>
Record recordAt(std::string_view bytes, std::uint64_t offset) {
    Record record{};
    std::memcpy(&record, bytes.data() + offset, sizeof(record));
    return record;
}

/// Whether a table of headers lies in the file, and `fits` holds for each of them.
template <class Record, class Fits>
bool tableFits(std::string_view bytes, std::uint64_t offset, std::uint64_t count, Fits fits) {
    if (count == 0 || !holds(bytes, offset, count * sizeof(Record))) {
        return false;
    }
    for (std::uint64_t i = 0; i < count; ++i) {
        if (!fits(recordAt<Record>(bytes, offset + i * sizeof(Record)))) {
            return false;
        }
    }
    return true;
}

bool isWhole(std::string_view bytes, const Elf64_Ehdr& header) {
    const auto segmentFits = [&](const Elf64_Phdr& segment) {
        return holds(bytes, segment.p_offset, segment.p_filesz);
    };
    const auto sectionFits = [&](const Elf64_Shdr& section) {
        return section.sh_type == SHT_NOBITS || holds(bytes, section.sh_offset, section.sh_size);
    };
    // The section names come last. A file that was sized first and is filled in order has zeros
    // there.
    return tableFits<Elf64_Phdr>(bytes, header.e_phoff, header.e_phnum, segmentFits) &&
           tableFits<Elf64_Shdr>(bytes, header.e_shoff, header.e_shnum, sectionFits) &&
           header.e_shstrndx < header.e_shnum &&
           recordAt<Elf64_Shdr>(bytes, header.e_shoff + header.e_shstrndx * sizeof(Elf64_Shdr))
                   .sh_type == SHT_STRTAB;
}

/// Whether some record of a section of that type matches.
template <class Record, class Matches>
bool anyRecord(std::string_view bytes, Elf64_Word type, Matches matches) {
    const auto header = recordAt<Elf64_Ehdr>(bytes, 0);
    return !tableFits<Elf64_Shdr>(
        bytes, header.e_shoff, header.e_shnum, [&](const Elf64_Shdr& section) {
            return section.sh_type != type ||
                   tableFits<Record>(bytes, section.sh_offset, section.sh_size / sizeof(Record),
                                     std::not_fn(matches));
        });
}

}  // namespace

Status checkImage(std::string_view bytes) {
    const std::string_view magic(ELFMAG, SELFMAG);
    if (!magic.starts_with(bytes.substr(0, magic.size()))) {
        return failure(GRAFT_ERROR_NOT_A_PLUGIN, "is not a shared library");
    }
    if (bytes.size() >= sizeof(Elf64_Ehdr)) {
        const auto header = recordAt<Elf64_Ehdr>(bytes, 0);
        if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != thisMachine) {
            return failure(GRAFT_ERROR_LOAD_FAILED, "was built for another architecture");
        }
        if (header.e_type != ET_DYN) {
            return failure(GRAFT_ERROR_NOT_A_PLUGIN, "is not a shared library");
        }
        if (isWhole(bytes, header)) {
            return {};
        }
    }
    return failure(GRAFT_ERROR_INCOMPLETE_FILE, "is truncated or not completely written (",
                   bytes.size(), " bytes)");
}

bool beginsLikeImage(std::string_view bytes) {
    return bytes.starts_with(ELFMAG);
}

bool mayStayMapped(std::string_view bytes) {
    const auto isUnique = [](const Elf64_Sym& symbol) {
        return ELF64_ST_BIND(symbol.st_info) == STB_GNU_UNIQUE;
    };
    const auto isNoDelete = [](const Elf64_Dyn& entry) {
        return entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_NODELETE) != 0;
    };
    return bytes.find("__cxa_thread_atexit") != std::string_view::npos ||
           anyRecord<Elf64_Sym>(bytes, SHT_DYNSYM, isUnique) ||
           anyRecord<Elf64_Dyn>(bytes, SHT_DYNAMIC, isNoDelete);
}

}  // namespace graft::host
