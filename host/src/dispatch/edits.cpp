#include "dispatch/edits.hpp"

namespace graft::host {

GraftStatus Edits::add(GraftActor actor, TypeIndex type, const void* value) {
    return request({Edit::Kind::add, actor, type}, value);
}

GraftStatus Edits::remove(GraftActor actor, TypeIndex type) {
    return request({Edit::Kind::remove, actor, type}, nullptr);
}

GraftStatus Edits::set(GraftActor actor, TypeIndex type, const void* value,
                       std::string_view field) {
    if (const GraftStatus status = invoker_->checkCall(actor); status != GRAFT_OK) {
        return status;
    }
    const Cell cell = storage_->find(actor, type);
    return cell ? write(actor, cell, value, field) : request({Edit::Kind::set, actor, type}, value);
}

GraftStatus Edits::request(Edit edit, const void* value) {
    if (!storage_->actors().isAlive(edit.actor)) {
        return errors_->fail(GRAFT_ERROR_STALE_HANDLE);
    }
    return invoker_->inCallback() ? queue(edit, value) : apply(edit, value);
}

GraftStatus Edits::queue(Edit edit, const void* value) {
    // Behind other edits of the same actor, only the flush can tell whether this one is right.
    if (!storage_->actors()[edit.actor].hasQueuedEdits) {
        const GraftStatus status = edit.kind == Edit::Kind::remove
                                       ? membership_->checkRemove(edit.actor, edit.type)
                                       : membership_->checkAdd(edit.actor, edit.type);
        if (status != GRAFT_OK) {
            return status;
        }
    }
    if (value != nullptr) {
        edit.value = storage_->stash().put(storage_->catalog(), edit.type, value);
        if (!edit.value) {
            return errors_->fail(
                valueOperationFailed(storage_->catalog().type(edit.type).prototype->type()));
        }
    }
    queued_.push_back(edit);
    storage_->actors()[edit.actor].hasQueuedEdits = true;
    return GRAFT_QUEUED;
}

GraftStatus Edits::apply(const Edit& edit, const void* value) {
    const TypeEntry& entry = storage_->catalog().type(edit.type);
    if (entry.component == nullptr) {
        return errors_->fail(GRAFT_ERROR_UNKNOWN_TYPE, entry.name, " is parked");
    }
    if (edit.kind == Edit::Kind::remove) {
        return membership_->remove(edit.actor, edit.type);
    }
    const Cell cell = edit.kind == Edit::Kind::set ? storage_->find(edit.actor, edit.type) : Cell();
    return cell ? write(edit.actor, cell, value, {})
                : membership_->add(edit.actor, edit.type, value);
}

void Edits::applyQueued() {
    applying_.swap(queued_);
    for (const Edit& edit : applying_) {
        const void* value = edit.value ? storage_->stash()[*edit.value].value() : nullptr;
        if (storage_->actors().isAlive(edit.actor) && apply(edit, value) < GRAFT_OK) {
            logger_->write(
                LogLevel::warning,
                concat("a queued ", edit.kind == Edit::Kind::remove ? "removal" : "add",
                       " failed on actor ", storage_->label(edit.actor), ": ", errors_->message()));
        }
        if (edit.value) {
            storage_->stash().drop(*edit.value);
        }
    }
    for (const auto& [edits, pending] : {std::pair(&applying_, false), {&queued_, true}}) {
        for (const Edit& edit : *edits) {
            if (storage_->actors().isAlive(edit.actor)) {
                storage_->actors()[edit.actor].hasQueuedEdits = pending;
            }
        }
    }
    applying_.clear();
}

GraftStatus Edits::write(GraftActor actor, Cell cell, const void* value, std::string_view field) {
    if (!cell.state().announced || !observers_->any(GRAFT_OBSERVE_CHANGED, cell.type())) {
        return assignAndTell(actor, cell, value, field);
    }
    Stash& stash = storage_->stash();
    const std::optional<Stashed> previous =
        stash.put(storage_->catalog(), cell.type(), cell.value());
    if (!previous) {
        return errors_->fail(valueOperationFailed(cell.schema()));
    }
    const GraftStatus status = assignAndTell(actor, cell, value, field);
    if (status == GRAFT_OK && storage_->actors().isAlive(actor)) {
        observers_->notify(GRAFT_OBSERVE_CHANGED, actor, cell, stash[*previous].value());
    }
    stash.drop(*previous);
    return status;
}

GraftStatus Edits::assignAndTell(GraftActor actor, Cell cell, const void* value,
                                 std::string_view field) {
    if (!assignValue(cell.schema(), cell.value(), value)) {
        return errors_->fail(valueOperationFailed(cell.schema()));
    }
    const Catalog& catalog = storage_->catalog();
    const TypeEntry& written = catalog.type(cell.type());
    const GraftChangeEvent event{sizeof(GraftChangeEvent), written.id, abiText(written.name),
                                 abiText(field)};
    storage_->forEachWithHook(actor, Hook::onChanged, [&](Cell hearer) {
        if (hearer.state().awake && storage_->actors().isAlive(actor)) {
            invoker_->call(Hook::onChanged, actor, hearer,
                           catalog.type(hearer.type()).component->onChanged, event);
        }
    });
    return GRAFT_OK;
}

}  // namespace graft::host
