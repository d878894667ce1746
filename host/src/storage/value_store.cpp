#include "storage/value_store.hpp"

namespace graft::host {

void ValueStore::ensureTable(const Catalog& catalog, const ArchetypeEntry::Component& member) {
    if (std::unique_ptr<Table>& table = grownTo(tables_, member.type); !table) {
        table = std::make_unique<Table>(catalog, Role::script, Members(&member, 1), *memory_,
                                        *versions_);
    }
}

void ValueStore::ensureTable(const Catalog& catalog, TypeIndex type) {
    ensureTable(catalog, soleMember(catalog, type)[0]);
}

std::optional<ValueKey> ValueStore::copy(const Catalog& catalog, ValueKey source) {
    const std::optional<ValueKey> made = put(catalog, source.type, (*this)[source].value());
    if (made) {
        (*this)[*made].copyParkedFields((*this)[source]);
    }
    return made;
}

}  // namespace graft::host
