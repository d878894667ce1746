#include "world/reclaim.hpp"

#include <map>

namespace graft::host {
namespace {

class Reclaimer {
public:
    Reclaimer(Storage& storage, Catalog::LateRename rename, Tally& tally)
        : storage_(&storage), from_(rename.from), to_(rename.to), tally_(&tally) {}

    std::uint64_t run() {
        const TypeEntry& entry = storage_->catalog().type(to_);
        if (entry.is(Role::component)) {
            for (const GraftActor actor : storage_->actors().living()) {
                moveComponent(actor);
            }
        }
        for (const auto& [key, slot] : storage_->slots().all()) {
            if (entry.is(Role::script) && slot.data.type == from_) {
                moveScript(slot);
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
        target = isNew ? storage_->insert(actor, to_, nullptr) : target;
        if (!target || !overwrite(parked, target)) {
            return;
        }
        if (isNew) {
            takeState(parked, target, record.levelOfDetail);
        }
        parked.column().erase(parked.row());
        storage_->erase(actor, from_);
    }

    void moveScript(Slots::Slot slot) {
        Stash& stash = storage_->stash();
        const std::optional<Stashed> made =
            stash.put(storage_->catalog(), to_, nullptr, slot.actor);
        const bool moved = made && overwrite(stash[slot.data], stash[*made]);
        if (moved) {
            takeState(stash[slot.data], stash[*made], storage_->actors()[slot.actor].levelOfDetail);
            storage_->slots().rehome(slot, slot.owner, *made);
        }
        if (made) {
            stash.drop(moved ? slot.data : *made);
        }
    }

    /// It has had its hooks under the old name, but the observers know only the new one.
    static void takeState(Cell from, Cell to, std::uint8_t levelOfDetail) {
        to.state() = from.state();
        to.state().announced = false;
        if (from.column().page(tileOf(from.row())).running.test(placeOf(from.row()))) {
            to.column().run(to.row(), levelOfDetail);
        }
    }

    bool overwrite(Cell from, Cell to) {
        const Prototype& prototype = to.column().prototype();
        Migration& migration =
            migrations_
                .try_emplace({&from.column(), &to.column()}, from.column().prototype(), prototype,
                             Loss::park, *tally_)
                .first->second;
        const ParkedValues* known = from.column().parkedFields().of(from.row());
        ParkedValues parked = known != nullptr ? *known : ParkedValues();
        const Result<Instance> value = Instance::make(prototype.sharedType());
        if (!value || !prototype.reset(value->data()) ||
            !migration.apply(from.value(), value->data(), parked) ||
            !assignValue(prototype.type(), to.value(), value->data())) {
            return false;
        }
        to.column().parkedFields().add(to.row(), std::move(parked));
        ++moved_;
        return true;
    }

    Storage* storage_;
    TypeIndex from_;
    TypeIndex to_;
    Tally* tally_;
    std::map<std::pair<const Column*, const Column*>, Migration> migrations_;
    std::uint64_t moved_ = 0;
};

}  // namespace

bool reclaim(Storage& storage, Catalog::LateRename rename, Findings& findings) {
    const std::uint64_t moved = Reclaimer(storage, rename, findings.tallies[rename.to]).run();
    if (moved != 0) {
        findings.reclaimed[{rename.to, rename.from}] += moved;
        findings.migratedValues += moved;
    }
    return moved != 0;
}

}  // namespace graft::host
