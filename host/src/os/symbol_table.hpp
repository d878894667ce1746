#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// The names of a library's functions and variables. It outlasts the library's file.
class SymbolTable {
public:
    struct Symbol {
        /// From the start of the mapped library.
        std::uint64_t offset;
        /// Zero if it reaches to the next.
        std::uint64_t size;
        std::string_view mangled;
    };

    explicit SymbolTable(std::vector<Symbol> symbols);
    SymbolTable(const SymbolTable&) = delete;
    SymbolTable& operator=(const SymbolTable&) = delete;
    ~SymbolTable() = default;

    /// Its name is empty if none is there.
    Symbol at(std::uint64_t offset) const;
    /// The readable name, or else the offset in words.
    std::string describe(std::uint64_t offset) const;

private:
    /// By offset. Their names lie in `names_`.
    std::vector<Symbol> symbols_;
    std::string names_;
};

}  // namespace graft::host
