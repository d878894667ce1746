#pragma once

#include "invoke/observers.hpp"
#include "invoke/subsystem_with.hpp"

#include <string_view>

namespace graft::host {

/// Notified writes. `field` is only what the notification says was written.
class Writes : SubsystemWith<Observers> {
public:
    using SubsystemWith::SubsystemWith;

    /// Notifies all of the actor's components, the written component's scripts, and the observers.
    GraftStatus toComponent(GraftActor actor, Cell cell, const void* value, std::string_view field);

    /// Notifies only the written script.
    GraftStatus toScript(GraftActor actor, Cell cell, const void* value);

    /// Says which value is being written by name, or null. Such a write frees what it no longer
    /// needs, so that the size of what a script has written is its real size.
    void setByName(const void* value) { byName_ = value; }

private:
    bool assign(Cell cell, const void* value) const;
    /// Validates the value, and finishes notifying observers of the previous write.
    GraftStatus prepare(GraftActor actor, Cell cell, const void* value);
    /// For a value that is large, or not mere bytes.
    GraftStatus writeWithOwnCode(GraftActor actor, Cell cell, const void* value,
                                 std::string_view field, bool observed);
    /// Observers are notified only if there is a `previous`.
    void notifyAll(GraftActor actor, Cell cell, const void* previous, std::string_view field);
    void notifyHooks(GraftActor actor, Cell cell, std::string_view field);
    void callOnChanged(GraftActor actor, Cell receiver, TypeIndex written, std::string_view field);

    const void* byName_ = nullptr;
};

}  // namespace graft::host
