#pragma once

#include "dispatch/backlog.hpp"
#include "dispatch/part.hpp"

#include <string_view>
#include <vector>

namespace graft::host {

/// Takes an event to all that run on an actor: declared components, attached ones, then script
/// slots. It stops as soon as the actor is not live. For a listener whose plugin is suspended or
/// unloaded, the event goes into the backlog.
class Fanout : Part {
public:
    Fanout(const Part& part, Backlog& backlog) : Part(part), backlog_(&backlog) {}

    void tellMessage(GraftActor actor, const Letter& letter) const {
        const TypeEntry& type = entryOf(letter.type);
        tellEach(
            actor, Hook::onMessage, [&](Cell hearer) { return eventOf(hearer, type, letter); },
            [&](const Listener& listener, Cell cell) { backlog_->keep(listener, cell, letter); });
    }

    /// A *stay* and a correction do not wait: they come again and again, and the next replaces
    /// them.
    void tellContact(GraftActor actor, const Backlog::Contact& contact) const;
    void tellCorrection(GraftActor actor, GraftVec3 displacement) const;
    void tellMarker(GraftActor actor, std::string_view clip, std::string_view marker) const;
    void tellPreview(GraftActor actor, const Backlog::Preview& preview) const;
    void tellReady(GraftActor actor, const Backlog::Ready& news) const;

    /// One pass over the backlog, for the listeners that can hear again.
    void deliverBacklog() const;

    /// Asks the processor for the first value that will hear of an event. It takes any handle.
    void prefetch(GraftActor actor, Hook hook) const {
        if (const ActorRecord* record = storage_->actors().find(actor)) {
            const auto& hearers = storage_->table(record->archetype).columns().withHook(hook);
            prefetchLine(hearers.empty() ? nullptr : hearers.front()->value(record->row));
        }
    }

    /// Fills `actors` with those on which something has `hook`, in the order of their indices.
    void findHearers(Hook hook, std::vector<GraftActor>& actors) const;

private:
    using Listener = Backlog::Listener;

    /// `eventFor(Cell)` gives the hook's event, and `keep(Listener, Cell)` makes it wait.
    template <class EventFor, class Keep>
    void tellEach(GraftActor actor, Hook hook, EventFor eventFor, Keep keep) const {
        if (!storage_->isReachable(actor)) {
            return;
        }
        const GraftSlot newest = storage_->slots().newest();
        const auto tell = [this, actor, hook, eventFor, keep](GraftSlot slot, Cell cell) {
            if (invoker_->ownerOf(cell).build->isSuspended() ||
                (!backlog_->isEmpty() && backlog_->isBehind(listenerOf(actor, slot, cell))))
                [[unlikely]] {
                keep(listenerOf(actor, slot, cell), cell);
            } else if (cell.column().page(tileOf(cell.row())).running.test(placeOf(cell.row()))) {
                invoker_->call(hook, actor, cell, eventFor(cell));
            }
        };
        storage_->forEachWithHook(actor, hook, [=](Cell cell) { tell(0, cell); });
        if (newest != 0 && storage_->actors().isAlive(actor)) {
            storage_->forEachSlot(actor, newest, [=](const Slots::Slot& slot, Cell cell) {
                if (!slot.removed && cell.column().hasHook(hook)) {
                    tell(slot.id, cell);
                }
            });
        }
        if (backlog_->hasUnloadedTypes()) [[unlikely]] {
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
            if (backlog_->isUnloaded(cell.type()) && hadHook(cell.type(), hook)) {
                visit(listenerOf(actor, 0, cell), cell);
            }
        });
        for (const Slots::Slot* slot = storage_->slots().after(actor, 0); slot != nullptr;
             slot = storage_->slots().after(actor, slot->id)) {
            if (isUnloaded(*slot) && hadHook(slot->data.type, hook)) {
                visit(Listener{actor, slot->id}, storage_->stash()[slot->data]);
            }
        }
    }

    static Listener listenerOf(GraftActor actor, GraftSlot slot, Cell cell) {
        return {actor, slot, slot == 0 ? cell.type() : noType};
    }
    bool hadHook(TypeIndex type, Hook hook) const { return backlog_->hooksOf(type)[indexOf(hook)]; }
    bool isUnloaded(const Slots::Slot& slot) const;

    GraftMessageEvent eventOf(Cell hearer, const TypeEntry& type, const Letter& letter) const {
        return {0,
                type.id,
                abiText(type.name),
                visibleTo(hearer, type, letter.payload),
                letter.sender,
                letter.peer,
                static_cast<const GraftContent*>(letter.payload)};
    }
    GraftPreviewEvent eventOf(Cell hearer, const Backlog::Preview& preview) const;

    /// `value`, if the hearer's plugin has had its layout of the type checked; or else null.
    const void* visibleTo(Cell hearer, const TypeEntry& type, const void* value) const {
        const bool declared = hearer.column().code().owner == type.owner ||
                              invoker_->ownerOf(hearer).entry->usable[type.id].index != noType;
        return declared ? value : nullptr;
    }

    void tellLate(GraftActor actor, Cell cell, const Backlog::Event& event) const;

    Backlog* backlog_;
};

}  // namespace graft::host
