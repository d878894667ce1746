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

/// Values that are no actor's components: resources, the data of scripts, and payloads that wait.
/// They lie in tables like all others, so their addresses are stable, their memory is reused, and a
/// reload migrates them.
class Stash {
public:
    explicit Stash(Memory& memory) : memory_(&memory) {}

    /// Keeps a copy of `source`, or the default if that is null. Gives nothing if making it fails.
    std::optional<Stashed> put(const Catalog& catalog, TypeIndex type, const void* source,
                               GraftActor actor = 0) {
        if (type >= tables_.size() || !tables_[type]) [[unlikely]] {
            ensureTable(catalog, type);
        }
        Table& table = *tables_[type];
        const Row row = table.addRow(actor);
        if (!table.soleColumn().fill(row, source)) {
            table.freeRow(row);
            return std::nullopt;
        }
        return Stashed{type, row};
    }

    /// Gives the type a table, if it has none.
    void ensureTable(const Catalog& catalog, const ArchetypeEntry::Component& member);

    Cell operator[](Stashed stashed) const {
        return {&tables_[stashed.type]->soleColumn(), stashed.row};
    }

    void drop(Stashed stashed) {
        Table& table = *tables_[stashed.type];
        table.soleColumn().erase(stashed.row);
        table.freeRow(stashed.row);
    }

    /// By type; null where nothing was ever stashed.
    const std::vector<std::unique_ptr<Table>>& tables() const { return tables_; }

private:
    void ensureTable(const Catalog& catalog, TypeIndex type);

    Memory* memory_;
    std::vector<std::unique_ptr<Table>> tables_;
};

}  // namespace graft::host
