#pragma once

#include "storage/table.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace graft::host {

struct ValueKey {
    TypeIndex type = noType;
    Row row = noRow;
};

/// Values that are no actor's components: resources, the data of scripts, and payloads that wait.
/// They lie in tables like all others, so their addresses are stable, their memory is reused, and a
/// reload migrates them.
class ValueStore {
public:
    ValueStore(Memory& memory, const WriteVersions& versions)
        : memory_(&memory), versions_(&versions) {}

    /// Keeps a copy of `source`, or the default if that is null. Gives nothing if making it fails.
    std::optional<ValueKey> put(const Catalog& catalog, TypeIndex type, const void* source,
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
        return ValueKey{type, row};
    }

    /// `put` for a value that is stored here. The copy gets its parked fields too.
    std::optional<ValueKey> copy(const Catalog& catalog, ValueKey source);

    /// Gives the type a table, if it has none.
    void ensureTable(const Catalog& catalog, const ArchetypeEntry::Component& member);

    Cell operator[](ValueKey key) const { return {&tables_[key.type]->soleColumn(), key.row}; }

    void drop(ValueKey key) {
        Table& table = *tables_[key.type];
        table.soleColumn().erase(key.row);
        table.freeRow(key.row);
    }

    /// By type; null where nothing was ever stored.
    const std::vector<std::unique_ptr<Table>>& tables() const { return tables_; }

private:
    void ensureTable(const Catalog& catalog, TypeIndex type);

    Memory* memory_;
    const WriteVersions* versions_;
    std::vector<std::unique_ptr<Table>> tables_;
};

}  // namespace graft::host
