#include "dispatch/edits.hpp"

#include "dispatch/limits.hpp"

namespace graft::host {

GraftStatus Edits::clone(GraftActor source, TypeIndex type, GraftActor target) {
    if (const GraftStatus status = checkAlive(source); status != GRAFT_OK) {
        return status;
    }
    const Cell cell = storage_->find(source, type);
    if (!cell) {
        return absent(type);
    }
    // The copy's hooks may end the original.
    const ParkedValues* known = cell.column().parkedFields().of(cell.row());
    ParkedValues parked = known != nullptr ? *known : ParkedValues();
    const GraftStatus status = request({Edit::Kind::clone, target, type}, cell.value());
    if (status == GRAFT_QUEUED) {
        const Cell queued = storage_->stash()[*queued_.back().value];
        queued.column().parkedFields().add(queued.row(), std::move(parked));
    } else if (const Cell copy = status == GRAFT_OK ? findOnLiving(target, type) : Cell()) {
        copy.column().parkedFields().add(copy.row(), std::move(parked));
    }
    return status;
}

Cell Edits::findOnLiving(GraftActor actor, TypeIndex type) const {
    return storage_->actors().isAlive(actor) ? storage_->find(actor, type) : Cell();
}

GraftStatus Edits::request(Edit edit, const void* value) {
    if (const GraftStatus status = checkAlive(edit.actor); status != GRAFT_OK) {
        return status;
    }
    return invoker_->inCallback() ? queue(edit, value) : apply(edit, value);
}

GraftStatus Edits::queue(Edit edit, const void* value) {
    if (queued_.size() >= mostQueued) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, mostQueued,
                             " adds and removes are queued already");
    }
    // Behind other edits of the same actor, only the flush can tell whether this one is right.
    if (unchecked_ == 0 && !storage_->actors()[edit.actor].hasQueuedEdits) {
        const GraftStatus status =
            edit.kind == Edit::Kind::remove
                ? requirements_->checkRemove(edit.actor, edit.type,
                                             storage_->find(edit.actor, edit.type))
                : requirements_->checkAdd(edit.actor, edit.type);
        if (status != GRAFT_OK) {
            return status;
        }
    }
    if (value != nullptr) {
        edit.value = storage_->stash().put(storage_->catalog(), edit.type, value);
        if (!edit.value) {
            return valueFailed(edit.type);
        }
    }
    queued_.push_back(edit);
    storage_->actors()[edit.actor].hasQueuedEdits = true;
    return GRAFT_QUEUED;
}

GraftStatus Edits::apply(const Edit& edit, const void* value) {
    if (!entryOf(edit.type).is(Role::component)) {
        return errors_->fail(GRAFT_ERROR_UNKNOWN_TYPE, entryOf(edit.type).name, " is parked");
    }
    if (edit.kind == Edit::Kind::remove) {
        return membership_->remove(edit.actor, edit.type);
    }
    const Cell cell = edit.kind == Edit::Kind::set ? storage_->find(edit.actor, edit.type) : Cell();
    return cell ? writes_->toComponent(edit.actor, cell, value, {})
                : membership_->add(edit.actor, edit.type, value, edit.kind == Edit::Kind::clone);
}

void Edits::takeQueued() {
    applying_.assign(queued_.begin(), queued_.end());
    queued_.clear();
}

void Edits::applyTaken() {
    for (const Edit& edit : applying_) {
        const void* value = edit.value ? storage_->stash()[*edit.value].value() : nullptr;
        const GraftStatus status =
            storage_->actors().isAlive(edit.actor) ? apply(edit, value) : GRAFT_OK;
        if (status < GRAFT_OK) {
            reportRefusal(edit.kind == Edit::Kind::remove ? "a queued removal" : "a queued add",
                          edit.actor, edit.type, status);
        } else if (const Cell copy = edit.kind == Edit::Kind::clone && edit.value
                                         ? findOnLiving(edit.actor, edit.type)
                                         : Cell()) {
            copy.copyParkedFields(storage_->stash()[*edit.value]);
        }
        if (edit.value) {
            const Invoker::Scope scope(*invoker_);  // Its destructor is plugin code too.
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

void Edits::reportRefusal(std::string_view call, GraftActor actor, TypeIndex type,
                          GraftStatus status) {
    const std::string message(errors_->message());
    warn(concat(call, " failed", actor != 0 ? concat(" on actor ", storage_->label(actor)) : "",
                ": ", message));
    observers_->notifyRefusal(actor, type != noType ? entryOf(type).id : 0, status, message);
}

}  // namespace graft::host
