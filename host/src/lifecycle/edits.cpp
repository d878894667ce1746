#include "lifecycle/edits.hpp"

#include "storage/state_copier.hpp"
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
    ParkedValues parked = cell.column().parkedFields().copyOf(cell.row());
    const GraftStatus status = request({Edit::Kind::clone, type, target}, cell.value());
    if (status == GRAFT_QUEUED) {
        const Cell queued = storage_->valueStore()[queued_.back().value.key()];
        queued.column().parkedFields().add(queued.row(), std::move(parked));
    } else if (const Cell copy = status == GRAFT_OK ? findOnLiving(target, type) : Cell()) {
        copy.column().parkedFields().add(copy.row(), std::move(parked));
    }
    return status;
}

Cell Edits::findOnLiving(GraftActor actor, TypeIndex type) const {
    return storage_->actors().isAlive(actor) ? storage_->find(actor, type) : Cell();
}

GraftStatus Edits::set(GraftActor actor, TypeIndex type, const void* value,
                       std::string_view field) {
    if (const GraftStatus status = invoker_->checkCall(actor); status != GRAFT_OK) {
        return status;
    }
    const Cell cell = storage_->find(actor, type);
    return cell ? get<Writes>().toComponent(actor, storage_->actors()[actor], cell, value, field)
                : request({Edit::Kind::set, type, actor}, value);
}

[[gnu::noinline]] GraftStatus Edits::request(Edit edit, const void* value) {
    if (const GraftStatus status = checkAlive(edit.actor); status != GRAFT_OK) {
        return status;
    }
    if (!invoker_->inCallback()) {
        return apply(edit, value);
    }
    if (const GraftStatus status = check(edit.kind, edit.type, edit.actor); status != GRAFT_OK) {
        return status;
    }
    makeRoomForOne(queued_);
    if (value != nullptr) {
        // A clone's value has parked fields, which only the ValueStore can hold.
        edit.value = edit.kind == Edit::Kind::clone
                         ? values_.putInStore(edit.type, value)
                         : values_.put(edit.type, value, invoker_->inFrame());
        if (!edit.value) {
            return valueFailed(edit.type);
        }
    }
    queued_.push_back(edit);
    storage_->actors()[edit.actor].hasQueuedEdits = true;
    return GRAFT_QUEUED;
}

GraftStatus Edits::check(Edit::Kind kind, TypeIndex type, GraftActor actor) {
    if (queued_.size() >= mostQueued) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, mostQueued,
                             " adds and removes are queued already");
    }
    const ActorRecord& record = storage_->actors()[actor];
    if (invoker_->inFrame() && !requested_.isFor(record, type)) {
        requested_ = get<Membership>().planFor(record.archetype, type);
    }
    // Behind other edits of the same actor, only the flush can tell whether this one is right.
    if (unchecked_ != 0 || record.hasQueuedEdits) {
        return GRAFT_OK;
    }
    return kind == Edit::Kind::remove
               ? get<Requirements>().checkRemove(actor, type, storage_->find(actor, type))
               : get<Requirements>().checkAdd(actor, type);
}

[[gnu::noinline]] GraftStatus Edits::apply(const Edit& edit, const void* value) {
    if (edit.kind == Edit::Kind::remove) {
        return get<Membership>().remove(edit.actor, edit.type);
    }
    const Cell cell = edit.kind == Edit::Kind::set ? storage_->find(edit.actor, edit.type) : Cell();
    return cell ? get<Writes>().toComponent(edit.actor, storage_->actors()[edit.actor], cell, value,
                                            {})
                : get<Membership>().add(edit.actor, edit.type, value,
                                        edit.kind == Edit::Kind::clone);
}

bool Edits::applyQueued(const Edit& edit) {
    if (!entryOf(edit.type).is(Role::component) && storage_->actors().isAlive(edit.actor)) {
        parked_.push_back(edit);
        return false;
    }
    const void* value = edit.value ? values_.at(edit.value, WaitingValues::Buffer::taken) : nullptr;
    const GraftStatus status =
        storage_->actors().isAlive(edit.actor) ? apply(edit, value) : GRAFT_OK;
    if (status < GRAFT_OK) {
        reportRefusal(edit.kind == Edit::Kind::remove ? "a queued removal" : "a queued add",
                      edit.actor, edit.type, status);
    } else if (const Cell copy = edit.value && !edit.value.inArena
                                     ? findOnLiving(edit.actor, edit.type)
                                     : Cell()) {
        // A clone has them from its original, and any other from a reload while it was queued.
        copy.copyParkedFields(storage_->valueStore()[edit.value.key()]);
    }
    return true;
}

void Edits::markActors(const std::vector<Edit>& edits, bool pending) {
    for (const Edit& edit : edits) {
        if (storage_->actors().isAlive(edit.actor)) {
            storage_->actors()[edit.actor].hasQueuedEdits = pending;
        }
    }
}

[[gnu::noinline, gnu::flatten]] std::size_t Edits::applyWhileSilent() {
    // Until plugin code first runs, one plan serves many edits, and nobody sees the actors' marks.
    const Edit* next = applying_.data();
    const Edit* const end = next + applying_.size();
    errors_->attempt([&] {
        for (const Edit* stopped = nullptr; next != end && next != stopped;) {
            stopped = next;
            const ActorRecord* const record = storage_->actors().recordOf(next->actor);
            if (record == nullptr || !record->isAlive()) {
                next += !next->value || next->value.inArena ? 1 : 0;
                continue;
            }
            const EditPlan plan = get<Membership>().planFor(record->archetype, next->type);
            if (next->kind == Edit::Kind::remove && plan.removesSilently) {
                removeAlike(next, end, plan);
            } else if (next->kind != Edit::Kind::remove && plan.addsSilently) {
                addAlike(next, end, plan);
            }
        }
    });
    return static_cast<std::size_t>(next - applying_.data());
}

template <class Apply>
[[gnu::always_inline]] inline void Edits::applyAlike(const Edit*& next, const Edit* end,
                                                     const EditPlan& plan, Apply applyOne) {
    ActorRecords& actors = storage_->actors();
    const Edit* edit = next;
    const Edit::Kind kind = edit->kind;
    // The actors lie anywhere in memory, so each edit asks for what a later edit will read.
    constexpr std::ptrdiff_t distance = 12;
    const Edit* const prefetchEnd =
        actors.areBeyondCache() && end - edit > distance ? end - distance : edit;
    withRollback(
        [&] {
            for (; edit != end && edit->kind == kind; ++edit) {
                if (edit < prefetchEnd) {
                    actors.prefetch(edit[distance].actor);
                    plan.pool->prefetch(edit[distance].actor);
                }
                ActorRecord* const record = actors.recordOf(edit->actor);
                if (GRAFT_RARELY(record == nullptr || !plan.isFor(*record, edit->type) ||
                                 !applyOne(*edit, *record))) {
                    return;
                }
                record->hasQueuedEdits = false;
            }
        },
        [&] { next = edit; });
    next = edit;
}

[[gnu::noinline, gnu::flatten]] void Edits::addAlike(const Edit*& next, const Edit* end,
                                                     const EditPlan plan) {
    Membership& membership = get<Membership>();
    applyAlike(next, end, plan, [&](const Edit& edit, ActorRecord& record) {
        const void* const value = GRAFT_USUALLY(edit.value.inArena)
                                      ? values_.inArena(edit.value, WaitingValues::Buffer::taken)
                                      : nullptr;
        return (GRAFT_USUALLY(edit.value.inArena) || !edit.value) &&
               membership.addSilently(plan, edit.actor, record, value);
    });
}

[[gnu::noinline, gnu::flatten]] void Edits::removeAlike(const Edit*& next, const Edit* end,
                                                        const EditPlan& plan) {
    applyAlike(next, end, plan, [&](const Edit& edit, ActorRecord& record) {
        return get<Membership>().removeSilently(plan, edit.actor, record);
    });
}

[[gnu::noinline]] void Edits::applyTaken() {
    if (const auto rest = std::span(applying_).subspan(applyWhileSilent()); !rest.empty()) {
        markActors(applying_, true);
        markActors(queued_, true);
        for (const Edit& edit : rest) {
            bool isDone = true;
            errors_->attempt([&] { isDone = applyQueued(edit); });
            if (isDone) {
                const Invoker::Scope scope(*invoker_);  // Its destructor is plugin code too.
                values_.drop(edit.value);
            }
        }
        markActors(applying_, false);
    }
    markActors(queued_, true);
    releaseTaken(queued_, applying_);
    values_.releaseTaken();
}

void Edits::endFrame() noexcept {
    if (!parked_.empty() && errors_->attempt([&] {
            queued_.insert(queued_.begin(), parked_.begin(), parked_.end());
        })) {
        markActors(parked_, true);
        parked_.clear();
    }
    for (Edit& edit : queued_) {
        if (!errors_->attempt([&] { values_.store(edit.value, WaitingValues::Buffer::queued); })) {
            edit.type = noType;
        }
    }
    dropWithoutType();
    values_.endFrame();
    requested_ = {};
}

[[gnu::noinline]] void Edits::reportRefusal(std::string_view call, GraftActor actor, TypeIndex type,
                                            GraftStatus status) {
    const std::string message(errors_->message());
    warn(concat(call, " failed", actor != 0 ? concat(" on actor ", storage_->label(actor)) : "",
                ": ", message));
    get<Observers>().notifyRefusal(actor, type != noType ? entryOf(type).id : 0, status, message);
}

void Edits::copyState(StateCopier& copier) {
    copier.copy(queued_, parked_);
}

void Edits::save(StateWriter& writer) const {
    writer.put("edits", writer.list(queued_, [&](const Edit& edit) {
        return Value::Object{
            {"kind", choiceOf(editNames, edit.kind)},
            {"actor", Value::Handle{edit.actor}},
            {"type", writer.nameOf(edit.type)},
            {"component", edit.value ? values_.entryOf(writer, edit.value) : Value()}};
    }));
}

void Edits::restore(StateReader& reader, Node root) {
    root["edits"].forEach([&](Node saved) {
        saved.allow({"kind", "actor", "type", "component"});
        Edit edit{.kind = static_cast<Edit::Kind>(readChoice(saved["kind"], editNames))};
        edit.actor = readHandle(saved["actor"]);
        edit.type = reader.typeOf(saved.need("type"));
        if (const std::optional<ValueKey> value =
                saved["component"] ? reader.readEntry(saved["component"]) : std::nullopt) {
            edit.value = WaitingValues::Place::of(*value);
        }
        if (edit.value ? edit.value.type != edit.type
                       : edit.kind == Edit::Kind::set || edit.kind == Edit::Kind::clone) {
            saved.fail(GRAFT_ERROR_BAD_VALUE, "the edit needs a component of its type");
        }
        queued_.push_back(edit);
    });
    markActors(queued_, true);
}

void Edits::forEachValue(const ValueVisitor& visit) {
    for (Edit& edit : queued_) {
        const TypeIndex before = edit.value.type;
        WaitingValues::visit(edit.value, Role::component, visit);
        if (edit.value.type != before) {
            edit.type = edit.value.type;
        }
    }
    dropWithoutType();
}

void Edits::dropWithoutType() {
    const auto isTaken = [](const Edit& edit) { return edit.type == noType; };
    if (std::ranges::any_of(queued_, isTaken)) {
        markActors(queued_, false);
        std::erase_if(queued_, isTaken);
        markActors(queued_, true);
    }
}

}  // namespace graft::host
