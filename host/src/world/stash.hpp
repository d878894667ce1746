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
                               GraftActor actor = 0);

    /// Gives the type a table, if it has none.
    void ensureTable(const Catalog& catalog, const ArchetypeEntry::Component& member);

    Cell operator[](Stashed stashed) const {
        return {tables_[stashed.type]->columns().all().front().get(), stashed.row};
    }

    void drop(Stashed stashed) { tables_[stashed.type]->removeRow(stashed.row); }

    /// By type; null where nothing was ever stashed.
    const std::vector<std::unique_ptr<Table>>& tables() const { return tables_; }

private:
    Memory* memory_;
    std::vector<std::unique_ptr<Table>> tables_;
};

}  // namespace graft::host
