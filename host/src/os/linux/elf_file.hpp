#pragma once

#include "os/image_bytes.hpp"

#include <elf.h>

#include <vector>

namespace graft::host {

/// In a private copy this stands for DT_INIT_ARRAY. The loader passes over tags that it does not
/// know.
inline constexpr Elf64_Sxword deferredInitArrayTag = DT_LOOS + 0xf00;

/// Apart from `sections` it reads only what the loader does, since a library needs no more.
class ElfFile : public ImageBytes {
public:
    template <class Record>
    struct Placed : Record {
        /// In the file.
        std::uint64_t offset;
    };

    explicit ElfFile(std::string_view bytes);

    const Elf64_Ehdr& header() const { return header_; }
    const std::vector<Placed<Elf64_Phdr>>& segments() const { return segments_; }
    std::vector<Placed<Elf64_Shdr>> sections() const;
    const std::vector<Placed<Elf64_Dyn>>& dynamic() const { return dynamic_; }
    std::vector<Placed<Elf64_Sym>> dynamicSymbols() const;
    std::vector<Placed<Elf64_Verneed>> versionNeeds() const;

    /// Zero if the dynamic section has no such entry.
    std::uint64_t valueOf(Elf64_Sxword tag) const;
    /// A string of the dynamic section or of its symbols.
    std::string_view nameAt(std::uint64_t index) const;

    /// Empty unless all of them lie in the file.
    template <class Record>
    std::vector<Placed<Record>> table(std::uint64_t offset, std::uint64_t count) const {
        std::vector<Placed<Record>> records;
        if (count <= bytes().size() && holds(offset, count * sizeof(Record))) {
            records.reserve(count);
            for (; records.size() < count; offset += sizeof(Record)) {
                records.push_back({recordAt<Record>(offset), offset});
            }
        }
        return records;
    }

private:
    /// The file offset of an address in the mapped image. The end of the file if no segment has it.
    std::uint64_t offsetOf(std::uint64_t address) const;
    std::uint64_t countDynamicSymbols() const;

    Elf64_Ehdr header_;
    std::vector<Placed<Elf64_Phdr>> segments_;
    std::vector<Placed<Elf64_Dyn>> dynamic_;
    std::uint64_t strings_ = 0;
};

}  // namespace graft::host
