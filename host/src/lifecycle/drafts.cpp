#include "lifecycle/drafts.hpp"

#include "lifecycle/belonging.hpp"
#include "lifecycle/tree_drafts.hpp"
#include "storage/state_copier.hpp"

#include <algorithm>
#include <set>

namespace graft::host {
namespace {

constexpr std::size_t maxActors = std::size_t{1} << 28U;

}  // namespace

[[gnu::flatten, gnu::noinline]] GraftStatus Drafts::spawn(std::string_view archetype, bool active,
                                                          GraftActor& actor) {
    const std::optional<GraftStatus> status = spawnAsBytes(archetype, active, {}, actor);
    return status ? *status
                  : spawn({.archetype = archetype, .active = active}, Source(), {}, actor);
}

[[gnu::flatten]] GraftStatus Drafts::spawn(const Spawn& spawn, std::span<const InitialValue> values,
                                           GraftActor& actor) {
    const bool usual = spawn.name.empty() && spawn.layer.empty() &&
                       spawn.start == Start::byDefault && !spawn.beside;
    const std::optional<GraftStatus> status =
        usual ? spawnAsBytes(spawn.archetype, spawn.active, values, actor) : std::nullopt;
    return status ? *status : this->spawn(spawn, Source(), values, actor);
}

inline std::optional<GraftStatus> Drafts::spawnAsBytes(std::string_view archetype, bool active,
                                                       std::span<const InitialValue> values,
                                                       GraftActor& actor) {
    const std::optional<ArchetypeIndex> index = storage_->catalog().findSpawnable(archetype);
    Table* const table = index ? storage_->findTable(*index) : nullptr;
    if (table == nullptr || !takesAsBytes(*table, values)) {
        return std::nullopt;
    }
    const Creation::Progress progress = get<Creation>().silentProgress(*table);
    const Row row = table->nextRow();
    const GraftActor made = storage_->actors().add(*index, row, progress.stage, active);
    table->takeNextRow(made);
    for (Column* column : table->columns().declared()) {
        column->fillBytes(row, *progress.state);
    }
    for (const InitialValue& initial : values) {
        const Column& column = *table->columns().find(initial.type);
        copyBytes(column.value(row), initial.value, column.sizeIfBytes());
    }
    get<Queries>().hide(made);
    invoker_->environment().faults.guard().countSpawned(1);
    const GraftStatus status = withRollback(
        [&] { return get<Creation>().continueCreation(made, *table, row, progress.stage, active); },
        [&] {
            get<Creation>().undo({&made, 1});
        });
    if (status == GRAFT_OK) {
        actor = made;
    }
    return status;
}

inline bool Drafts::takesAsBytes(const Table& table, std::span<const InitialValue> values) const {
    const auto isForAColumn = [&](const InitialValue& initial) {
        return initial.value != nullptr && table.columns().find(initial.type) != nullptr;
    };
    return table.holdsOnlyBytes() && !get<Clock>().startsNextFrame() &&
           storage_->layers()[0].presented && !closed_ && storage_->actors().size() < maxActors &&
           invoker_->isShallow() && !get<Creation>().mayBeVetoed() &&
           std::ranges::all_of(values, isForAColumn);
}

[[gnu::flatten, gnu::noinline]] GraftStatus Drafts::spawn(const Spawn& spawn, const Source& source,
                                                          std::span<const InitialValue> values,
                                                          GraftActor& actor) {
    GraftActor draft = 0;
    GraftStatus status = begin(spawn, source, values, draft);
    if (status == GRAFT_OK) {
        status = withRollback([&] { return commit({&draft, 1}, source); }, [&] { discard(draft); });
    }
    if (status == GRAFT_OK) {
        actor = draft;
    } else {
        discard(draft);
    }
    return status;
}

GraftStatus Drafts::begin(const Spawn& spawn, const Source& source,
                          std::span<const InitialValue> values, GraftActor& draft) {
    GraftActor made = 0;
    GraftStatus status = checkSpawn(spawn, source);
    const auto make = [&] {
        status = status == GRAFT_OK ? makeRow(spawn.archetype, source, made) : status;
        status = status == GRAFT_OK ? fill(made, spawn, source, values) : status;
    };
    withRollback(make, [&] { discard(made); });
    if (status != GRAFT_OK) {
        discard(made);
        return status;
    }
    draft = made;
    return GRAFT_OK;
}

GraftStatus Drafts::fill(GraftActor made, const Spawn& spawn, const Source& source,
                         std::span<const InitialValue> values) {
    GraftStatus status = GRAFT_OK;
    ActorRecord& record = storage_->actors()[made];
    if (!spawn.layer.empty()) {
        storage_->layers().place(made, *storage_->layers().ensure(spawn.layer));
    } else if (spawn.beside || source.original) {
        const GraftActor model = spawn.beside ? spawn.beside.handle() : *source.original;
        storage_->layers().place(made, storage_->actors()[model].layer);
    }
    if (spawn.beside) {
        get<Belonging>().putBeside(made, spawn.beside.handle());
    } else if (source.scene != 0) {
        get<Belonging>().put(made, source.scene, source.peer);
    }
    record.active = spawn.active;
    record.startsNextFrame = spawn.start != Start::byDefault ? spawn.start == Start::nextFrame
                                                             : get<Clock>().startsNextFrame();
    if (!spawn.name.empty()) {
        record.named = true;
        storage_->names().add(made, spawn.name);
    }
    if (source.original) {
        status = copyComponents(*source.original, made);
    } else if (source.pool || get<Prefabs>().of(made) != nullptr) {
        status = applyKeptValues(made);
    }
    for (const InitialValue& initial : values) {
        status = status == GRAFT_OK ? provide(made, initial) : status;
    }
    return status;
}

GraftStatus Drafts::checkSpawn(const Spawn& spawn, const Source& source) const {
    if (closed_) {
        return errors_->fail(GRAFT_ERROR_WRONG_PHASE,
                             "nothing can be spawned while the World ends");
    }
    if ((source.pool || source.original) && !spawn.archetype.empty()) {
        return errors_->fail(GRAFT_ERROR_INVALID_ARGUMENT,
                             "the archetype of a clone or of a pool's instance cannot be chosen");
    }
    if (!storage_->layers().hasRoomFor(spawn.layer)) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, Layers::tooMany);
    }
    if (storage_->actors().size() >= maxActors) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, "a World has at most ", maxActors, " actors");
    }
    GraftStatus status = checkPolicy(spawn.start);
    if (status == GRAFT_OK && spawn.beside) {
        status = get<Belonging>().checkBeside(spawn.beside.handle());
    }
    return status == GRAFT_OK ? invoker_->checkDepth() : status;
}

GraftStatus Drafts::checkPolicy(Start policy) const {
    return policy <= Start::nextFrame
               ? GRAFT_OK
               : errors_->fail(GRAFT_ERROR_INVALID_ARGUMENT, "there is no start policy ",
                               static_cast<GraftStartPolicy>(policy));
}

GraftStatus Drafts::setStartPolicy(Start policy) {
    const GraftStatus status = checkPolicy(policy);
    if (status == GRAFT_OK) {
        get<Clock>().setStartsNextFrame(policy == Start::nextFrame);
    }
    return status;
}

GraftStatus Drafts::makeRow(std::string_view archetype, const Source& source, GraftActor& draft) {
    const std::optional<ArchetypeIndex> index = storage_->catalog().findSpawnable(archetype);
    return index ? addActor(*index, draft) : resolveAndMakeRow(archetype, source, draft);
}

GraftStatus Drafts::addActor(ArchetypeIndex archetype, GraftActor& draft) {
    TypeIndex failed = noType;
    const Row row = storage_->addRow(archetype, failed);
    if (row == noRow) {
        return valueFailed(failed);
    }
    draft = withRollback([&] { return storage_->addActorAt(archetype, row); },
                         [&] { storage_->table(archetype).removeRow(row); });
    ++open_;
    return GRAFT_OK;
}

[[gnu::noinline]] GraftStatus Drafts::resolveAndMakeRow(std::string_view archetype,
                                                        const Source& source, GraftActor& draft) {
    const Catalog& catalog = storage_->catalog();
    if (source.isParked) {
        return addActor(*catalog.findArchetype(archetype), draft);
    }
    Pools::Pool* pool = nullptr;
    const Prefabs::Prefab* prefab = nullptr;
    if (source.pool) {
        pool = get<PoolRequests>().find(*source.pool);
        if (pool == nullptr) {
            return GRAFT_ERROR_UNKNOWN_POOL;
        }
        if (pool->idle.empty() && (!pool->grows || pool->size >= PoolRequests::maxSize)) {
            return errors_->fail(GRAFT_ERROR_POOL_EMPTY, "all ", pool->size,
                                 " instances of the pool ", *source.pool, " are in use");
        }
        archetype = catalog.archetype(pool->archetype).name;
        prefab = get<Prefabs>().numbered(pool->prefab);
    } else if (source.original) {
        if (const GraftStatus status = checkAlive(*source.original); status != GRAFT_OK) {
            return status;
        }
        archetype = catalog.archetype(storage_->actors()[*source.original].archetype).name;
        prefab = get<Prefabs>().of(*source.original);
    }
    const Result<Prefabs::Resolved> kind = get<Prefabs>().resolve(archetype);
    if (!kind) {
        return errors_->fail(kind.error());
    }
    // After a late rename an archetype has two tables, and a clone joins its original.
    const ArchetypeIndex target =
        source.original ? storage_->actors()[*source.original].archetype : kind->archetype;
    if (pool != nullptr) {
        const Result<GraftActor> made = get<Pools>().acquire(*pool);
        if (!made) {
            return errors_->fail(made.error());
        }
        draft = *made;
        ++open_;
    } else if (const GraftStatus status = addActor(target, draft); status != GRAFT_OK) {
        return status;
    }
    get<Prefabs>().tag(draft, prefab != nullptr ? prefab : kind->prefab);
    return GRAFT_OK;
}

[[gnu::noinline]] GraftStatus Drafts::copyComponents(GraftActor original, GraftActor draft) {
    const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
    const ActorRecord record = storage_->actors()[original];
    storage_->actors()[draft].levelOfDetail = record.levelOfDetail;
    get<Prefabs>().parkedEntries().copy(original, draft);
    const Row row = storage_->actors()[draft].row;
    for (const std::unique_ptr<Column>& column :
         storage_->table(record.archetype).columns().all()) {
        column->erase(row);
        column->state(row).removed = column->state(record.row).removed;
    }
    const TypeIndex failed = storage_->copyComponents(original, draft);
    return failed == noType ? GRAFT_OK : valueFailed(failed);
}

[[gnu::noinline]] GraftStatus Drafts::applyKeptValues(GraftActor draft) {
    GraftStatus status = GRAFT_OK;
    const auto apply = [&](ValueKey kept) {
        if (status == GRAFT_OK && entryOf(kept.type).is(Role::component)) {
            const Cell source = storage_->valueStore()[kept];
            status = provide(draft, {kept.type, source.value()});
            if (status == GRAFT_OK && !source.column().parkedFields().empty()) {
                if (const Cell target = storage_->find(draft, kept.type)) {
                    target.copyParkedFields(source);
                }
            }
        }
    };
    if (const Prefabs::Prefab* prefab = get<Prefabs>().of(draft)) {
        for (const Prefabs::Part& part : prefab->parts) {
            apply(part.value);
        }
        get<Prefabs>().copyParkedTo(*prefab, draft);
    }
    if (const Pools::Pool* pool = get<Pools>().of(draft)) {
        std::for_each(pool->values.begin(), pool->values.end(), apply);
    }
    return status;
}

GraftStatus Drafts::provide(GraftActor draft, InitialValue initial) {
    if (const GraftStatus status = checkDraft(draft); status != GRAFT_OK) {
        return status;
    }
    if (const Cell cell = storage_->find(draft, initial.type)) {
        const bool done =
            initial.value == nullptr || assignValue(cell.schema(), cell.write(), initial.value);
        return done ? GRAFT_OK : valueFailed(initial.type);
    }
    return attach(draft, initial);
}

[[gnu::noinline]] GraftStatus Drafts::attach(GraftActor draft, InitialValue initial) {
    if (const GraftStatus status = get<Requirements>().checkProvide(draft, initial.type);
        status != GRAFT_OK) {
        return status;
    }
    return storage_->insert(draft, initial.type, initial.value) ? GRAFT_OK
                                                                : valueFailed(initial.type);
}

GraftStatus Drafts::commit(std::span<const GraftActor> drafts, const Source& source) {
    const auto isTree = [&](GraftActor draft) {
        const Prefabs::Prefab* const prefab = get<Prefabs>().of(draft);
        return prefab != nullptr && prefab->isTree();
    };
    if (!source.original) {
        return std::ranges::any_of(drafts, isTree) ? commitTrees(drafts, source, {})
                                                   : commitWhole(drafts, {});
    }
    const std::vector<GraftActor> descendants = get<ChildIndex>().descendantsOf(*source.original);
    return descendants.empty() ? commitWhole(drafts, {.originals = {&*source.original, 1}})
                               : commitTrees(drafts, source, descendants);
}

[[gnu::noinline]] GraftStatus Drafts::commitTrees(std::span<const GraftActor> roots,
                                                  const Source& source,
                                                  std::span<const GraftActor> descendants) {
    // The roots' references are rewritten for good, so each reason to keep them comes first.
    GraftStatus status = checkCommit(roots);
    TreeDrafts trees(*this, *this, get<Prefabs>());
    std::set<GraftActor> seen;
    for (auto root = roots.begin(); status == GRAFT_OK && root != roots.end(); ++root) {
        if (seen.insert(*root).second) {
            status = trees.add(*root, source.original.value_or(0), descendants);
        }
    }
    for (std::size_t i = 1; source.copies != nullptr && i < trees.actors().size(); ++i) {
        source.copies->emplace_back(trees.origin().originals[i], trees.actors()[i]);
    }
    return status == GRAFT_OK ? commitWhole(trees.actors(), trees.origin()) : status;
}

inline GraftStatus Drafts::checkCommit(std::span<const GraftActor> drafts) const {
    GraftStatus status = invoker_->checkDepth();
    for (std::size_t i = 0; status == GRAFT_OK && i < drafts.size(); ++i) {
        status = checkDraft(drafts[i]);
        status = status == GRAFT_OK ? get<Requirements>().checkComplete(drafts[i]) : status;
    }
    return status;
}

[[gnu::flatten, gnu::noinline]] GraftStatus Drafts::commitWhole(std::span<const GraftActor> drafts,
                                                                const Origin& origin) {
    if (const GraftStatus status = checkCommit(drafts); status != GRAFT_OK) {
        return status;
    }
    return withRollback([&] { return create(drafts, origin); },
                        [&] { get<Creation>().undo(drafts); });
}

inline GraftStatus Drafts::create(std::span<const GraftActor> drafts, const Origin& origin) {
    for (const GraftActor actor : drafts) {
        if (isDraft(actor)) {  // It may be listed twice.
            --open_;
            storage_->actors()[actor].stage = Stage::building;
            get<Queries>().hide(actor);
            if (storage_->actors()[actor].named) {
                storage_->names().reveal(actor);
            }
        }
    }
    return get<Creation>().create(drafts, origin);
}

[[gnu::noinline]] void Drafts::discard(GraftActor draft, Handle handle) {
    if (isDraft(draft)) {
        const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
        --open_;
        get<Pools>().releaseValues(draft);
        get<Belonging>().forgetDraft(draft);
        get<Prefabs>().tag(draft, nullptr);  // The handle may be given out again.
        storage_->removeActor(draft, handle);
    }
}

void Drafts::discardAll() {
    const ActorRecords& actors = storage_->actors();
    for (std::uint32_t index = 0; open_ != 0 && index < actors.indexLimit(); ++index) {
        discard(handleOf(index, actors.all()[index].generation));
    }
}

GraftStatus Drafts::checkDraft(GraftActor actor) const {
    return isDraft(actor)
               ? GRAFT_OK
               : errors_->fail(GRAFT_ERROR_STALE_HANDLE,
                               "the draft has been committed or discarded, or its frame has ended");
}

bool Drafts::isDraft(GraftActor actor) const {
    const ActorRecord* record = storage_->actors().find(actor);
    return record != nullptr && record->stage == Stage::drafted;
}

void Drafts::copyState(StateCopier& copier) {
    copier.copy(open_);
}

}  // namespace graft::host
