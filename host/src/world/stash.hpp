#pragma once

#include "world/table.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace graft::host {

struct Stashed {
    TypeIndex type = noType;
    Row row = noRow;
};

/// Values that belong to no actor, such as the payloads of queued messages. They lie in tables like
/// all others, so their addresses are stable, their memory is reused, and a reload migrates them.
class Stash {
public:
    /// Keeps a copy of `source`. Gives nothing if copying fails.
    std::optional<Stashed> put(const Catalog& catalog, TypeIndex type, const void* source);

    Cell operator[](Stashed stashed) const {
        return {tables_[stashed.type]->columns().all().front().get(), stashed.row};
    }

    void drop(Stashed stashed) { tables_[stashed.type]->removeRow(stashed.row); }

    /// By type; null where nothing was ever stashed.
    const std::vector<std::unique_ptr<Table>>& tables() const { return tables_; }

private:
    std::vector<std::unique_ptr<Table>> tables_;
};

}  // namespace graft::host
