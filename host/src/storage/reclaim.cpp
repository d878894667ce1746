#include "storage/reclaim.hpp"

namespace graft::host {
namespace {

/// `values` is a Column or DenseRows.
template <class Values>
Result<Converted> convertValue(const Values& values, Row row, const Prototype& to,
                               Migration& migration) {
    const void* const source = values.value(row);
    ParkedValues parked = values.parkedFields().copyOf(row);
    Result<Instance> value = to.instance();
    const Status status = value ? migration.apply(source, value->data(), parked) : value.error();
    return status ? Result<Converted>({std::move(*value), std::move(parked)}) : status.error();
}

/// The component has had its hooks under the old name, but observers know only the new name.
void takeState(Cell from, Cell to, std::uint8_t levelOfDetail) {
    ComponentState state = from.column().fullState(from.row());
    state.announced = false;
    to.column().restoreState(to.row(), state);
    to.column().tiles().setLive(to.row(), from.column().tiles().isLive(from.row()));
    to.column().followPace(to.row(), levelOfDetail);
}

}  // namespace

Status checkReclaim(const Storage& storage, const Catalog& next, Catalog::LateRename rename) {
    const Prototype& to = *next.type(rename.to).prototype;
    Status status;
    ChangeCounts unused;
    const auto rehearse = [&](const auto& values, Row row, Migration& migration) {
        if (status) {
            const Result<Converted> converted = convertValue(values, row, to, migration);
            const GraftStatus code = converted ? GRAFT_OK : converted.error().code;
            status = code == GRAFT_ERROR_EXCEPTION || code == GRAFT_ERROR_FAULT ? converted.error()
                                                                                : Status();
        }
    };
    storage.forEachColumn([&](const Table& /*table*/, Column& column) {
        if (column.type() == rename.from) {
            Migration migration(column.prototype(), to, Loss::refuse, unused);
            column.forEachRow([&](Row row) {
                if (!column.state(row).idle) {
                    rehearse(column, row, migration);
                }
            });
        }
    });
    if (const Swarm* swarm = storage.findSwarm(rename.from)) {
        Migration migration(swarm->rows().prototype(), to, Loss::refuse, unused);
        for (Row row = 0; row < swarm->rows().size(); ++row) {
            rehearse(swarm->rows(), row, migration);
        }
    }
    return status;
}

void StateKind::reclaim(Reclaimer& reclaimer) {
    forEachValue([&](ValueKey& value, Role role) {
        value = reclaimer.newTypeIs(role) ? reclaimer.storeAgain(value) : value;
    });
}

void Reclaimer::reclaimStored() {
    const TypeEntry& entry = storage_->catalog().type(to_);
    if (entry.is(Role::component)) {
        for (const GraftActor actor : storage_->actors().living()) {
            moveComponent(actor);
        }
    }
    for (const auto& [key, slot] : storage_->slots().all()) {
        if (slot.owner == from_ && storage_->find(slot.actor, to_)) {
            storage_->slots().setOwner(slot, to_);
        }
    }
    const Cell resource = storage_->resource(from_);
    if (entry.resource && resource && (storage_->resource(to_) || storage_->addResource(to_)) &&
        overwrite(resource, storage_->resource(to_))) {
        storage_->eraseResource(from_);
    }
    if (Swarm* swarm = storage_->findSwarm(from_); swarm != nullptr && entry.is(Role::swarm)) {
        moveRows(*swarm);
    }
}

bool Reclaimer::finish() {
    if (counts_.moved != 0 || counts_.leftParked != 0) {
        Findings::Reclaimed& total = findings_->reclaimed[{to_, from_}];
        total.moved += counts_.moved;
        total.leftParked += counts_.leftParked;
    }
    findings_->migratedValues += counts_.moved;
    return counts_.moved != 0;
}

void Reclaimer::moveComponent(GraftActor actor) {
    const Cell parked = storage_->findStored(actor, from_);
    const ActorRecord record = storage_->actors()[actor];
    Column* declared = storage_->table(record.archetype).columns().find(to_);
    Cell target = storage_->find(actor, to_);
    const bool isNew = !target;
    if (!parked || (isNew && declared != nullptr && declared->state(record.row).removed)) {
        return;
    }
    std::optional<Converted> converted = convert(
        parked.column(), parked.row(), storage_->catalog().prototypeIn(record.archetype, to_));
    target = isNew && converted ? storage_->insert(actor, to_, nullptr) : target;
    if (!converted || !target || !store(*converted, target)) {
        return;
    }
    if (isNew) {
        takeState(parked, target, record.levelOfDetail);
    }
    parked.column().erase(parked.row());
    storage_->erase(actor, from_);
}

// The rows join those that the swarm has gained under its new name.
void Reclaimer::moveRows(Swarm& swarm) {
    const DenseRows& rows = swarm.rows();
    if (!swarm.applyChanges() || rows.size() == 0) {
        return;
    }
    Swarm& renamed = storage_->ensureSwarm(to_);
    std::vector<Row> moved;
    for (Row row = 0; row < rows.size(); ++row) {
        std::optional<Converted> converted = convert(rows, row, renamed.rows().prototype());
        if (converted && renamed.addNow(converted->value.data(), std::move(converted->parked))) {
            moved.push_back(row);
        }
    }
    std::for_each(moved.rbegin(), moved.rend(), [&](Row row) { swarm.removeNow(row); });
    counts_.moved += moved.size();
}

ValueKey Reclaimer::storeAgain(ValueKey old) {
    if (old.type != from_) {
        return old;
    }
    ValueStore& valueStore = storage_->valueStore();
    const GraftActor actor = valueStore.tables()[old.type]->actorAt(old.row);
    const std::optional<ValueKey> made = valueStore.put(storage_->catalog(), to_, nullptr, actor);
    const bool moved = made && overwrite(valueStore[old], valueStore[*made]);
    if (moved && actor != 0) {
        takeState(valueStore[old], valueStore[*made], storage_->actors()[actor].levelOfDetail);
    }
    if (made) {
        valueStore.drop(moved ? old : *made);
    }
    return moved ? *made : old;
}

template <class Values>
std::optional<Converted> Reclaimer::convert(const Values& values, Row row, const Prototype& to) {
    const Prototype& from = values.prototype();
    Migration& migration =
        migrations_.try_emplace({&from, &to}, from, to, Loss::refuse, findings_->fieldCounts[to_])
            .first->second;
    Result<Converted> converted = convertValue(values, row, to, migration);
    counts_.leftParked += converted ? 0U : 1U;
    return converted ? std::optional(std::move(*converted)) : std::nullopt;
}

bool Reclaimer::store(Converted& converted, Cell to) {
    const bool stored = assignValue(to.schema(), to.write(), converted.value.data());
    if (stored) {
        to.column().parkedFields().add(to.row(), std::move(converted.parked));
        ++counts_.moved;
    }
    return stored;
}

bool Reclaimer::overwrite(Cell from, Cell to) {
    std::optional<Converted> converted =
        convert(from.column(), from.row(), to.column().prototype());
    return converted && store(*converted, to);
}

}  // namespace graft::host
