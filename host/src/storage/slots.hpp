#pragma once

#include "base/block_pool.hpp"
#include "storage/state_kind.hpp"
#include "storage/value_store.hpp"

#include <graft/abi/slots.h>

#include <map>
#include <memory_resource>
#include <utility>

namespace graft::host {

/// The script slots of all actors. Their data lies in the ValueStore.
class Slots : public StateKind {
public:
    struct Slot {
        GraftActor actor = 0;
        GraftSlot id = 0;
        /// The owning component, or none for the actor.
        TypeIndex owner = noType;
        ValueKey data;
        /// It gets no more events, and waits for its last hooks.
        bool removed = false;
    };
    using Map = std::pmr::map<std::pair<GraftActor, GraftSlot>, Slot>;

    explicit Slots(Memory& memory) : memory_(&memory) {}

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void forEachValue(const ValueVisitor& visit) override;

    /// By actor, and then in the order of adding.
    const Map& all() const { return slots_; }
    GraftSlot newest() const { return newest_; }

    /// Adding and erasing leave all other slots where they are.
    Slot& add(GraftActor actor, TypeIndex owner, ValueKey data) {
        ++newest_;
        return slots_[{actor, newest_}] = {actor, newest_, owner, data};
    }
    void erase(const Slot& slot) { slots_.erase({slot.actor, slot.id}); }

    void markRemoved(const Slot& slot) { slots_.at({slot.actor, slot.id}).removed = true; }
    void setOwner(const Slot& slot, TypeIndex owner) {
        slots_.at({slot.actor, slot.id}).owner = owner;
    }

    /// The actor's first slot that is younger than `previous`, or null.
    const Slot* after(GraftActor actor, GraftSlot previous) const {
        const auto found = slots_.upper_bound({actor, previous});
        return found != slots_.end() && found->second.actor == actor ? &found->second : nullptr;
    }

    /// Null if there is none.
    const Slot* find(GraftActor actor, GraftSlot id) const {
        const auto found = slots_.find({actor, id});
        return found != slots_.end() ? &found->second : nullptr;
    }

private:
    BlockPool memory_;
    Map slots_{&memory_};
    GraftSlot newest_ = 0;
};

}  // namespace graft::host
