#pragma once
#include <graft/hide_macros.h>

#include <graft/actor.hpp>
#include <graft/detail/call.hpp>

namespace graft {

/// Names one of an actor's script slots. A field can hold it. It tests false if there is none.
struct Slot {
    GraftSlot id = 0;

    explicit operator bool() const { return id != 0; }
};
GRAFT_TYPE(Slot, "graft.Slot", id);

/// An actor's script slots. Each holds a value of a type that `Plugin::script` declared, has its
/// hooks called after those of the components, and runs and ends with its owner.
class Slots {
public:
    explicit Slots(Actor actor) : world_(actor.world_), actor_(actor.handle_) {}

    /// Adds a slot that belongs to the actor, and runs its `awake`.
    template <class Script>
    Slot add(const Script& data) const {
        return addFor(0, typeId<Script>(), &data);
    }

    /// The same for one that belongs to the actor's component `Owner`.
    template <class Owner, class Script>
    Slot addTo(const Script& data) const {
        return addFor(typeId<Owner>(), typeId<Script>(), &data);
    }

    /// The same with the owner's name.
    template <class Script>
    Slot addTo(std::string_view owner, const Script& data) const {
        return addFor(idOf(owner), typeId<Script>(), &data);
    }

    /// No further event reaches it. In a callback, its last hooks wait for the next flush.
    Result remove(Slot slot) const {
        return detail::call<&GraftSlotsApi::remove>(world_, actor_, slot.id);
    }

    /// Its data; null if the slot is gone or holds another type.
    template <class Script>
    Script* get(Slot slot) const {
        const GraftSlotInfo info = after(slot.id - 1);
        return info.id == slot.id && info.script == typeId<Script>()
                   ? static_cast<Script*>(info.data)
                   : nullptr;
    }

    /// Writes its data, and tells its `onChanged`.
    template <class Script>
    Result set(Slot slot, const Script& data) const {
        return detail::call<&GraftSlotsApi::set>(world_, actor_, slot.id, typeId<Script>(), &data);
    }

    /// The slot that holds this very value. A script finds its own with `of(*this)`.
    template <class Script>
    Slot of(const Script& data) const {
        GraftSlotInfo info = after(0);
        while (info.id != 0 && info.data != &data) {
            info = after(info.id);
        }
        return {info.id};
    }

    /// Whether it belongs to the component of that name.
    bool belongsTo(Slot slot, std::string_view owner) const {
        const GraftSlotInfo info = after(slot.id - 1);
        return info.id == slot.id && info.owner == idOf(owner);
    }

    /// The first slot that was added after `previous`, or else the first of all.
    Slot next(Slot previous = {}) const { return {after(previous.id).id}; }

private:
    Slot addFor(GraftId owner, GraftId script, const void* data) const {
        Slot slot;
        detail::call<&GraftSlotsApi::add>(world_, actor_, owner, script, data, &slot.id);
        return slot;
    }

    GraftSlotInfo after(GraftSlot previous) const {
        GraftSlotInfo info{};
        info.structSize = sizeof(info);
        detail::call<&GraftSlotsApi::next>(world_, actor_, previous, &info);
        return info;
    }

    GraftWorld* world_;
    GraftActor actor_;
};

Slots Actor::slots() const {
    return Slots(*this);
}

}  // namespace graft

#include <graft/restore_macros.h>
