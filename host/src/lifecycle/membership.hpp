#pragma once

#include "invoke/subsystem_with.hpp"
#include "lifecycle/creation.hpp"
#include "lifecycle/requirements.hpp"
#include "lifecycle/teardown.hpp"

namespace graft::host {

/// What adding or removing one type takes, for the actors of one archetype.
struct EditPlan {
    bool isFor(const ActorRecord& record, TypeIndex edited) const {
        return GRAFT_USUALLY(type == edited && archetype == record.archetype);
    }

    ArchetypeIndex archetype = emptyArchetype;
    TypeIndex type = noType;
    /// The type lies in `pool`, and is free to be added or removed. These last for the frame.
    bool allowsAdd = false;
    bool allowsRemove = false;
    /// Nor does any plugin code run for it. These are good until such code next runs.
    bool addsSilently = false;
    bool removesSilently = false;
    SparsePool* pool = nullptr;
};

/// Adds and removes the components of living actors, at once. Never used in a callback.
class Membership : public StateKind,
                   SubsystemWith<const Requirements, const Plans, Creation, Teardown, Backlog> {
public:
    using SubsystemWith::SubsystemWith;

    /// A null `value` means the default. With `asClone` it gets `onClone` first.
    GraftStatus add(GraftActor actor, TypeIndex type, const void* value, bool asClone);
    GraftStatus remove(GraftActor actor, TypeIndex type);

    EditPlan planFor(ArchetypeIndex archetype, TypeIndex type) const;

    /// `add` and `remove` by a plan that is silent, for a living actor that needs no further step.
    /// Otherwise they do nothing, and give false.
    [[gnu::always_inline]] bool addSilently(const EditPlan& plan, GraftActor actor,
                                            ActorRecord& record, const void* value) {
        if (!record.isOrdinaryAt<Stage::started, true>() || !storage_->isPresented(record))
            [[unlikely]] {
            return addSilentlyToAny(plan.type, *plan.pool, actor, record, value);
        }
        fillRunning(*plan.pool, storage_->attachFirst(actor, record, plan.type, *plan.pool), value);
        return true;
    }
    [[gnu::always_inline]] bool removeSilently(const EditPlan& plan, GraftActor actor,
                                               ActorRecord& record) {
        if (GRAFT_RARELY(!record.isAlive() || record.hasSlots ||
                         (record.firstAttached != plan.type && plan.pool->find(actor) == noRow))) {
            return false;
        }
        storage_->detach(actor, record, plan.type, *plan.pool);
        return true;
    }

    /// Gives all actors what their archetypes have gained, and the hooks that they have missed.
    void catchUpAll();
    /// Whether the next flush has to call `catchUpAll`.
    bool isCatchUpDue() const { return catchUpDue_; }
    /// Asks the next flush to bring up to date whatever was parked, suspended or newly declared.
    void scheduleCatchUp() noexcept {
        catchUpDue_ = true;
        get<Backlog>().recheck();
    }

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;

private:
    bool addSilentlyToAny(TypeIndex type, SparsePool& pool, GraftActor actor, ActorRecord& record,
                          const void* value);
    [[gnu::always_inline]] static void fillRunning(SparsePool& pool, Cell cell, const void* value) {
        pool.table().tiles().addLive(cell.row());
        cell.column().fillBytes(cell.row(), runningState, value);
    }
    GraftStatus vetoed(Cell cell);

    bool catchUpDue_ = false;
};

}  // namespace graft::host
