#pragma once

#include "world/stash.hpp"

#include <graft/abi/slots.h>

#include <map>
#include <memory_resource>
#include <utility>

namespace graft::host {

/// The script slots of all actors. Their data lies in the stash.
class Slots {
public:
    struct Slot {
        GraftActor actor = 0;
        GraftSlot id = 0;
        /// The owning component, or none for the actor.
        TypeIndex owner = noType;
        Stashed data;
        /// It hears nothing more, and waits for its last hooks.
        bool removed = false;
    };
    using Map = std::pmr::map<std::pair<GraftActor, GraftSlot>, Slot>;

    explicit Slots(Memory& memory) : memory_(&memory) {}

    /// By actor, and then in the order of adding.
    const Map& all() const { return slots_; }
    GraftSlot newest() const { return newest_; }

    /// Adding and erasing leave all other slots where they are.
    Slot& add(GraftActor actor, TypeIndex owner, Stashed data) {
        ++newest_;
        return slots_[{actor, newest_}] = {actor, newest_, owner, data};
    }
    void erase(const Slot& slot) { slots_.erase({slot.actor, slot.id}); }
    /// For a restore. The first returns false if the slot is there already.
    bool restore(const Slot& slot) {
        return slots_.emplace(std::pair(slot.actor, slot.id), slot).second;
    }
    void setNewest(GraftSlot newest) { newest_ = newest; }

    void markRemoved(const Slot& slot) { slots_.at({slot.actor, slot.id}).removed = true; }
    void rehome(const Slot& slot, TypeIndex owner, Stashed data) {
        Slot& kept = slots_.at({slot.actor, slot.id});
        kept.owner = owner;
        kept.data = data;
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
    std::pmr::unsynchronized_pool_resource memory_;
    Map slots_{&memory_};
    GraftSlot newest_ = 0;
};

}  // namespace graft::host
