// What a World's history keeps, and what going back and playing again give. See docs/saves.md.
#pragma once

#include <graft/host/value.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace graft::host {

struct HistoryOptions {
    /// How far back the World can go, if the memory allows. Zero keeps no history.
    std::uint64_t frames = 600;
    /// In bytes. Beyond it the oldest frames are forgotten.
    std::size_t memory = std::size_t{256} << 20U;
    /// The frames from one checkpoint to the next.
    std::uint64_t interval = 120;
};

struct HistoryStatus {
    /// The frames that `rewind` and `replay` can reach.
    std::uint64_t oldest = 0;
    std::uint64_t newest = 0;
    /// Whether there is anything to replay, and whether the World has had other input since it went
    /// back.
    bool canReplay = false;
    bool edited = false;
    std::size_t checkpoints = 0;
    std::size_t bytes = 0;
};

/// The first thing in which two runs differ.
struct Difference {
    /// The runs differed at the end of `frame`, and were equal at the end of `equalAt`. Any frames
    /// between the two could not be compared.
    std::uint64_t frame = 0;
    std::uint64_t equalAt = 0;
    /// Its name or handle. Empty for what belongs to no actor.
    std::string actor{};
    /// A component, resource or swarm. Empty for the rest, such as timers.
    std::string type{};
    /// A path such as "bag[2].count". Empty if only one run has the value. A name in brackets, such
    /// as "(enabled)", is part of a component's state and not a field.
    std::string field{};
    Value first{};
    Value second{};
};

/// Such as "frame 7: actor hero, game.Health.hp: 80, then 79".
std::string summarise(const Difference& difference);
/// As data, as the console prints it.
Value toValue(const Difference& difference);

/// What `World::rewind` did.
struct Rewound {
    std::uint64_t frame = 0;
    /// The frames that were played again, from the checkpoint before it.
    std::uint64_t replayed = 0;
    /// The plugins are not the ones that first ran this frame.
    bool codeChanged = false;
    /// The replay had to use the new code, or an inexact plugin, so the World may not be as it was.
    bool approximate = false;
};

/// What `World::replay` did.
struct Replayed {
    static constexpr std::uint64_t all = UINT64_MAX;

    std::uint64_t frame = 0;
    /// The first since the World went back, from the run that this one replaces.
    std::optional<Difference> difference{};
};

}  // namespace graft::host
