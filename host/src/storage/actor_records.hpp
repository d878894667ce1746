#pragma once

#include "base/prefetch.hpp"
#include "catalog/catalog.hpp"
#include "storage/row.hpp"
#include "storage/state_kind.hpp"
#include "value/handle.hpp"

#include <graft/abi/lookup.h>

#include <cstdint>
#include <cstring>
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

/// It begins as a GraftLookupRecord.
struct ActorRecord {
    [[gnu::always_inline]] bool isAlive() const {
        static constexpr ActorRecord beyondDraft{.firstAttached = 0, .stage = Stage{6}};
        static_assert(Stage::drafted == Stage{1});
        return GRAFT_USUALLY(!dying && (traits() & beyondDraft.traits()) != 0);
    }
    /// Whether it may have components or scripts outside its archetype's table.
    [[gnu::always_inline]] bool reachesBeyondTable() const {
        return GRAFT_RARELY(firstAttached != noType || hasSlots);
    }

    /// It has started, is not dying, and its own switch is on.
    [[gnu::always_inline]] bool isRunning() const {
        static constexpr ActorRecord tested{
            .firstAttached = 0, .stage = allStageBits, .active = true, .dying = true};
        static constexpr ActorRecord wanted{
            .firstAttached = 0, .stage = Stage::started, .active = true};
        return matches(tested, wanted);
    }
    /// It has started, is not dying, and does not reach beyond its table. With `running` its own
    /// switch has to be on too.
    template <bool running>
    [[gnu::always_inline]] bool hasStartedInTable() const {
        static constexpr ActorRecord tested{
            .stage = allStageBits, .active = running, .dying = true, .hasSlots = true};
        static constexpr ActorRecord wanted{.stage = Stage::started, .active = running};
        return matches(tested, wanted);
    }
    /// It has that stage and switch, is not dying, and has no attached component, script, contact,
    /// level of detail or delay.
    template <Stage reached, bool switchedOn>
    [[gnu::always_inline]] bool isOrdinaryAt() const {
        static constexpr ActorRecord tested{.stage = allStageBits,
                                            .levelOfDetail = 7,
                                            .active = true,
                                            .startsNextFrame = true,
                                            .touching = true,
                                            .dying = true,
                                            .hasSlots = true};
        static constexpr ActorRecord wanted{.stage = reached, .active = switchedOn};
        return matches(tested, wanted);
    }

    /// Whether its traits equal those of `wanted` in the bits that `tested` has set. By default
    /// `firstAttached` has all bits set.
    [[gnu::always_inline]] bool matches(const ActorRecord& tested,
                                        const ActorRecord& wanted) const {
        return GRAFT_USUALLY((traits() & tested.traits()) == wanted.traits());
    }
    /// `firstAttached` and the bit-fields as one number, since compilers would test them one at a
    /// time.
    [[gnu::always_inline]] std::uint32_t traits() const {
        std::uint32_t bits = 0;
        std::memcpy(&bits, reinterpret_cast<const std::byte*>(this + 1) - sizeof(bits),
                    sizeof(bits));
        return bits;
    }
    static constexpr Stage allStageBits{7};

    std::uint32_t generation = 1;
    /// Its row in the archetype's table. In a free record, the index of the next free record.
    Row row = noRow;
    ArchetypeIndex archetype = emptyArchetype;
    LayerIndex layer = 0;
    TypeIndex firstAttached = noType;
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
    /// So that a record has no padding, and can be compared as bytes.
    bool unused : 1 = false;
};

/// Whether anybody may have kept a handle. An unseen handle can be given out again.
enum class Handle { seen, unseen };

/// Gives out handles: a generation in the upper half, and a record's index in the lower.
class ActorRecords : public StateKind {
public:
    explicit ActorRecords(Memory& memory) : records_(&memory) {}

    /// The record of a drafted, living or dying actor, or null. `add` moves the records.
    const ActorRecord* find(GraftActor actor) const {
        const ActorRecord* const record = recordOf(actor);
        return record != nullptr && record->stage != Stage::free ? record : nullptr;
    }

    /// The record with the handle's index and generation, which may be free; or else null.
    [[gnu::always_inline]] const ActorRecord* recordOf(GraftActor actor) const {
        if (indexOf(actor) >= lookup_.count) [[unlikely]] {
            return nullptr;
        }
        const ActorRecord& record = records_[indexOf(actor)];
        return GRAFT_USUALLY(record.generation == generationOf(actor)) ? &record : nullptr;
    }

    [[gnu::always_inline]] ActorRecord* recordOf(GraftActor actor) {
        return const_cast<ActorRecord*>(std::as_const(*this).recordOf(actor));
    }

    [[gnu::always_inline]] bool isAlive(GraftActor actor) const {
        const ActorRecord* const record = recordOf(actor);
        return record != nullptr && record->isAlive();
    }

    /// For an actor that `find` finds.
    ActorRecord& operator[](GraftActor actor) { return records_[indexOf(actor)]; }
    const ActorRecord& operator[](GraftActor actor) const { return records_[indexOf(actor)]; }

    [[gnu::always_inline]] GraftActor add(ArchetypeIndex archetype, Row row, Stage stage,
                                          bool active) {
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

    /// Whether there are so many that prefetching pays.
    bool areBeyondCache() const { return size_ >= 32'768; }
    /// Asks the processor for the record, which is about to be read. It takes any handle.
    [[gnu::always_inline]] void prefetch(GraftActor actor) const {
        if (indexOf(actor) < lookup_.count) {
            prefetchLine(&records_[indexOf(actor)]);
        }
    }

    /// For the lookups that plugins make by themselves.
    const GraftLookupRecords& lookup() const { return lookup_; }

    /// How many records are in use, and a number above every record's index.
    std::size_t size() const { return size_; }
    std::size_t indexLimit() const { return records_.size(); }
    std::span<const ActorRecord> all() const { return records_; }
    GraftActor handleAt(std::uint32_t index) const {
        return handleOf(index, records_[index].generation);
    }

    /// For a checkpoint that is put back. `setCount` cannot fail after `reserve`.
    void reserve(std::size_t count) {
        records_.reserve(count);
        updateLookup();
    }
    std::span<ActorRecord> setCount(std::size_t count) {
        records_.resize(count);
        updateLookup();
        return records_;
    }

    /// Only the free handles. The formats of a save have the actors themselves.
    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;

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
    /// Call it when `records_` has grown.
    void updateLookup() {
        lookup_ = {reinterpret_cast<const GraftLookupRecord*>(records_.data()), records_.size()};
    }

    std::pmr::vector<ActorRecord> records_;
    GraftLookupRecords lookup_{};
    std::uint32_t firstFree_ = noRow;
    std::size_t size_ = 0;
};

}  // namespace graft::host
