#pragma once

#include "events/backlog.hpp"
#include "invoke/subsystem_with.hpp"

#include <string_view>
#include <vector>

namespace graft::host {

/// Takes an event to all that run on an actor: declared components, attached ones, then script
/// slots. It stops as soon as the actor is not live. For a listener whose plugin is suspended or
/// unloaded, the event goes into the backlog.
class Fanout : public StateKind, SubsystemWith<Backlog> {
public:
    using SubsystemWith::SubsystemWith;

    /// Its state is which types listen to events, so that events wait for a type also in a Runtime
    /// that lacks its plugin.
    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void noteNewTypes() override;

    void dispatchMessage(GraftActor actor, const MessageView& message) const {
        const TypeEntry& type = entryOf(message.type);
        dispatch(
            actor, Hook::onMessage, [&](Cell receiver) { return eventOf(receiver, type, message); },
            [&](const Listener& listener, Cell cell) {
                get<Backlog>().keep(listener, cell, message);
            });
    }

    /// A *stay* and a correction do not wait: they come again and again, and the next replaces
    /// them.
    void dispatchContact(GraftActor actor, const Backlog::Contact& contact) const;
    void dispatchCorrection(GraftActor actor, GraftVec3 displacement) const;
    void dispatchMarker(GraftActor actor, std::string_view clip, std::string_view marker) const;
    void dispatchPreview(GraftActor actor, const Backlog::Preview& preview) const;
    void dispatchReady(GraftActor actor, const Backlog::Ready& announcement) const;

    /// One pass over the backlog, for the listeners that can receive again.
    void deliverBacklog() const;

    /// Prefetches the first component that will receive an event. It takes any handle.
    void prefetch(GraftActor actor, Hook hook) const {
        if (const ActorRecord* record = storage_->actors().find(actor)) {
            const auto& receivers = storage_->table(record->archetype).columns().withHook(hook);
            prefetchLine(receivers.empty() ? nullptr : receivers.front()->value(record->row));
        }
    }

    /// Lists the actors on which something has `hook`, in the order of their indices.
    void findReceivers(Hook hook, std::vector<GraftActor>& actors) const;

private:
    using Listener = Backlog::Listener;

    /// `eventFor(Cell)` gives the hook's event, and `keep(Listener, Cell)` makes it wait.
    template <class EventFor, class Keep>
    void dispatch(GraftActor actor, Hook hook, EventFor eventFor, Keep keep) const {
        if (!storage_->isReachable(actor)) {
            return;
        }
        const GraftSlot newest = storage_->slots().newest();
        const auto callOrKeep = [this, actor, hook, eventFor, keep](GraftSlot slot, Cell cell) {
            if (invoker_->ownerOf(cell).build->isSuspended() ||
                (!get<Backlog>().isEmpty() &&
                 get<Backlog>().isBehind(listenerOf(actor, slot, cell)))) [[unlikely]] {
                keep(listenerOf(actor, slot, cell), cell);
            } else if (cell.column().page(tileOf(cell.row())).running.test(placeOf(cell.row()))) {
                invoker_->call(hook, actor, cell, eventFor(cell));
            }
        };
        storage_->forEachWithHook(actor, hook, [=](Cell cell) { callOrKeep(0, cell); });
        if (newest != 0 && storage_->actors().isAlive(actor)) {
            storage_->forEachSlot(actor, newest, [=](const Slots::Slot& slot, Cell cell) {
                if (!slot.removed && cell.column().hasHook(hook)) {
                    callOrKeep(slot.id, cell);
                }
            });
        }
        if (hasUnloadedTypes_) [[unlikely]] {
            forEachUnloaded(actor, hook, keep);
        }
    }

    /// Calls `visit(Listener, Cell)` for the listeners that are parked until a plugin is loaded.
    template <class Visitor>
    [[gnu::noinline]] void forEachUnloaded(GraftActor actor, Hook hook, Visitor visit) const {
        if (!storage_->isReachable(actor) || !storage_->hooksOf(actor).all()) {
            return;
        }
        storage_->forEachStored(actor, [&](Cell cell) {
            if (isUnloaded(cell.type()) && hadHook(cell.type(), hook)) {
                visit(listenerOf(actor, 0, cell), cell);
            }
        });
        for (const Slots::Slot* slot = storage_->slots().after(actor, 0); slot != nullptr;
             slot = storage_->slots().after(actor, slot->id)) {
            if (isUnloaded(*slot) && hadHook(slot->data.type, hook)) {
                visit(Listener{actor, slot->id}, storage_->valueStore()[slot->data]);
            }
        }
    }

    static Listener listenerOf(GraftActor actor, GraftSlot slot, Cell cell) {
        return {actor, slot, slot == 0 ? cell.type() : noType};
    }
    Hooks hooksOf(TypeIndex type) const { return type < hooks_.size() ? hooks_[type] : Hooks(); }
    bool hadHook(TypeIndex type, Hook hook) const { return hooksOf(type)[indexOf(hook)]; }
    bool isUnloaded(TypeIndex type) const {
        return entryOf(type).owner == noPlugin && !entryOf(type).removed;
    }
    bool isUnloaded(const Slots::Slot& slot) const;

    GraftMessageEvent eventOf(Cell receiver, const TypeEntry& type,
                              const MessageView& message) const {
        return {0,
                type.id,
                abiText(type.name),
                visibleTo(receiver, type, message.payload),
                message.sender,
                message.peer,
                static_cast<const GraftContent*>(message.payload)};
    }
    GraftPreviewEvent eventOf(Cell receiver, const Backlog::Preview& preview) const;

    /// `value`, if the receiver's plugin has had its layout of the type checked; or else null.
    const void* visibleTo(Cell receiver, const TypeEntry& type, const void* value) const {
        const bool declared = receiver.column().code().owner == type.owner ||
                              invoker_->ownerOf(receiver).entry->usable[type.id].index != noType;
        return declared ? value : nullptr;
    }

    /// By type: the hooks for events that wait, as it has them or had them when it was last loaded.
    std::vector<Hooks> hooks_;
    bool hasUnloadedTypes_ = false;
};

}  // namespace graft::host
