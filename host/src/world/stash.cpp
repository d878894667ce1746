#include "world/stash.hpp"

#include <algorithm>

namespace graft::host {

std::optional<Stashed> Stash::put(const Catalog& catalog, TypeIndex type, const void* source,
                                  GraftActor actor) {
    tables_.resize(std::max<std::size_t>(tables_.size(), type + 1U));
    if (!tables_[type]) {
        tables_[type] =
            std::make_unique<Table>(catalog, Role::script, soleMember(catalog, type), *memory_);
    }
    const Stashed stashed{type, tables_[type]->addRow(actor)};
    if (!(*this)[stashed].column().fill(stashed.row, source)) {
        drop(stashed);
        return std::nullopt;
    }
    return stashed;
}

}  // namespace graft::host
