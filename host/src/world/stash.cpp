#include "world/stash.hpp"

#include <algorithm>

namespace graft::host {

void Stash::ensureTable(const Catalog& catalog, const ArchetypeEntry::Component& member) {
    tables_.resize(std::max<std::size_t>(tables_.size(), member.type + 1U));
    if (!tables_[member.type]) {
        tables_[member.type] =
            std::make_unique<Table>(catalog, Role::script, Members(&member, 1), *memory_);
    }
}

void Stash::ensureTable(const Catalog& catalog, TypeIndex type) {
    ensureTable(catalog, soleMember(catalog, type)[0]);
}

}  // namespace graft::host
