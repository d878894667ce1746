#include "os/windows/pe_file.hpp"

#include <algorithm>

namespace graft::host {

PeFile::PeFile(std::string_view bytes) : ImageBytes(bytes) {
    const auto start = static_cast<std::uint32_t>(recordAt<IMAGE_DOS_HEADER>(0).e_lfanew);
    headers_ = recordAt<IMAGE_NT_HEADERS64>(start);
    const std::uint64_t table = std::uint64_t{start} +
                                offsetof(IMAGE_NT_HEADERS64, OptionalHeader) +
                                headers_.FileHeader.SizeOfOptionalHeader;
    for (std::uint64_t i = 0; i < headers_.FileHeader.NumberOfSections; ++i) {
        sections_.push_back(
            recordAt<IMAGE_SECTION_HEADER>(table + i * sizeof(IMAGE_SECTION_HEADER)));
    }
}

std::uint64_t PeFile::offsetOf(std::uint64_t address) const {
    for (const IMAGE_SECTION_HEADER& section : sections_) {
        if (address - section.VirtualAddress < section.SizeOfRawData) {
            return section.PointerToRawData + (address - section.VirtualAddress);
        }
    }
    return bytes().size();
}

bool PeFile::isWhole() const {
    // The last part: a section, or else the names that follow the symbol table of GNU's linker.
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    for (const IMAGE_SECTION_HEADER& section : sections_) {
        if (section.SizeOfRawData != 0 && section.PointerToRawData >= begin) {
            begin = section.PointerToRawData;
            end = begin + section.SizeOfRawData;
        }
    }
    if (const IMAGE_FILE_HEADER& file = headers_.FileHeader; file.PointerToSymbolTable > begin) {
        begin =
            file.PointerToSymbolTable + std::uint64_t{file.NumberOfSymbols} * IMAGE_SIZEOF_SYMBOL;
        end = begin + recordAt<std::uint32_t>(begin);
    }
    // A file that was sized first and is filled in order has zeros there.
    return begin != 0 && end <= bytes().size() && bytes().find_first_not_of('\0', begin) < end;
}

std::vector<PeFile::Import> PeFile::imports() const {
    std::vector<Import> imports;
    const IMAGE_DATA_DIRECTORY& table =
        headers_.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT];
    for (std::uint64_t at = offsetOf(table.VirtualAddress);;
         at += sizeof(IMAGE_IMPORT_DESCRIPTOR)) {
        const auto library = recordAt<IMAGE_IMPORT_DESCRIPTOR>(at);
        if (library.Name == 0) {
            return imports;
        }
        const std::uint64_t name = offsetOf(library.Name);
        Import& found = imports.emplace_back(Import{std::string(textAt(name)), {}, name});
        for (std::uint64_t next = offsetOf(library.FirstThunk); recordAt<std::uint64_t>(next) != 0;
             next += sizeof(std::uint64_t)) {
            const auto symbol = recordAt<std::uint64_t>(next);
            if (!IMAGE_SNAP_BY_ORDINAL64(symbol)) {
                found.symbols.emplace_back(
                    textAt(offsetOf(symbol) + offsetof(IMAGE_IMPORT_BY_NAME, Name)));
            }
        }
    }
}

bool PeFile::exports(std::string_view name) const {
    const auto table = recordAt<IMAGE_EXPORT_DIRECTORY>(offsetOf(
        headers_.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress));
    const std::uint64_t names = offsetOf(table.AddressOfNames);
    for (std::uint64_t i = 0; i < table.NumberOfNames && names + i < bytes().size(); ++i) {
        if (textAt(offsetOf(recordAt<DWORD>(names + i * sizeof(DWORD)))) == name) {
            return true;
        }
    }
    return false;
}

std::string_view PeFile::pdbPath() const {
    constexpr std::uint64_t beforePath = 24;  // "RSDS", a GUID and an age.
    const IMAGE_DATA_DIRECTORY& table =
        headers_.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG];
    const std::uint64_t first = offsetOf(table.VirtualAddress);
    for (std::uint64_t at = first; at < std::min<std::uint64_t>(first + table.Size, bytes().size());
         at += sizeof(IMAGE_DEBUG_DIRECTORY)) {
        const auto entry = recordAt<IMAGE_DEBUG_DIRECTORY>(at);
        if (entry.Type == IMAGE_DEBUG_TYPE_CODEVIEW &&
            textAt(entry.PointerToRawData).starts_with("RSDS")) {
            return textAt(entry.PointerToRawData + beforePath);
        }
    }
    return {};
}

std::string_view PeFile::longName(std::uint64_t offset) const {
    const IMAGE_FILE_HEADER& file = headers_.FileHeader;
    return textAt(file.PointerToSymbolTable +
                  std::uint64_t{file.NumberOfSymbols} * IMAGE_SIZEOF_SYMBOL + offset);
}

std::string_view PeFile::section(std::string_view name) const {
    for (const IMAGE_SECTION_HEADER& each : sections_) {
        std::string_view own(reinterpret_cast<const char*>(each.Name), sizeof(each.Name));
        own = own.substr(0, own.find('\0'));
        own = own.starts_with('/')
                  ? longName(parseDecimal<std::uint32_t>(own.substr(1)).value_or(0))
                  : own;
        if (own == name && each.PointerToRawData <= bytes().size()) {
            return bytes().substr(each.PointerToRawData,
                                  std::min(each.Misc.VirtualSize, each.SizeOfRawData));
        }
    }
    return {};
}

std::vector<PeFile::Function> PeFile::functions() const {
    const IMAGE_FILE_HEADER& file = headers_.FileHeader;
    std::vector<Function> functions;
    for (std::uint64_t i = 0; i < file.NumberOfSymbols; ++i) {
        const std::uint64_t at = file.PointerToSymbolTable + i * IMAGE_SIZEOF_SYMBOL;
        const auto symbol = recordAt<IMAGE_SYMBOL>(at);
        const auto section = static_cast<std::size_t>(symbol.SectionNumber - 1);
        i += symbol.NumberOfAuxSymbols;
        if (ISFCN(symbol.Type) && section < sections_.size()) {
            functions.push_back({std::uint64_t{sections_[section].VirtualAddress} + symbol.Value,
                                 symbol.N.Name.Short != 0
                                     ? textAt(at).substr(0, sizeof(symbol.N.ShortName))
                                     : longName(symbol.N.Name.Long)});
        }
    }
    return functions;
}

std::string_view PeFile::functionAt(std::uint64_t address) const {
    Function nearest{};
    for (const Function& function : functions()) {
        if (function.address <= address && function.address > nearest.address) {
            nearest = function;
        }
    }
    return nearest.name;
}

}  // namespace graft::host
