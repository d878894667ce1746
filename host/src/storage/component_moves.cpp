#include "storage/component_moves.hpp"

#include "base/text.hpp"
#include "migration/field_returns.hpp"
#include "migration/relocation.hpp"
#include "types/encode.hpp"

namespace graft::host {
namespace {

struct ComponentField {
    TypeIndex type;
    FieldPath path;
};

struct ComponentMove {
    enum class Reason {
        declared,  ///< The new build is the first to declare the move.
        standing,  ///< It was declared before, and holds for whatever the source loses now.
        undone     ///< An earlier build declared the reverse.
    };

    ComponentField from;
    ComponentField to;
    Reason reason;
};

/// Compares the earlier types with those of the catalog.
class TypeChanges {
public:
    TypeChanges(const EarlierTypes& earlier, const Catalog& catalog)
        : earlier_(&earlier), catalog_(&catalog) {}

    /// Only the moves that may have work to do, so that other reloads visit no actor.
    std::vector<ComponentMove> moves() const {
        std::vector<ComponentMove> moves;
        for (std::size_t index = 0; index < catalog_->types().size(); ++index) {
            addForward(static_cast<TypeIndex>(index), moves);
            addBackward(static_cast<TypeIndex>(index), moves);
        }
        return moves;
    }

    /// Whether actors of the archetype had the field. An attached component needs no archetype.
    bool had(const ComponentField& field, std::optional<ArchetypeIndex> archetype = {}) const {
        const EarlierTypes::Entry entry = entryOf(field.type);
        return !entry.removed && entry.type && !chainOf(*entry.type, field.path).empty() &&
               (!archetype || declared(*archetype, field.type));
    }

    /// A component that is parked because its plugin was unloaded has lost nothing.
    bool isUnloaded(TypeIndex type) const {
        return catalog_->type(type).owner == noPlugin && !catalog_->type(type).removed;
    }

private:
    EarlierTypes::Entry entryOf(TypeIndex type) const {
        return type < earlier_->types.size() ? earlier_->types[type] : EarlierTypes::Entry();
    }

    bool declared(std::size_t archetype, TypeIndex type) const {
        return archetype < earlier_->archetypes.size() &&
               std::ranges::count(earlier_->archetypes[archetype], type) > 0;
    }

    bool has(const ComponentField& field) const {
        const TypeEntry& entry = catalog_->type(field.type);
        return entry.is(Role::component) && !chainOf(entry.prototype->type(), field.path).empty();
    }

    bool loses(const ComponentField& field) const {
        bool isKept = has(field) || isUnloaded(field.type);
        for (std::size_t index = 0; index < earlier_->archetypes.size(); ++index) {
            isKept = isKept && (!declared(index, field.type) ||
                                catalog_->archetypes()[index].declares(field.type));
        }
        return had(field) && !isKept;
    }

    std::optional<TypeIndex> componentOf(const FieldMove& move) const {
        if (move.component.empty()) {
            return std::nullopt;
        }
        const std::optional<TypeIndex> loaded = catalog_->findRenamedType(move.component);
        return loaded ? loaded : catalog_->findType(move.component);
    }

    void addForward(TypeIndex type, std::vector<ComponentMove>& moves) const {
        if (!catalog_->type(type).is(Role::component)) {
            return;
        }
        for (const FieldMove& move : catalog_->type(type).prototype->type().moves) {
            const std::optional<TypeIndex> source = componentOf(move);
            const EarlierTypes::Entry before = entryOf(type);
            const bool isNew = !before.type || !declaresMove(*before.type, move);
            if (source && source != type &&
                (isNew || before.parked || loses({*source, move.former}))) {
                moves.push_back(
                    {{*source, move.former},
                     {type, move.field},
                     isNew ? ComponentMove::Reason::declared : ComponentMove::Reason::standing});
            }
        }
    }

    void addBackward(TypeIndex type, std::vector<ComponentMove>& moves) const {
        const TypePtr before = entryOf(type).type;
        for (const FieldMove& move : before ? before->moves : std::vector<FieldMove>()) {
            const std::optional<TypeIndex> origin = componentOf(move);
            if (!origin || origin == type || !catalog_->type(*origin).is(Role::component) ||
                !loses({type, move.field})) {
                continue;
            }
            // A component of another plugin may be taken back a moment later. The value waits
            // there.
            const TypeEntry& entry = catalog_->type(*origin);
            const FieldChain chain = chainOf(entry.prototype->type(), move.former);
            const bool isStillDeclared = catalog_->type(type).is(Role::component) &&
                                         declaresMove(catalog_->type(type).prototype->type(), move);
            if (!isStillDeclared &&
                (chain.empty() ? entry.owner != catalog_->type(type).owner : isDirect(chain))) {
                moves.push_back(
                    {{type, move.field}, {*origin, move.former}, ComponentMove::Reason::undone});
            }
        }
    }

    const EarlierTypes* earlier_;
    const Catalog* catalog_;
};

/// Makes one move throughout a World.
class Mover {
public:
    Mover(Storage& storage, const TypeChanges& changes, const ComponentMove& move,
          ChangeCounts& tally)
        : storage_(&storage),
          changes_(&changes),
          move_(&move),
          tally_(&tally),
          relocation_(move.from.path, storage.catalog().type(move.to.type).prototype->type(),
                      move.to.path) {}

    bool hasAdded() const { return hasAdded_; }

    void moveOn(GraftActor actor) {
        const TypeIndex type = move_->to.type;
        const ActorRecord record = storage_->actors()[actor];
        const Cell source = storage_->findStored(actor, move_->from.type);
        Column* const declared = storage_->table(record.archetype).columns().find(type);
        Cell target = storage_->find(actor, type);
        const bool isMissing =
            !target && declared != nullptr && !declared->state(record.row).removed;
        const auto archetypeOf = [&](Cell cell) {
            const SparsePool* pool = cell ? storage_->sparsePool(cell.type()) : nullptr;
            return pool != nullptr && &pool->column() == &cell.column()
                       ? std::nullopt
                       : std::optional(record.archetype);
        };
        if (source && (target || isMissing)) {
            const TransferMode mode = modeFor(!storage_->find(actor, move_->from.type),
                                              archetypeOf(source), archetypeOf(target));
            transfer(source, mode, [&] {
                hasAdded_ = hasAdded_ || isMissing;
                return isMissing ? storage_->insert(actor, type, nullptr) : target;
            });
        }
    }

    /// For what a pool or a prefab gives. `target` finds or makes its value of the other component.
    void moveKept(ValueKey kept, ArchetypeIndex archetype, const std::function<Cell()>& target) {
        const bool isParked = !storage_->catalog().type(kept.type).is(Role::component);
        transfer(storage_->valueStore()[kept], modeFor(isParked, {}, archetype), target);
    }

private:
    struct TransferMode {
        /// The source is parked whole. It keeps its value, and gives a copy.
        bool copies;
        /// Otherwise the value fills only a field that holds its default.
        bool overwrites;
    };

    /// The target's value is overwritten only by a value that is surely newer.
    TransferMode modeFor(bool isParked, std::optional<ArchetypeIndex> sourceArchetype,
                         std::optional<ArchetypeIndex> targetArchetype) const {
        const bool isDeclared = move_->reason == ComponentMove::Reason::declared;
        const bool isNewlyGone =
            changes_->had(move_->from, sourceArchetype) && !changes_->isUnloaded(move_->from.type);
        const bool copies = isParked && (isDeclared || isNewlyGone);
        return {copies, !changes_->had(move_->to, targetArchetype) ||
                            (isDeclared && (!copies || isNewlyGone))};
    }

    void transfer(Cell source, TransferMode mode, const std::function<Cell()>& findTarget) {
        ParkedFields& fields = source.column().parkedFields();
        ParkedValues kept = fields.copyOf(source.row());
        ParkedValues taken = relocation_.take(kept);
        if (ParkedValues copy = mode.copies ? copyOf(source) : ParkedValues(); !copy.empty()) {
            std::ranges::move(relocation_.take(copy), std::back_inserter(taken));
        }
        if (const Cell target = taken.empty() ? Cell() : findTarget()) {
            deliver(std::move(taken), target, mode.overwrites);
            fields.erase(source.row());
            fields.add(source.row(), std::move(kept));
        }
    }

    /// What does not fit, or makes plugin code fail, stays parked in the target.
    void deliver(ParkedValues values, Cell target, bool overwrites) {
        const auto countWaiting = [&] {
            return static_cast<std::uint64_t>(std::ranges::count_if(
                values,
                [&](const ParkedValue& each) { return each.origin->path == move_->to.path; }));
        };
        const std::uint64_t arriving = countWaiting();
        const Prototype& prototype = target.column().prototype();
        ParkedValues leftOut;
        (void)returns_.try_emplace({&prototype, overwrites}, prototype, overwrites, unused_)
            .first->second.apply(target.write(), values, leftOut);
        const std::string field = join(move_->to.path, ".");
        tally_->add(ChangeCounts::Fate::reclaimed, field,
                    concat(storage_->catalog().type(move_->from.type).name, ".",
                           join(move_->from.path, ".")),
                    arriving - countWaiting());
        tally_->add(ChangeCounts::Fate::stillParked, field, {}, countWaiting());
        target.column().parkedFields().add(target.row(), std::move(values));
        target.column().parkedFields().add(target.row(), std::move(leftOut));
    }

    ParkedValues copyOf(Cell source) {
        const Prototype& prototype = source.column().prototype();
        ParkedValues copy;
        const Result<Value> value = encode(prototype.type(), source.value());
        if (value && !chainOf(prototype.type(), move_->from.path).empty()) {
            copies_
                .try_emplace(&prototype, prototype.sharedType(), prototype.defaults(),
                             move_->from.path, std::span<const FieldPath>())
                .first->second.park(*value, copy);
        }
        return copy;
    }

    Storage* storage_;
    const TypeChanges* changes_;
    const ComponentMove* move_;
    ChangeCounts* tally_;
    ChangeCounts unused_;
    Relocation relocation_;
    std::map<const Prototype*, Extraction> copies_;
    std::map<std::pair<const Prototype*, bool>, FieldReturns> returns_;
    bool hasAdded_ = false;
};

}  // namespace

EarlierTypes earlierTypes(const Catalog& before, const Catalog& after) {
    const auto takesFields = [](const TypeEntry& entry) {
        return entry.prototype &&
               std::ranges::any_of(entry.prototype->type().moves,
                                   [](const FieldMove& move) { return !move.component.empty(); });
    };
    EarlierTypes earlier;
    if (std::ranges::none_of(before.types(), takesFields) &&
        std::ranges::none_of(after.types(), takesFields)) {
        return earlier;
    }
    for (const TypeEntry& entry : before.types()) {
        earlier.types.push_back({entry.prototype ? entry.prototype->sharedType() : nullptr,
                                 entry.owner == noPlugin, entry.removed});
    }
    for (const ArchetypeEntry& archetype : before.archetypes()) {
        std::ranges::transform(archetype.components,
                               std::back_inserter(earlier.archetypes.emplace_back()),
                               &ArchetypeEntry::Component::type);
    }
    return earlier;
}

bool moveBetweenComponents(Storage& storage, Pools& pools, Prefabs& prefabs,
                           const EarlierTypes& earlier, Findings& findings) {
    const TypeChanges changes(earlier, storage.catalog());
    bool hasAdded = false;
    for (const ComponentMove& move : changes.moves()) {
        Mover mover(storage, changes, move, findings.fieldCounts[move.to.type]);
        for (const GraftActor actor : storage.actors().living()) {
            mover.moveOn(actor);
        }
        // Before the pools, which may start from a prefab's values.
        prefabs.forEach([&](Prefabs::Prefab& prefab) {
            const Prefabs::Part* part = prefab.findPart(move.from.type);
            if (part != nullptr &&
                (part->given.all ||
                 std::ranges::count(part->given.fields, move.from.path.front()) > 0)) {
                mover.moveKept(part->value, prefab.archetype, [&] {
                    return prefabs.ensureGiven(prefab, move.to.type, move.to.path.front());
                });
            }
        });
        pools.forEachValueOf(move.from.type, [&](Pools::Pool& pool, ValueKey kept) {
            mover.moveKept(kept, pool.archetype,
                           [&] { return pools.ensureValue(pool, move.to.type); });
        });
        hasAdded = hasAdded || mover.hasAdded();
    }
    return hasAdded;
}

}  // namespace graft::host
