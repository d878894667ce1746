#pragma once

#include "invoke/observers.hpp"
#include "invoke/subsystem_with.hpp"

#include <array>
#include <string_view>

namespace graft::host {

/// Notified writes. `field` is only what the notification says was written.
class Writes : SubsystemWith<Observers> {
public:
    using SubsystemWith::SubsystemWith;

    /// Notifies all of the actor's components, the written component's scripts, and the observers.
    /// It fails unless the actor is alive.
    [[gnu::always_inline]] GraftStatus toComponent(GraftActor actor, const ActorRecord& record,
                                                   Cell cell, const void* value,
                                                   std::string_view field) {
        const std::size_t size = cell.column().sizeIfPlainWrite();
        Observers& observers = get<Observers>();
        if (GRAFT_RARELY(!record.hasStartedInTable<false>() || size == 0 ||
                         observers.isDelivering())) {
            return writeWithHooks(actor, cell, value, std::string_view(field));
        }
        if (Observer* const first = firstObserverOf(cell)) [[likely]] {
            writeBytes(cell, value, size, [&](const void* stored, const void* previous) {
                observers.deliver(*first, eventOf(actor, stored, previous));
            });
        } else if (void* const stored = cell.write(); stored != value) {
            copyBytes(stored, value, size);
        }
        return GRAFT_OK;
    }

    /// Notifies only the written script.
    GraftStatus toScript(GraftActor actor, Cell cell, const void* value);

    /// Says which value is being written by name, or null. Such a write frees what it no longer
    /// needs, so that the size of what a script has written is its real size.
    void setByName(const void* value) { byName_ = value; }

private:
    using Observer = Observers::Observer;

    [[gnu::always_inline]] Observer* firstObserverOf(Cell cell) const {
        return GRAFT_USUALLY(cell.state().announced)
                   ? get<Observers>().firstOf(GRAFT_OBSERVE_CHANGED, cell.type())
                   : nullptr;
    }
    static GraftObserverEvent eventOf(GraftActor actor, const void* value, const void* previous) {
        GraftObserverEvent event;  // With braces, g++ first clears all of it.
        event.structSize = sizeof(event);
        event.actor = actor;
        event.value = value;
        event.previous = previous;
        event.type = 0;
        event.status = GRAFT_OK;
        event.message = {};
        return event;
    }

    /// For a value that is a few bytes, so that the previous one can lie on the stack. It ends with
    /// `notify(stored, previous)`.
    template <class Notify>
    [[gnu::always_inline]] void writeBytes(Cell cell, const void* value, std::size_t size,
                                           Notify notify) {
        alignas(Column::alignmentInPlainWrite) std::array<std::byte, Column::mostInPlainWrite>
            previous;
        void* const stored = cell.write();
        replaceBytes(stored, value, previous.data(), size);
        notify(stored, previous.data());
    }
    /// Observers are notified only if there is a `previous`.
    void notifyAll(GraftActor actor, Cell cell, const void* previous, std::string_view field);

    GraftStatus writeWithHooks(GraftActor actor, Cell cell, const void* value,
                               const std::string_view& field);
    bool assign(Cell cell, const void* value) const;
    /// Validates the value, and finishes notifying observers of the previous write.
    GraftStatus prepare(GraftActor actor, Cell cell, const void* value);
    /// For a value that is large, or not mere bytes.
    GraftStatus writeWithOwnCode(GraftActor actor, Cell cell, const void* value,
                                 std::string_view field);
    void notifyHooks(GraftActor actor, Cell cell, std::string_view field);
    void callOnChanged(GraftActor actor, Cell receiver, TypeIndex written, std::string_view field);

    const void* byName_ = nullptr;
};

}  // namespace graft::host
