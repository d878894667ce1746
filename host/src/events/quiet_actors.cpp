#include "events/quiet_actors.hpp"

#include <algorithm>

namespace graft::host {

// An archetype's own hooks change only at a reload, which makes all earlier moments zero.
bool QuietActors::mayHaveGainedHooks() {
    const std::uint64_t since =
        storage_->versions().since(std::exchange(checked_, storage_->versions().now()));
    const auto inPool = [&](TypeIndex type) {
        return isInChangedTile(storage_->sparsePool(type)->table(), since);
    };
    const auto inScripts = [&](const std::unique_ptr<Table>& table) {
        return table && !table->columns().hasParked() && isInChangedTile(*table, since);
    };
    return !byIndex_.empty() &&
           (since == 0 || std::ranges::any_of(storage_->attachedTypes(), inPool) ||
            std::ranges::any_of(storage_->valueStore().tables(), inScripts));
}

bool QuietActors::isInChangedTile(const Table& table, std::uint64_t since) const {
    const auto isQuiet = [&](GraftActor actor) {
        return actor != 0 && indexOf(actor) < byIndex_.size() && byIndex_[indexOf(actor)] == actor;
    };
    for (std::size_t tile = 0; hasContactHook(table.columns().hooks()) && tile < table.tileCount();
         ++tile) {
        if (table.tiles()[tile].changed >= since &&
            std::ranges::any_of(table.tiles()[tile].actors, isQuiet)) {
            return true;
        }
    }
    return false;
}

}  // namespace graft::host
