#pragma once

#include "registry/catalog.hpp"
#include "world/row.hpp"

#include <cstdint>
#include <vector>

namespace graft::host {

using LayerIndex = std::uint16_t;

/// How far an actor's creation has come.
enum class Stage : std::uint8_t {
    free,
    /// It has values, and its `awake` hooks and *added* observers may be running.
    building,
    /// Observers have heard of it, and it waits for `start`.
    created,
    started
};

struct ActorRecord {
    std::uint32_t generation = 1;
    /// Its row in the archetype's table. In a free record, the index of the next free one.
    Row row = noRow;
    ArchetypeIndex archetype = emptyArchetype;
    TypeIndex firstAttached = noType;
    LayerIndex layer = 0;
    Stage stage = Stage::free;
    bool active : 1 = false;
    /// It was destroyed, and can be read until its teardown ends.
    bool dying : 1 = false;
    bool named : 1 = false;
    bool hasQueuedEdits : 1 = false;
};

constexpr std::uint32_t indexOf(GraftActor actor) {
    return static_cast<std::uint32_t>(actor);
}

/// Gives out handles: a generation in the upper half, and a record's index in the lower.
class ActorRecords {
public:
    /// The record of a living or dying actor, or null. `add` moves the records.
    const ActorRecord* find(GraftActor actor) const {
        const std::uint32_t index = indexOf(actor);
        const bool current = index < records_.size() && handleAt(index) == actor &&
                             records_[index].stage != Stage::free;
        return current ? &records_[index] : nullptr;
    }

    bool isAlive(GraftActor actor) const {
        const ActorRecord* record = find(actor);
        return record != nullptr && !record->dying;
    }

    /// For an actor that `find` finds.
    ActorRecord& operator[](GraftActor actor) { return records_[indexOf(actor)]; }
    const ActorRecord& operator[](GraftActor actor) const { return records_[indexOf(actor)]; }

    GraftActor add();
    void remove(GraftActor actor);

    /// How many living and dying actors there are, and their handles by index.
    std::size_t size() const { return size_; }
    std::vector<GraftActor> handles() const;

private:
    GraftActor handleAt(std::uint32_t index) const {
        return GraftActor{records_[index].generation} << 32U | index;
    }

    std::vector<ActorRecord> records_;
    std::uint32_t firstFree_ = noRow;
    std::size_t size_ = 0;
};

}  // namespace graft::host
