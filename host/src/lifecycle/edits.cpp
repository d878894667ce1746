#include "lifecycle/edits.hpp"

#include "invoke/limits.hpp"
#include "storage/state_stream.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// By Edits::Edit::Kind.
constexpr auto editNames = std::to_array<std::string_view>({"add", "set", "clone", "remove"});

}  // namespace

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
        const Cell queued = storage_->valueStore()[*queued_.back().value];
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
                ? get<Requirements>().checkRemove(edit.actor, edit.type,
                                                  storage_->find(edit.actor, edit.type))
                : get<Requirements>().checkAdd(edit.actor, edit.type);
        if (status != GRAFT_OK) {
            return status;
        }
    }
    if (value != nullptr) {
        edit.value = storage_->valueStore().put(storage_->catalog(), edit.type, value);
        if (!edit.value) {
            return valueFailed(edit.type);
        }
    }
    storeOrDrop(edit.value, [&] { queued_.push_back(edit); });
    storage_->actors()[edit.actor].hasQueuedEdits = true;
    return GRAFT_QUEUED;
}

GraftStatus Edits::apply(const Edit& edit, const void* value) {
    if (!entryOf(edit.type).is(Role::component)) {
        return errors_->fail(GRAFT_ERROR_UNKNOWN_TYPE, entryOf(edit.type).name, " is parked");
    }
    if (edit.kind == Edit::Kind::remove) {
        return get<Membership>().remove(edit.actor, edit.type);
    }
    const Cell cell = edit.kind == Edit::Kind::set ? storage_->find(edit.actor, edit.type) : Cell();
    return cell ? get<Writes>().toComponent(edit.actor, cell, value, {})
                : get<Membership>().add(edit.actor, edit.type, value,
                                        edit.kind == Edit::Kind::clone);
}

void Edits::applyQueued(const Edit& edit) {
    const void* value = edit.value ? storage_->valueStore()[*edit.value].value() : nullptr;
    const GraftStatus status =
        storage_->actors().isAlive(edit.actor) ? apply(edit, value) : GRAFT_OK;
    if (status < GRAFT_OK) {
        reportRefusal(edit.kind == Edit::Kind::remove ? "a queued removal" : "a queued add",
                      edit.actor, edit.type, status);
    } else if (const Cell copy = edit.kind == Edit::Kind::clone && edit.value
                                     ? findOnLiving(edit.actor, edit.type)
                                     : Cell()) {
        copy.copyParkedFields(storage_->valueStore()[*edit.value]);
    }
}

void Edits::markActors(const std::vector<Edit>& edits, bool pending) {
    for (const Edit& edit : edits) {
        if (storage_->actors().isAlive(edit.actor)) {
            storage_->actors()[edit.actor].hasQueuedEdits = pending;
        }
    }
}

void Edits::applyTaken() {
    for (const Edit& edit : applying_) {
        errors_->attempt([&] { applyQueued(edit); });
        if (edit.value) {
            const Invoker::Scope scope(*invoker_);  // Its destructor is plugin code too.
            storage_->valueStore().drop(*edit.value);
        }
    }
    markActors(applying_, false);
    markActors(queued_, true);
    applying_.clear();
}

void Edits::reportRefusal(std::string_view call, GraftActor actor, TypeIndex type,
                          GraftStatus status) {
    const std::string message(errors_->message());
    warn(concat(call, " failed", actor != 0 ? concat(" on actor ", storage_->label(actor)) : "",
                ": ", message));
    get<Observers>().notifyRefusal(actor, type != noType ? entryOf(type).id : 0, status, message);
}

void Edits::save(StateWriter& writer) const {
    writer.put("edits", writer.list(queued_, [&](const Edit& edit) {
        return Value::Object{{"kind", choiceOf(editNames, edit.kind)},
                             {"actor", Value::Handle{edit.actor}},
                             {"type", writer.nameOf(edit.type)},
                             {"component", edit.value ? writer.entryOf(*edit.value) : Value()}};
    }));
}

void Edits::restore(StateReader& reader, Node root) {
    root["edits"].forEach([&](Node saved) {
        saved.allow({"kind", "actor", "type", "component"});
        const Edit edit{static_cast<Edit::Kind>(readChoice(saved["kind"], editNames)),
                        readHandle(saved["actor"]), reader.typeOf(saved.need("type")),
                        saved["component"] ? reader.readEntry(saved["component"]) : std::nullopt};
        if (edit.value ? edit.value->type != edit.type
                       : edit.kind == Edit::Kind::set || edit.kind == Edit::Kind::clone) {
            saved.fail(GRAFT_ERROR_BAD_VALUE, "the edit needs a component of its type");
        }
        queued_.push_back(edit);
    });
    markActors(queued_, true);
}

void Edits::forEachValue(const ValueVisitor& visit) {
    for (Edit& edit : queued_) {
        if (edit.value) {
            visit(*edit.value, Role::component);
        }
        if (edit.value && edit.value->type != edit.type) {
            edit.type = edit.value->type;
        }
    }
    const auto isTaken = [](const Edit& edit) { return edit.type == noType; };
    if (std::ranges::any_of(queued_, isTaken)) {
        markActors(queued_, false);
        std::erase_if(queued_, isTaken);
        markActors(queued_, true);
    }
}

}  // namespace graft::host
