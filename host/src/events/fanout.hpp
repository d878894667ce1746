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
    void copyState(StateCopier& copier) override;
    void noteNewTypes() override;

    void dispatchMessage(GraftActor actor, const MessageView& message) const;

    /// The plan for the messages of one type to the actors of one archetype. It lasts for a pass.
    struct Route {
        struct Key {
            bool operator==(const Key&) const = default;

            TypeIndex type = noType;
            ArchetypeIndex archetype = emptyArchetype;
        };

        Key key;
        /// The latest that has no route: its table has not just one receiver, or that one may not
        /// read the payload.
        Key unrouted;
        Column* receiver = nullptr;
        Context* owner = nullptr;
        decltype(GraftComponentDesc::onMessage) function = nullptr;
        CallName name{};
        GraftMessageEvent event{};
    };
    /// `dispatchMessage` for an actor that a route covers, which then becomes `route`. For any
    /// other handle it does nothing, and gives false.
    [[gnu::always_inline]] bool dispatchBy(Route& route, GraftActor actor,
                                           const MessageView& message) const {
        const ActorRecord* const record = storage_->actors().recordOf(actor);
        if (GRAFT_RARELY(record == nullptr || !record->hasStartedInTable<true>() ||
                         !storage_->isPresented(*record))) {
            return false;
        }
        route.event.payload = route.event.content =
            static_cast<const GraftContent*>(message.payload);
        route.event.sender = message.sender;
        route.event.peer = message.peer;
        if (const Route::Key key{message.type, record->archetype};
            GRAFT_RARELY(route.key != key) && (route.unrouted == key || !plan(route, key))) {
            return false;
        }
        if (GRAFT_RARELY(route.owner->build->isSuspended() || !get<Backlog>().isEmpty())) {
            return false;
        }
        if (const Cell cell(route.receiver, record->row); cell.column().listens(cell.row()))
            [[likely]] {
            invoker_->callPlanned(*route.owner, route.function, route.name, actor, cell,
                                  route.event);
        }
        return true;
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
        const auto callOrKeep = [&](GraftSlot slot, Cell cell) {
            if (hasToWait(actor, slot, cell)) [[unlikely]] {
                keep(listenerOf(actor, slot, cell), cell);
            } else if (cell.column().receives(cell.row())) {
                invoker_->call(hook, actor, cell, eventFor(cell));
            }
        };
        storage_->forEachWithHook(actor, hook, [&](Cell cell) { callOrKeep(0, cell); });
        if (newest != 0 && !storage_->actors()[actor].dying) {
            storage_->forEachSlot(actor, newest, [&](const Slots::Slot& slot, Cell cell) {
                if (!slot.removed && cell.column().hasHook(hook)) {
                    callOrKeep(slot.id, cell);
                }
            });
        }
        if (hasUnloadedTypes_) [[unlikely]] {
            forEachUnloaded(actor, hook, keep);
        }
    }

    bool hasToWait(GraftActor actor, GraftSlot slot, Cell cell) const {
        return !invoker_->canRun(cell) || (!get<Backlog>().isEmpty() &&
                                           get<Backlog>().isBehind(listenerOf(actor, slot, cell)));
    }
    /// Gives whether there is a route. It leaves the parts of the event that differ from message to
    /// message.
    bool plan(Route& route, Route::Key key) const;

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
