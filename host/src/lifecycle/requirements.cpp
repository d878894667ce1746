#include "lifecycle/requirements.hpp"

#include <algorithm>

namespace graft::host {

GraftStatus Requirements::checkAdd(GraftActor actor, TypeIndex type) const {
    if (storage_->find(actor, type)) {
        return errors_->fail(GRAFT_ERROR_ALREADY_PRESENT, "the actor has ", entryOf(type).name,
                             " already");
    }
    GraftStatus status = checkAttachable(type);
    status = status == GRAFT_OK ? checkNeeds(actor, type) : status;
    return status == GRAFT_OK ? checkRoom(actor, type) : status;
}

GraftStatus Requirements::checkRemove(GraftActor actor, TypeIndex type, Cell cell) const {
    const GraftStatus status = cell ? checkAttachable(type) : absent(type);
    return status == GRAFT_OK && entryOf(type).required ? checkUnneeded(actor, type) : status;
}

[[gnu::noinline]] GraftStatus Requirements::checkUnneeded(GraftActor actor, TypeIndex type) const {
    GraftStatus status = GRAFT_OK;
    const auto checkUser = [&](Cell cell) {
        const std::vector<TypeIndex>& needs = entryOf(cell.type()).requirements;
        if (status == GRAFT_OK && std::find(needs.begin(), needs.end(), type) != needs.end()) {
            status = errors_->fail(GRAFT_ERROR_STILL_REQUIRED, cell.schema().name, " requires ",
                                   entryOf(type).name, "; remove it first");
        }
    };
    storage_->forEachComponent(actor, checkUser);
    storage_->forEachSlot(actor, storage_->slots().newest(),
                          [&](const Slots::Slot& slot, Cell cell) {
                              if (slot.owner != type && !slot.removed) {
                                  checkUser(cell);
                              }
                          });
    return status;
}

GraftStatus Requirements::checkProvide(GraftActor draft, TypeIndex type) const {
    // With no archetype, the components that an actor is built from are its declaration.
    const bool declares = storage_->actors()[draft].archetype == emptyArchetype;
    const GraftStatus status = declares ? GRAFT_OK : checkAttachable(type);
    return status == GRAFT_OK ? checkRoom(draft, type) : status;
}

GraftStatus Requirements::checkComplete(GraftActor draft) const {
    // The linker has checked the declared components.
    return storage_->actors()[draft].firstAttached != noType ? checkAllNeeds(draft) : GRAFT_OK;
}

[[gnu::noinline]] GraftStatus Requirements::checkAllNeeds(GraftActor actor) const {
    GraftStatus status = GRAFT_OK;
    storage_->forEachComponent(actor, [&](Cell cell) {
        status = status == GRAFT_OK ? checkNeeds(actor, cell.type()) : status;
    });
    return status;
}

GraftStatus Requirements::checkNeeds(GraftActor actor, TypeIndex type) const {
    for (const TypeIndex needed : entryOf(type).requirements) {
        // A component whose plugin is not loaded cannot be required.
        if (entryOf(needed).is(Role::component) && !storage_->find(actor, needed)) {
            return errors_->fail(GRAFT_ERROR_MISSING_REQUIREMENT, entryOf(type).name, " requires ",
                                 entryOf(needed).name, ", which the actor lacks");
        }
    }
    return GRAFT_OK;
}

GraftStatus Requirements::checkAttachable(TypeIndex type) const {
    if (entryOf(type).behaviour->embedded) {
        return errors_->fail(
            GRAFT_ERROR_EMBEDDED, entryOf(type).name,
            " is embedded: it comes with an archetype, and is never added or removed");
    }
    return GRAFT_OK;
}

GraftStatus Requirements::checkRoom(GraftActor actor, TypeIndex type) const {
    const ActorRecord& record = storage_->actors()[actor];
    if (record.firstAttached != noType &&
        storage_->table(record.archetype).columns().find(type) == nullptr &&
        storage_->countAttached(actor) >= mostAttached) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, "an actor has at most ", mostAttached,
                             " components that its archetype does not declare");
    }
    return GRAFT_OK;
}

}  // namespace graft::host
