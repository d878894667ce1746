#pragma once

#include "catalog/catalog.hpp"
#include "storage/dense_rows.hpp"

#include <algorithm>
#include <functional>
#include <vector>

namespace graft::host {

/// The rows of one swarm, and the changes that wait until nobody can be looking at them.
class Swarm {
public:
    Swarm(TypeIndex type, const PrototypePtr& prototype, Memory& memory)
        : type_(type), rows_(prototype, memory), incoming_(prototype, memory) {}

    TypeIndex type() const { return type_; }
    const DenseRows& rows() const { return rows_; }
    const DenseRows& incoming() const { return incoming_; }
    /// Only restoring and migrating change the rows directly.
    DenseRows& rows() { return rows_; }
    DenseRows& incoming() { return incoming_; }
    const std::vector<Row>& removals() const { return removals_; }
    std::vector<Row>& removals() { return removals_; }
    ParkedFields& parkedFields() { return rows_.parkedFields(); }

    [[nodiscard]] bool addLater(const void* value) { return incoming_.append(value); }
    void removeLater(Row row) {
        // Naming rows again and again must not grow the list without end.
        if (removals_.size() > 2 * std::size_t{rows_.size()}) {
            sortRemovals();
        }
        removals_.push_back(row);
    }

    void clearLater() {
        incoming_.clear();
        removals_.clear();
        for (Row row = 0; row < rows_.size(); ++row) {
            removals_.push_back(row);
        }
    }

    void clear() {
        incoming_.clear();
        removals_.clear();
        rows_.clear();
    }

    /// These two are for outside callbacks, where nobody is looking at the rows.
    [[nodiscard]] bool addNow(const void* value, ParkedValues parked) {
        const bool added = rows_.append(value);
        if (added) {
            parkedFields().add(rows_.size() - 1, std::move(parked));
        }
        return added;
    }
    void removeNow(Row row) { rows_.remove(row); }

    bool hasChanges() const { return !removals_.empty() || incoming_.size() != 0; }

    /// Returns false if moving a value threw.
    [[nodiscard]] bool applyChanges() {
        sortRemovals();
        // Memory must not run out once rows have begun to move.
        for (const Row row : removals_) {
            parkedFields().makeRoomAt(row);
        }
        for (const Row row : removals_) {
            rows_.remove(row);
        }
        removals_.clear();
        return rows_.takeAll(incoming_);
    }

private:
    /// From the back, so that no row that is still to be removed has moved; and each once.
    void sortRemovals() {
        std::sort(removals_.begin(), removals_.end(), std::greater<>());
        removals_.erase(std::unique(removals_.begin(), removals_.end()), removals_.end());
    }

    TypeIndex type_;
    DenseRows rows_;
    DenseRows incoming_;
    std::vector<Row> removals_;
};

}  // namespace graft::host
