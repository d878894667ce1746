#pragma once

#include "base/rollback.hpp"
#include "invoke/errors.hpp"
#include "invoke/invoker.hpp"
#include "storage/storage.hpp"

namespace graft::host {

/// What every subsystem of a World works with. A subsystem is made from this base, and from the
/// other subsystems that it needs.
class Subsystem {
public:
    Subsystem(Storage& storage, Errors& errors, Invoker& invoker)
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

    /// Runs `store()`, which makes something refer to the value. If that throws, the value goes.
    template <class Store>
    [[gnu::always_inline]] void storeOrDrop(std::optional<ValueKey> value, Store store) const {
        withRollback(store, [&] {
            if (value) {
                const Invoker::Scope scope(*invoker_);  // Its destructor is plugin code too.
                storage_->valueStore().drop(*value);
            }
        });
    }

    /// For a failure that has no caller to return to.
    void warn(std::string_view text) const {
        invoker_->environment().logger.write(LogLevel::warning, text);
    }

    Storage* storage_;
    Errors* errors_;
    Invoker* invoker_;
};

}  // namespace graft::host
