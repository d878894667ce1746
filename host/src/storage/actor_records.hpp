#pragma once

#include "base/prefetch.hpp"
#include "catalog/catalog.hpp"
#include "storage/row.hpp"
#include "storage/state_kind.hpp"
#include "value/handle.hpp"

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace graft::host {

using LayerIndex = std::uint16_t;

/// How far an actor's creation has come.
enum class Stage : std::uint8_t {
    free,
    /// It is being given its values, and is not alive yet.
    drafted,
    /// Its `awake` hooks and *added* observers may be running.
    building,
    /// Its *added* observers have run, and it waits for `start`.
    created,
    started
};

struct ActorRecord {
    std::uint32_t generation = 1;
    /// Its row in the archetype's table. In a free record, the index of the next free record.
    Row row = noRow;
    ArchetypeIndex archetype = emptyArchetype;
    TypeIndex firstAttached = noType;
    LayerIndex layer = 0;
    Stage stage : 3 = Stage::free;
    std::uint8_t levelOfDetail : 3 = 0;
    bool active : 1 = false;
    bool startsNextFrame : 1 = false;
    bool touching : 1 = false;
    /// It was destroyed, and can be read until its teardown ends.
    bool dying : 1 = false;
    bool named : 1 = false;
    bool hasQueuedEdits : 1 = false;
    /// It has had slots at some time, so they are worth looking for.
    bool hasSlots : 1 = false;
    /// Some kind of state has kept something for it, so its teardown calls `forgetActor`.
    bool hasExtraState : 1 = false;

    /// It was spawned during the query that is running.
    bool hiddenFromQueries : 1 = false;
};

/// Whether anybody may have kept a handle. An unseen handle can be given out again.
enum class Handle { seen, unseen };

/// Gives out handles: a generation in the upper half, and a record's index in the lower.
class ActorRecords : public StateKind {
public:
    explicit ActorRecords(Memory& memory) : records_(&memory) {}

    /// The record of a drafted, living or dying actor, or null. `add` moves the records.
    const ActorRecord* find(GraftActor actor) const {
        if (indexOf(actor) >= records_.size()) {
            return nullptr;
        }
        const ActorRecord& record = records_[indexOf(actor)];
        return record.generation == generationOf(actor) && record.stage != Stage::free ? &record
                                                                                       : nullptr;
    }

    [[gnu::always_inline]] bool isAlive(GraftActor actor) const {
        if (indexOf(actor) >= records_.size()) {
            return false;
        }
        const ActorRecord& record = records_[indexOf(actor)];
        return record.generation == generationOf(actor) && record.stage > Stage::drafted &&
               !record.dying;
    }

    /// For an actor that `find` finds.
    ActorRecord& operator[](GraftActor actor) { return records_[indexOf(actor)]; }
    const ActorRecord& operator[](GraftActor actor) const { return records_[indexOf(actor)]; }

    GraftActor add(ArchetypeIndex archetype, Row row, Stage stage, bool active) {
        if (firstFree_ == noRow) {
            grow();
        }
        const std::uint32_t index = firstFree_;
        ActorRecord& record = records_[index];
        firstFree_ = std::exchange(record.row, row);
        record.archetype = archetype;
        record.stage = stage;
        record.active = active;
        ++size_;
        return handleOf(index, record.generation);
    }

    void remove(GraftActor actor, Handle handle) {
        ActorRecord& record = records_[indexOf(actor)];
        const std::uint32_t generation = record.generation + (handle == Handle::seen ? 1 : 0);
        record = ActorRecord();
        record.generation = generation;
        --size_;
        // A record that has used up its generations is never used again.
        if (record.generation != 0) {
            record.row = std::exchange(firstFree_, indexOf(actor));
        }
    }

    /// Asks the processor for the record, which is about to be read. It takes any handle.
    void prefetch(GraftActor actor) const {
        if (indexOf(actor) < records_.size()) {
            prefetchLine(&records_[indexOf(actor)]);
        }
    }

    /// How many records are in use, and a number above every record's index.
    std::size_t size() const { return size_; }
    std::size_t indexLimit() const { return records_.size(); }
    std::span<const ActorRecord> all() const { return records_; }
    GraftActor handleAt(std::uint32_t index) const {
        return handleOf(index, records_[index].generation);
    }

    /// Only the free handles. The formats of a save have the actors themselves.
    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;

    /// By index: all handles, or those of living actors whose record `matches`.
    std::vector<GraftActor> handles() const;
    template <class Predicate>
    std::vector<GraftActor> living(Predicate matches) const {
        std::vector<GraftActor> found = handles();
        std::erase_if(
            found, [&](GraftActor actor) { return !isAlive(actor) || !matches((*this)[actor]); });
        return found;
    }
    std::vector<GraftActor> living() const {
        return living([](const ActorRecord& /*record*/) { return true; });
    }

private:
    friend class StorageBuilder;

    /// Adds a free record.
    void grow();

    std::pmr::vector<ActorRecord> records_;
    std::uint32_t firstFree_ = noRow;
    std::size_t size_ = 0;
};

}  // namespace graft::host
