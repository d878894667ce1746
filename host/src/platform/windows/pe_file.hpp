// Reads the bytes of a DLL's file, which may be cut short or hold anything.
#pragma once

#include "platform/windows/system.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

class PeFile {
public:
    struct Import {
        std::string library;
        /// Those that are imported by name.
        std::vector<std::string> symbols;
    };

    explicit PeFile(std::string_view bytes);

    /// All zeros where the file ends before them.
    const IMAGE_NT_HEADERS64& headers() const { return headers_; }

    /// Whether all that the headers speak of is there.
    bool isWhole() const;

    std::vector<Import> imports() const;

    /// The path under which debuggers look for its PDB, as a part of the bytes. Empty for none.
    std::string_view pdbPath() const;

    /// The bytes of a section, such as ".debug_line". Empty for none.
    std::string_view section(std::string_view name) const;

    /// By the symbol table that GNU's linker leaves: the mangled name of the function that holds an
    /// address of the image. Empty without such a table.
    std::string_view functionAt(std::uint64_t address) const;

private:
    template <class Record>
    Record recordAt(std::uint64_t offset) const;
    std::string_view textAt(std::uint64_t offset) const;
    /// A name that is too long for its record stands after the symbols.
    std::string_view longName(std::uint64_t offset) const;
    /// Of an address in the mapped image. The end of the file if no section has it.
    std::uint64_t offsetOf(std::uint64_t address) const;

    std::string_view bytes_;
    IMAGE_NT_HEADERS64 headers_{};
    std::vector<IMAGE_SECTION_HEADER> sections_;
};

}  // namespace graft::host
