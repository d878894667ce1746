#pragma once

#include "schema/migration.hpp"
#include "world/row.hpp"

#include <map>

namespace graft::host {

/// For some rows, the values of fields that their type no longer has, as an object.
class ParkedFields {
public:
    bool empty() const { return byRow_.empty(); }

    /// Null if the row has none.
    const Value* of(Row row) const {
        const auto found = byRow_.find(row);
        return found != byRow_.end() ? &found->second : nullptr;
    }

    void erase(Row row) {
        if (!empty()) {
            byRow_.erase(row);
        }
    }

    /// `to` must have none.
    void move(Row from, Row to) {
        if (auto node = byRow_.extract(from)) {
            node.key() = to;
            byRow_.insert(std::move(node));
        }
    }

    /// Migrates one row's value, and keeps what that leaves parked. Rows come in ascending order.
    Status migrate(Migration& migration, const ParkedFields& before, Row row, const void* source,
                   void* target) {
        const Value* known = before.of(row);
        Value parked = known != nullptr ? *known : Value();
        Status status = migration.apply(source, target, parked);
        if (!parked.isNull()) {
            byRow_.emplace_hint(byRow_.end(), row, std::move(parked));
        }
        return status;
    }

private:
    std::map<Row, Value> byRow_;
};

}  // namespace graft::host
