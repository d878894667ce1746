// How a save spells the records of actors and the states of components. The structs in memory can
// change without changing a file.
#pragma once

#include "storage/actor_records.hpp"
#include "storage/column.hpp"

#include <array>
#include <cstdint>
#include <string_view>

namespace graft::host {

/// By the stage in the flags of a StoredRecord.
inline constexpr auto stageNames =
    std::to_array<std::string_view>({"", "drafted", "building", "created", "started"});
static_assert(Stage::free == Stage{0} && Stage::started == Stage{stageNames.size() - 1});

struct StoredRecord {
    std::uint32_t generation;
    Row row;
    /// A position among the save's archetypes.
    std::uint16_t archetype;
    std::uint16_t unused;
    std::uint16_t layer;
    std::uint16_t flags;
};

inline StoredRecord storedFormOf(const ActorRecord& record, std::uint16_t position) {
    const auto flags = static_cast<std::uint16_t>(
        static_cast<unsigned>(record.stage) | unsigned{record.levelOfDetail} << 3U |
        (record.active ? 0x40U : 0) | (record.startsNextFrame ? 0x80U : 0) |
        (record.touching ? 0x100U : 0));
    return record.stage != Stage::free
               ? StoredRecord{record.generation, record.row, position, 0, record.layer, flags}
               : StoredRecord();
}

/// All but the generation and the archetype.
inline ActorRecord recordFrom(const StoredRecord& stored) {
    ActorRecord record{.row = stored.row,
                       .layer = stored.layer,
                       .stage = static_cast<Stage>(stored.flags & 7U),
                       .active = (stored.flags & 0x40U) != 0,
                       .startsNextFrame = (stored.flags & 0x80U) != 0,
                       .touching = (stored.flags & 0x100U) != 0};
    record.levelOfDetail = stored.flags >> 3U & 7U;
    return record;
}

/// By the bits of a stored state.
inline constexpr auto stateNames = std::to_array<std::string_view>(
    {"disabled", "awake", "announced", "started", "active", "enabled", "removed", "idle"});

constexpr std::uint8_t storedFormOf(const ComponentState& state) {
    const auto bit = [](bool isSet, unsigned place) { return (isSet ? 1U : 0U) << place; };
    return static_cast<std::uint8_t>(bit(state.switchedOff, 0) | bit(state.awake, 1) |
                                     bit(state.announced, 2) | bit(state.started, 3) |
                                     bit(state.active, 4) | bit(state.enabled, 5) |
                                     bit(state.removed, 6) | bit(state.idle, 7));
}

/// By the stored form. Loading looks each state up, which is quicker than setting its bits.
inline constexpr std::array<ComponentState, 256> statesByStoredForm = [] {
    std::array<ComponentState, 256> states{};
    for (unsigned bits = 0; bits < states.size(); ++bits) {
        const auto bit = [bits](unsigned place) { return (bits >> place & 1U) != 0; };
        states[bits] = {.switchedOff = bit(0),
                        .awake = bit(1),
                        .announced = bit(2),
                        .started = bit(3),
                        .active = bit(4),
                        .enabled = bit(5),
                        .removed = bit(6),
                        .idle = bit(7)};
    }
    return states;
}();

}  // namespace graft::host
