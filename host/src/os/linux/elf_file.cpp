#include "os/linux/elf_file.hpp"

#include <algorithm>

namespace graft::host {

ElfFile::ElfFile(std::string_view bytes)
    : ImageBytes(bytes),
      header_(recordAt<Elf64_Ehdr>(0)),
      segments_(table<Elf64_Phdr>(header_.e_phoff, header_.e_phnum)) {
    for (const Elf64_Phdr& segment : segments_) {
        if (segment.p_type == PT_DYNAMIC) {
            dynamic_ = table<Elf64_Dyn>(segment.p_offset, segment.p_filesz / sizeof(Elf64_Dyn));
        }
    }
    dynamic_.erase(std::ranges::find(dynamic_, DT_NULL, &Elf64_Dyn::d_tag), dynamic_.end());
    strings_ = valueOf(DT_STRTAB);
}

std::vector<ElfFile::Placed<Elf64_Shdr>> ElfFile::sections() const {
    return table<Elf64_Shdr>(header_.e_shoff, header_.e_shnum);
}

std::uint64_t ElfFile::valueOf(Elf64_Sxword tag) const {
    const auto found = std::ranges::find(dynamic_, tag, &Elf64_Dyn::d_tag);
    return found != dynamic_.end() ? found->d_un.d_val : 0;
}

std::uint64_t ElfFile::offsetOf(std::uint64_t address) const {
    for (const Elf64_Phdr& segment : segments_) {
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz) {
            return segment.p_offset + (address - segment.p_vaddr);
        }
    }
    return bytes().size();
}

std::string_view ElfFile::nameAt(std::uint64_t index) const {
    return textAt(offsetOf(strings_ + index));
}

// Only the hash tables give the count. GNU's has the symbols in the order of its buckets, and marks
// the last of each bucket.
std::uint64_t ElfFile::countDynamicSymbols() const {
    constexpr std::uint64_t word = sizeof(Elf64_Word);
    if (valueOf(DT_GNU_HASH) == 0) {
        return recordAt<Elf64_Word>(offsetOf(valueOf(DT_HASH)) + word);
    }
    const std::uint64_t start = offsetOf(valueOf(DT_GNU_HASH));
    const auto bucketCount = recordAt<Elf64_Word>(start);
    const std::uint64_t firstHashed = recordAt<Elf64_Word>(start + word);
    const std::uint64_t buckets =
        start + 4 * word + recordAt<Elf64_Word>(start + 2 * word) * sizeof(Elf64_Xword);
    std::uint64_t last = 0;
    for (std::uint64_t i = 0; i < bucketCount && holds(buckets + i * word, word); ++i) {
        last = std::max<std::uint64_t>(last, recordAt<Elf64_Word>(buckets + i * word));
    }
    if (last < firstHashed) {
        return firstHashed;
    }
    for (std::uint64_t at = buckets + (bucketCount + last - firstHashed) * word;
         holds(at, word) && (recordAt<Elf64_Word>(at) & 1U) == 0; at += word) {
        ++last;
    }
    return last + 1;
}

std::vector<ElfFile::Placed<Elf64_Sym>> ElfFile::dynamicSymbols() const {
    return table<Elf64_Sym>(offsetOf(valueOf(DT_SYMTAB)), countDynamicSymbols());
}

std::vector<ElfFile::Placed<Elf64_Verneed>> ElfFile::versionNeeds() const {
    std::vector<Placed<Elf64_Verneed>> needs;
    std::uint64_t at = valueOf(DT_VERNEED) != 0 ? offsetOf(valueOf(DT_VERNEED)) : bytes().size();
    while (holds(at, sizeof(Elf64_Verneed))) {
        needs.push_back({recordAt<Elf64_Verneed>(at), at});
        at = needs.back().vn_next != 0 ? at + needs.back().vn_next : bytes().size();
    }
    return needs;
}

}  // namespace graft::host
