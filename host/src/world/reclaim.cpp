#include "world/reclaim.hpp"

namespace graft::host {
namespace {

Result<Converted> convertValue(const void* source, const ParkedValues* known, const Prototype& to,
                               Migration& migration) {
    ParkedValues parked = known != nullptr ? *known : ParkedValues();
    Result<Instance> value = to.instance();
    const Status status = value ? migration.apply(source, value->data(), parked) : value.error();
    return status ? Result<Converted>({std::move(*value), std::move(parked)}) : status.error();
}

/// It has had its hooks under the old name, but the observers know only the new one.
void takeState(Cell from, Cell to, std::uint8_t levelOfDetail) {
    to.state() = from.state();
    to.state().announced = false;
    if (from.column().page(tileOf(from.row())).running.test(placeOf(from.row()))) {
        to.column().run(to.row(), levelOfDetail);
    }
}

}  // namespace

Status rehearseReclaim(const Storage& storage, const Catalog& next, Catalog::LateRename rename) {
    const Prototype& to = *next.type(rename.to).prototype;
    Status status;
    Tally unused;
    const auto rehearse = [&](const auto& values, Row row, Migration& migration) {
        if (status) {
            const Result<Converted> converted =
                convertValue(values.value(row), values.parkedFields().of(row), to, migration);
            const GraftStatus code = converted ? GRAFT_OK : converted.error().code;
            status = code == GRAFT_ERROR_EXCEPTION || code == GRAFT_ERROR_FAULT ? converted.error()
                                                                                : Status();
        }
    };
    storage.forEachTable([&](const Table& table) {
        for (const std::unique_ptr<Column>& column : table.columns().all()) {
            if (column->type() != rename.from) {
                continue;
            }
            Migration migration(column->prototype(), to, Loss::refuse, unused);
            column->forEachRow([&](Row row) {
                if (!column->state(row).idle) {
                    rehearse(*column, row, migration);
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

void Reclaimer::reclaimStored(Pools& pools, Prefabs& prefabs) {
    const TypeEntry& entry = storage_->catalog().type(to_);
    if (entry.is(Role::component)) {
        for (const GraftActor actor : storage_->actors().living()) {
            moveComponent(actor);
        }
        pools.forEachValue([&](Stashed& value) { value = restash(value); });
        prefabs.replaceValues(from_, to_, [&](Stashed value) { return restash(value); });
    }
    for (const auto& [key, slot] : storage_->slots().all()) {
        if (entry.is(Role::script) && slot.data.type == from_) {
            storage_->slots().rehome(slot, slot.owner, restash(slot.data, slot.actor));
        } else if (slot.owner == from_ && storage_->find(slot.actor, to_)) {
            storage_->slots().rehome(slot, to_, slot.data);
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
    if (counts_.moved != 0 || counts_.misfits != 0) {
        Findings::Reclaimed& total = findings_->reclaimed[{to_, from_}];
        total.moved += counts_.moved;
        total.misfits += counts_.misfits;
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
    std::optional<Converted> converted =
        convert(parked, storage_->catalog().prototypeIn(record.archetype, to_));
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
    Swarm& heir = storage_->ensureSwarm(to_);
    std::vector<Row> moved;
    for (Row row = 0; row < rows.size(); ++row) {
        std::optional<Converted> converted =
            convert(rows.prototype(), rows.value(row), rows.parkedFields().of(row),
                    heir.rows().prototype());
        if (converted && heir.addNow(converted->value.data(), std::move(converted->parked))) {
            moved.push_back(row);
        }
    }
    std::for_each(moved.rbegin(), moved.rend(), [&](Row row) { swarm.removeNow(row); });
    counts_.moved += moved.size();
}

Stashed Reclaimer::restash(Stashed old, GraftActor actor) {
    if (old.type != from_) {
        return old;
    }
    Stash& stash = storage_->stash();
    const std::optional<Stashed> made = stash.put(storage_->catalog(), to_, nullptr, actor);
    const bool moved = made && overwrite(stash[old], stash[*made]);
    if (moved && actor != 0) {
        takeState(stash[old], stash[*made], storage_->actors()[actor].levelOfDetail);
    }
    if (made) {
        stash.drop(moved ? old : *made);
    }
    return moved ? *made : old;
}

std::optional<Converted> Reclaimer::convert(const Prototype& from, const void* value,
                                            const ParkedValues* parked, const Prototype& to) {
    Migration& migration =
        migrations_.try_emplace({&from, &to}, from, to, Loss::refuse, findings_->tallies[to_])
            .first->second;
    Result<Converted> converted = convertValue(value, parked, to, migration);
    counts_.misfits += converted ? 0U : 1U;
    return converted ? std::optional(std::move(*converted)) : std::nullopt;
}

std::optional<Converted> Reclaimer::convert(Cell from, const Prototype& to) {
    const Column& column = from.column();
    return convert(column.prototype(), from.value(), column.parkedFields().of(from.row()), to);
}

bool Reclaimer::store(Converted& converted, Cell to) {
    const bool stored = assignValue(to.schema(), to.value(), converted.value.data());
    if (stored) {
        to.column().parkedFields().add(to.row(), std::move(converted.parked));
        ++counts_.moved;
    }
    return stored;
}

bool Reclaimer::overwrite(Cell from, Cell to) {
    std::optional<Converted> converted = convert(from, to.column().prototype());
    return converted && store(*converted, to);
}

}  // namespace graft::host
