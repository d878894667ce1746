#pragma once

#include "dispatch/part.hpp"

#include <algorithm>
#include <vector>

namespace graft::host {

/// A message, as its receivers see it.
struct Letter {
    TypeIndex type = noType;
    const void* payload = nullptr;
    GraftActor sender = 0;
    std::uint64_t peer = 0;
};

/// Takes an event to all that run on an actor: declared components, attached ones, then script
/// slots. It stops as soon as the actor is not live.
class Fanout : Part {
public:
    explicit Fanout(const Part& part) : Part(part) {}

    /// `eventFor(Cell)` gives the hook's event.
    template <class EventFor>
    void tellEach(GraftActor actor, Hook hook, EventFor eventFor) const {
        if (!storage_->isReachable(actor)) {
            return;
        }
        const GraftSlot newest = storage_->slots().newest();
        const auto tell = [this, actor, hook, eventFor](Cell cell) {
            if (cell.column().page(tileOf(cell.row())).running.test(placeOf(cell.row()))) {
                invoker_->call(hook, actor, cell, eventFor(cell));
            }
        };
        storage_->forEachWithHook(actor, hook, tell);
        invoker_->forEachRunnableSlot(actor, newest,
                                      [=](const Slots::Slot& /*slot*/, Cell cell) { tell(cell); });
    }

    template <class Event>
    void tell(GraftActor actor, Hook hook, const Event& event) const {
        tellEach(actor, hook, [&](Cell /*hearer*/) { return event; });
    }

    void tellMessage(GraftActor actor, const Letter& letter) const {
        const TypeEntry& type = entryOf(letter.type);
        tellEach(actor, Hook::onMessage, [&](Cell hearer) {
            return GraftMessageEvent{0,
                                     type.id,
                                     abiText(type.name),
                                     visibleTo(hearer, type, letter.payload),
                                     letter.sender,
                                     letter.peer,
                                     static_cast<const GraftContent*>(letter.payload)};
        });
    }

    /// Asks the processor for the first value that will hear of an event. It takes any handle.
    void prefetch(GraftActor actor, Hook hook) const {
        if (const ActorRecord* record = storage_->actors().find(actor)) {
            const auto& hearers = storage_->table(record->archetype).columns().withHook(hook);
            prefetchLine(hearers.empty() ? nullptr : hearers.front()->value(record->row));
        }
    }

    /// `value`, if the hearer's plugin has had its layout of the type checked; or else null.
    const void* visibleTo(Cell hearer, const TypeEntry& type, const void* value) const {
        const bool declared = hearer.column().code().owner == type.owner ||
                              invoker_->ownerOf(hearer).entry->usable[type.id].index != noType;
        return declared ? value : nullptr;
    }

    /// Fills `actors` with those on which something runs that has `hook`, in the order of their
    /// indices.
    void findHearers(Hook hook, std::vector<GraftActor>& actors) const {
        actors.clear();
        storage_->forEachTable([&](const Table& table) {
            for (const Column* column : table.columns().withHook(hook)) {
                column->forEachRow([&](Row row) { actors.push_back(table.actorAt(row)); });
            }
        });
        std::erase_if(actors, [&](GraftActor actor) { return !storage_->isReachable(actor); });
        std::sort(actors.begin(), actors.end(),
                  [](GraftActor left, GraftActor right) { return indexOf(left) < indexOf(right); });
        actors.erase(std::unique(actors.begin(), actors.end()), actors.end());
    }
};

}  // namespace graft::host
