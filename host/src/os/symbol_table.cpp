#include "os/symbol_table.hpp"

#include "base/text.hpp"

#include <boost/core/demangle.hpp>

#include <algorithm>

namespace graft::host {

SymbolTable::SymbolTable(std::vector<Symbol> symbols) : symbols_(std::move(symbols)) {
    std::ranges::sort(symbols_, {}, &Symbol::offset);
    for (const Symbol& symbol : symbols_) {
        names_.append(symbol.mangled);
    }
    std::string_view rest = names_;
    for (Symbol& symbol : symbols_) {
        symbol.mangled = rest.substr(0, symbol.mangled.size());
        rest.remove_prefix(symbol.mangled.size());
    }
}

SymbolTable::Symbol SymbolTable::at(std::uint64_t offset) const {
    const auto next = std::ranges::upper_bound(symbols_, offset, {}, &Symbol::offset);
    const Symbol nearest = next != symbols_.begin() ? *(next - 1) : Symbol{};
    return nearest.size == 0 || offset - nearest.offset < nearest.size ? nearest : Symbol{};
}

std::string SymbolTable::describe(std::uint64_t offset) const {
    const std::string name(at(offset).mangled);
    if (name.empty()) {
        return concat("a constant or unnamed code at offset ", hexadecimal(offset));
    }
    return name.starts_with("_Z") ? boost::core::demangle(name.c_str()) : name;
}

}  // namespace graft::host
