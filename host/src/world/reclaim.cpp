#include "world/reclaim.hpp"

#include <map>

namespace graft::host {
namespace {

struct Converted {
    Instance value;
    ParkedValues parked;
};

Result<Converted> convertCell(Cell from, const Prototype& to, Migration& migration) {
    const ParkedValues* known = from.column().parkedFields().of(from.row());
    ParkedValues parked = known != nullptr ? *known : ParkedValues();
    Result<Instance> value = to.instance();
    const Status status =
        value ? migration.apply(from.value(), value->data(), parked) : value.error();
    return status ? Result<Converted>({std::move(*value), std::move(parked)}) : status.error();
}

class Reclaimer {
public:
    Reclaimer(Storage& storage, Pools& pools, Prefabs& prefabs, Catalog::LateRename rename,
              Tally& tally)
        : storage_(&storage),
          pools_(&pools),
          prefabs_(&prefabs),
          from_(rename.from),
          to_(rename.to),
          tally_(&tally) {}

    std::uint64_t misfits() const { return misfits_; }

    /// Gives how many moved.
    std::uint64_t run() {
        const TypeEntry& entry = storage_->catalog().type(to_);
        if (entry.is(Role::component)) {
            for (const GraftActor actor : storage_->actors().living()) {
                moveComponent(actor);
            }
            pools_->forEachValue(
                [&](Stashed& value) { value = value.type == from_ ? restash(value, 0) : value; });
            prefabs_->replaceValues(from_, to_, [&](Stashed value) { return restash(value, 0); });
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
        return moved_;
    }

private:
    void moveComponent(GraftActor actor) {
        Cell parked;
        storage_->forEachStored(actor,
                                [&](Cell cell) { parked = cell.type() == from_ ? cell : parked; });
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

    /// Gives where the value is afterwards.
    Stashed restash(Stashed old, GraftActor actor) {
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

    /// It has had its hooks under the old name, but the observers know only the new one.
    static void takeState(Cell from, Cell to, std::uint8_t levelOfDetail) {
        to.state() = from.state();
        to.state().announced = false;
        if (from.column().page(tileOf(from.row())).running.test(placeOf(from.row()))) {
            to.column().run(to.row(), levelOfDetail);
        }
    }

    std::optional<Converted> convert(Cell from, const Prototype& to) {
        Migration& migration = migrations_
                                   .try_emplace({&from.column(), &to}, from.column().prototype(),
                                                to, Loss::refuse, *tally_)
                                   .first->second;
        Result<Converted> converted = convertCell(from, to, migration);
        misfits_ += converted ? 0U : 1U;
        return converted ? std::optional(std::move(*converted)) : std::nullopt;
    }

    bool store(Converted& converted, Cell to) {
        const bool stored = assignValue(to.schema(), to.value(), converted.value.data());
        if (stored) {
            to.column().parkedFields().add(to.row(), std::move(converted.parked));
            ++moved_;
        }
        return stored;
    }

    bool overwrite(Cell from, Cell to) {
        std::optional<Converted> converted = convert(from, to.column().prototype());
        return converted && store(*converted, to);
    }

    Storage* storage_;
    Pools* pools_;
    Prefabs* prefabs_;
    TypeIndex from_;
    TypeIndex to_;
    Tally* tally_;
    std::map<std::pair<const Column*, const Prototype*>, Migration> migrations_;
    std::uint64_t moved_ = 0;
    std::uint64_t misfits_ = 0;
};

}  // namespace

Status rehearseReclaim(const Storage& storage, const Catalog& next, Catalog::LateRename rename) {
    const Prototype& to = *next.type(rename.to).prototype;
    Status status;
    Tally unused;
    storage.forEachTable([&](const Table& table) {
        for (const std::unique_ptr<Column>& column : table.columns().all()) {
            if (column->type() != rename.from) {
                continue;
            }
            Migration migration(column->prototype(), to, Loss::refuse, unused);
            column->forEachRow([&](Row row) {
                if (status && !column->state(row).idle) {
                    const Result<Converted> converted =
                        convertCell({column.get(), row}, to, migration);
                    const GraftStatus code = converted ? GRAFT_OK : converted.error().code;
                    status = code == GRAFT_ERROR_EXCEPTION || code == GRAFT_ERROR_FAULT
                                 ? converted.error()
                                 : Status();
                }
            });
        }
    });
    return status;
}

bool reclaim(Storage& storage, Pools& pools, Prefabs& prefabs, Catalog::LateRename rename,
             Findings& findings) {
    Reclaimer reclaimer(storage, pools, prefabs, rename, findings.tallies[rename.to]);
    const std::uint64_t moved = reclaimer.run();
    if (moved != 0 || reclaimer.misfits() != 0) {
        Findings::Reclaimed& counts = findings.reclaimed[{rename.to, rename.from}];
        counts.moved += moved;
        counts.misfits += reclaimer.misfits();
    }
    findings.migratedValues += moved;
    return moved != 0;
}

}  // namespace graft::host
