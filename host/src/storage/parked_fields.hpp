#pragma once

#include "migration/migration.hpp"
#include "storage/row.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

namespace graft::host {

/// For some rows, the values of fields that their type no longer has.
class ParkedFields {
public:
    const std::map<Row, ParkedValues>& byRow() const { return byRow_; }

    /// Null if the row has none.
    const ParkedValues* of(Row row) const {
        const auto found = byRow_.find(row);
        return found != byRow_.end() ? &found->second : nullptr;
    }

    ParkedValues copyOf(Row row) const {
        const ParkedValues* values = of(row);
        return values != nullptr ? *values : ParkedValues();
    }

    /// Whether the migration might bring a parked value back. It visits no row.
    bool areClaimedBy(const Migration& migration) const {
        return std::any_of(origins_.begin(), origins_.end(), [&](const auto& weak) {
            const auto origin = weak.lock();
            return origin && migration.claims(origin);
        });
    }

    /// Adds to what the row has.
    void add(Row row, ParkedValues values) {
        for (ParkedValue& value : values) {
            const auto isIt = [&](const auto& known) {
                return !known.owner_before(value.origin) && !value.origin.owner_before(known);
            };
            if (std::none_of(origins_.begin(), origins_.end(), isIt)) {
                origins_.emplace_back(value.origin);
            }
            byRow_.try_emplace(byRow_.end(), row)->second.push_back(std::move(value));
        }
    }

    /// Copies the parked values of `sourceRow`. Call it when the row's value is copied.
    void copy(Row row, const ParkedFields& source, Row sourceRow) {
        if (const ParkedValues* values = source.of(sourceRow)) {
            add(row, *values);
        }
    }

    void erase(Row row) {
        if (!byRow_.empty()) {
            byRow_.erase(row);
        }
    }

    /// Drops the values of that name. An empty name drops all.
    void purge(std::string_view name) {
        for (auto& [row, values] : byRow_) {
            std::erase_if(values, [&](const ParkedValue& value) {
                return name.empty() || value.origin->name == name;
            });
        }
        std::erase_if(byRow_, [](const auto& entry) { return entry.second.empty(); });
    }

    /// `to` must have none.
    void move(Row from, Row to) {
        if (auto node = byRow_.extract(from)) {
            node.key() = to;
            byRow_.insert(std::move(node));
        }
    }

    void swap(Row first, Row second) {
        if (!byRow_.empty()) {
            move(first, noRow);
            move(second, first);
            move(noRow, second);
        }
    }

    /// Migrates one row's value, and keeps what that leaves parked.
    Status migrate(Migration& migration, const ParkedFields& before, Row row, const void* source,
                   void* target) {
        ParkedValues parked = before.copyOf(row);
        Status status = migration.apply(source, target, parked);
        add(row, std::move(parked));
        return status;
    }

private:
    std::map<Row, ParkedValues> byRow_;
    std::vector<std::weak_ptr<const ParkedValue::Origin>> origins_;
};

}  // namespace graft::host
