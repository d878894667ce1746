#pragma once

#include "storage/storage.hpp"

#include <vector>

namespace graft::host {

/// The actors that were found to have no hook for contacts, so that their pairs were put aside.
class QuietActors {
public:
    explicit QuietActors(const Storage& storage) : storage_(&storage) {}

    bool hears(GraftActor actor) const { return hasContactHook(storage_->hooksOf(actor)); }
    void add(GraftActor actor) { grownTo(byIndex_, indexOf(actor)) = actor; }
    void clear() { byIndex_.clear(); }

    /// Whether one of them may have gained such a hook since the last call.
    bool mayHaveGainedHooks();

private:
    static bool hasContactHook(Hooks hooks) {
        return hasAnyOf<Hook::onCollision, Hook::onTrigger>(hooks);
    }
    bool isInChangedTile(const Table& table, std::uint64_t since) const;

    const Storage* storage_;
    std::vector<GraftActor> byIndex_;
    GraftMoment checked_ = 0;
};

}  // namespace graft::host
