#pragma once

#include "os/image_bytes.hpp"
#include "os/windows/system.hpp"

#include <string>
#include <vector>

namespace graft::host {

class PeFile : private ImageBytes {
public:
    struct Import {
        std::string library;
        /// The symbols that are imported by name.
        std::vector<std::string> symbols;
        /// Of `library`, in the file.
        std::uint64_t nameOffset;
    };

    explicit PeFile(std::string_view bytes);

    /// All zeros where the file ends before them.
    const IMAGE_NT_HEADERS64& headers() const { return headers_; }

    /// Whether all that the headers describe is in the file.
    bool isWhole() const;

    std::vector<Import> imports() const;
    bool exports(std::string_view name) const;

    /// The path under which debuggers look for its PDB, as a part of the bytes. Empty for none.
    std::string_view pdbPath() const;

    /// The bytes of a section, such as ".debug_line". Empty for none.
    std::string_view section(std::string_view name) const;

    struct Function {
        std::uint64_t address;
        /// Mangled.
        std::string_view name;
    };

    /// By the symbol table that GNU's linker leaves. Empty without such a table.
    std::vector<Function> functions() const;
    /// The name of the function that holds an address of the image.
    std::string_view functionAt(std::uint64_t address) const;

private:
    /// A name that is too long for its record stands after the symbols.
    std::string_view longName(std::uint64_t offset) const;
    /// The file offset of an address in the mapped image. The end of the file if no section has it.
    std::uint64_t offsetOf(std::uint64_t address) const;

    IMAGE_NT_HEADERS64 headers_{};
    std::vector<IMAGE_SECTION_HEADER> sections_;
};

}  // namespace graft::host
