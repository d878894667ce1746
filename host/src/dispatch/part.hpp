#pragma once

#include "dispatch/errors.hpp"
#include "dispatch/invoker.hpp"
#include "world/storage.hpp"

namespace graft::host {

/// What every part of a dispatcher works with. A part is made from one of these, and from those
/// other parts that it needs.
class Part {
public:
    Part(Storage& storage, Errors& errors, Invoker& invoker)
        : storage_(&storage), errors_(&errors), invoker_(&invoker) {}

protected:
    const TypeEntry& entryOf(TypeIndex type) const { return storage_->catalog().type(type); }

    /// The failure when a value could not be made or copied.
    [[gnu::cold, gnu::noinline]] GraftStatus valueFailed(TypeIndex type) const {
        return errors_->fail(valueOperationFailed(entryOf(type).prototype->type()));
    }

    GraftStatus checkAlive(GraftActor actor) const {
        return storage_->actors().isAlive(actor) ? GRAFT_OK
                                                 : errors_->fail(GRAFT_ERROR_STALE_HANDLE);
    }

    GraftStatus checkLive(GraftActor actor) const {
        if (storage_->isLive(actor)) {
            return GRAFT_OK;
        }
        return errors_->fail(storage_->actors().isAlive(actor) ? GRAFT_ERROR_NOT_LIVE
                                                               : GRAFT_ERROR_STALE_HANDLE);
    }

    GraftStatus absent(TypeIndex type) const {
        return errors_->fail(GRAFT_ERROR_ABSENT, "the actor has no ", entryOf(type).name);
    }

    /// For a failure that has no caller to hear of it.
    void warn(std::string_view text) const {
        invoker_->environment().logger.write(LogLevel::warning, text);
    }

    Storage* storage_;
    Errors* errors_;
    Invoker* invoker_;
};

}  // namespace graft::host
