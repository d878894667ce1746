#pragma once

#include "dispatch/observers.hpp"
#include "dispatch/part.hpp"

#include <string_view>

namespace graft::host {

/// Notified writes. `field` is only what the notification says was written.
class Writes : Part {
public:
    Writes(const Part& part, Observers& observers) : Part(part), observers_(&observers) {}

    /// Tells all of the actor's components, the scripts of this one, and the observers.
    GraftStatus toComponent(GraftActor actor, Cell cell, const void* value, std::string_view field);

    /// Tells that script alone.
    GraftStatus toScript(GraftActor actor, Cell cell, const void* value);

private:
    /// Validates the value, and lets observers hear of the one before it.
    GraftStatus prepare(GraftActor actor, Cell cell, const void* value);
    /// For a value that is large, or not mere bytes.
    GraftStatus writeWithOwnCode(GraftActor actor, Cell cell, const void* value,
                                 std::string_view field, bool observed);
    /// Observers hear only if there is a `previous`.
    void tellAll(GraftActor actor, Cell cell, const void* previous, std::string_view field);
    void tellHooks(GraftActor actor, Cell cell, std::string_view field);
    void tell(GraftActor actor, Cell hearer, TypeIndex written, std::string_view field);

    Observers* observers_;
};

}  // namespace graft::host
