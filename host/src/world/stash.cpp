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

std::optional<Stashed> Stash::put(const Catalog& catalog, TypeIndex type, const void* source,
                                  GraftActor actor) {
    if (type >= tables_.size() || !tables_[type]) {
        ensureTable(catalog, soleMember(catalog, type)[0]);
    }
    const Stashed stashed{type, tables_[type]->addRow(actor)};
    if (!(*this)[stashed].column().fill(stashed.row, source)) {
        drop(stashed);
        return std::nullopt;
    }
    return stashed;
}

}  // namespace graft::host
