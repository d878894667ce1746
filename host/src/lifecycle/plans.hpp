#pragma once

#include "invoke/observers.hpp"
#include "invoke/subsystem_with.hpp"

namespace graft::host {

/// Which steps of the lifecycle run plugin code, for a table or for one actor. Any other step only
/// sets bits, and nothing can tell how or when it does so.
class Plan {
public:
    /// `observers` has a bit for each GraftObserverKind.
    Plan(Hooks hooks, unsigned observers) : hooks_(hooks), observers_(observers) {}
    static Plan everything() { return {Hooks().set(), ~0U}; }

    void add(Plan other) {
        hooks_ |= other.hooks_;
        observers_ |= other.observers_;
    }

    bool awakens() const { return hasAnyOf<Hook::validate, Hook::awake>(hooks_); }
    bool announces() const { return observes(GRAFT_OBSERVE_ADDED); }
    bool announcesActor() const { return observes(GRAFT_OBSERVE_CREATED); }
    bool starts() const { return hasAnyOf<Hook::start>(hooks_); }
    /// Any step that an added component takes.
    bool beginsComponent() const {
        return hasAnyOf<Hook::onClone, Hook::validate, Hook::awake, Hook::start, Hook::onActivate,
                        Hook::onEnable>(hooks_) ||
               announces();
    }

    /// The last steps of one component; those with `onRemove`; and those of a whole actor.
    bool endsComponent() const {
        return hasAnyOf<Hook::onDisable, Hook::onDeactivate, Hook::onDestroy>(hooks_) ||
               observes(GRAFT_OBSERVE_REMOVED);
    }
    bool removesComponent() const { return endsComponent() || hasAnyOf<Hook::onRemove>(hooks_); }
    bool endsActor() const {
        return endsComponent() || hasAnyOf<Hook::onRelease>(hooks_) ||
               observes(GRAFT_OBSERVE_DESTROYED);
    }

private:
    bool observes(GraftObserverKind kind) const { return (observers_ >> kind & 1U) != 0; }

    Hooks hooks_;
    unsigned observers_;
};

/// Gives the plans. A table's follows its columns' code and the subscriptions, and is worked out
/// again only when one of those changes. A plan is good until plugin code next runs.
class Plans : SubsystemWith<const Observers> {
public:
    using SubsystemWith::SubsystemWith;

    /// While a plugin is suspended or a column is parked, each component has to be asked about.
    [[gnu::always_inline]] Plan of(const Table& table) const {
        return invoker_->allRun()
                   ? Plan(table.columns().hooks(), get<Observers>().kindsFor(table.columns()))
                   : Plan::everything();
    }

    [[gnu::always_inline]] Plan of(GraftActor actor) const {
        const ActorRecord& record = storage_->actors()[actor];
        return record.firstAttached == noType && !record.hasSlots
                   ? of(storage_->table(record.archetype))
                   : withAttached(actor);
    }

private:
    [[gnu::noinline]] Plan withAttached(GraftActor actor) const {
        const ActorRecord& record = storage_->actors()[actor];
        Plan plan = record.hasSlots ? Plan::everything() : of(storage_->table(record.archetype));
        storage_->forEachAttached(
            actor, [&](Cell cell) { plan.add(of(storage_->sparsePool(cell.type())->table())); });
        return plan;
    }
};

}  // namespace graft::host
