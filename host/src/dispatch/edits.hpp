#pragma once

#include "dispatch/invoker.hpp"
#include "dispatch/membership.hpp"
#include "dispatch/observers.hpp"
#include "platform/logger.hpp"

#include <optional>
#include <string_view>
#include <vector>

namespace graft::host {

/// Requests to add, remove and write components. In a callback, those that would change which
/// components an actor has are queued, so that no loop or fan-out has them change under it.
class Edits {
public:
    struct Edit {
        /// `set` is a write if the component is there when its turn comes, and otherwise an add.
        enum class Kind : std::uint8_t { add, set, remove };

        Kind kind = Kind::add;
        GraftActor actor = 0;
        TypeIndex type = noType;
        std::optional<Stashed> value{};
    };

    Edits(Storage& storage, Errors& errors, Invoker& invoker, Observers& observers,
          Membership& membership, const Logger& logger)
        : storage_(&storage),
          errors_(&errors),
          invoker_(&invoker),
          observers_(&observers),
          membership_(&membership),
          logger_(&logger) {}

    /// A null `value` means the default.
    GraftStatus add(GraftActor actor, TypeIndex type, const void* value);
    GraftStatus remove(GraftActor actor, TypeIndex type);
    /// `field` is only what the notification says was written.
    GraftStatus set(GraftActor actor, TypeIndex type, const void* value,
                    std::string_view field = {});

    /// Applies the edits that are queued now, and logs those that fail.
    void applyQueued();

    const std::vector<Edit>& queued() const { return queued_; }

private:
    GraftStatus request(Edit edit, const void* value);
    GraftStatus queue(Edit edit, const void* value);
    GraftStatus apply(const Edit& edit, const void* value);
    GraftStatus write(GraftActor actor, Cell cell, const void* value, std::string_view field);
    /// The part of a write that needs no copy of the previous value: all but the observers.
    GraftStatus assignAndTell(GraftActor actor, Cell cell, const void* value,
                              std::string_view field);

    Storage* storage_;
    Errors* errors_;
    Invoker* invoker_;
    Observers* observers_;
    Membership* membership_;
    const Logger* logger_;
    std::vector<Edit> queued_;
    std::vector<Edit> applying_;
};

}  // namespace graft::host
