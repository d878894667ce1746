// What a World's history keeps, and what going back and playing again give. See docs/saves.md.
#pragma once
#include <graft/hide_macros.h>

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
    /// Whether `keepHistory` has asked for any frames.
    bool isKept = false;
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

/// What `World::rewind` or `World::rollBack` did.
struct Rewound {
    /// Where the World is now.
    std::uint64_t frame = 0;
    /// The frames that were played again, from the checkpoint before it.
    std::uint64_t replayed = 0;
    /// The plugins are not the ones that first ran this frame.
    bool codeChanged = false;
    /// Some unordered container could not be given the order that it had.
    bool approximate = false;
    /// Empty if `frame` is the frame that was asked for. Otherwise `frame` is the nearest that
    /// could be reached, and this says why.
    std::string detour{};
};

/// What `World::replay` did.
struct Replayed {
    static constexpr std::uint64_t all = UINT64_MAX;

    std::uint64_t frame = 0;
    /// The first since the World went back, from the run that this one replaces.
    std::optional<Difference> difference{};
};

/// A part of one actor's component, in all frames of the history.
struct PastField {
    /// A name, or a handle in the form of `formatHandle`. The actor need not live now.
    std::string actor;
    /// These two are as for `World::get`, and go by the names that the loaded builds have.
    std::string component;
    std::string path{};
};

/// A change of a field, and who made it.
struct PastChange {
    /// The first frame to which a rewind shows the new value.
    std::uint64_t frame = 0;
    /// The code that wrote. `plugin` is empty if none did; `hook` is then "outside input",
    /// "reload", or the step of the frame in which the host did what had been queued.
    std::string plugin{};
    std::string type{};
    std::string hook{};
    /// The actor that the hook ran on, if any. The name is the one that it had then.
    GraftActor actor = 0;
    std::string actorName{};
    /// For outside input: the name of the call, such as "set".
    std::string input{};
    /// Null where the actor or the field was not there.
    Value before{};
    Value after{};
};

/// Whether `World::who` raises a breakpoint just before the hook that it has found.
enum class Break { no, yes };

/// The value of a field in each frame, from the frame `first` on.
struct Plot {
    std::uint64_t first = 0;
    Value::List values{};
};

enum class Relation { equal, unequal, less, lessOrEqual, greater, greaterOrEqual };

/// One field in which two runs differ.
struct Impact {
    /// As in a Difference. A field inside a list or a map counts as that container.
    std::string type;
    std::string field;
    /// How many actors differ in it in some frame. A resource or a swarm has none.
    std::uint64_t actors = 0;
    /// The first frame in which it differs.
    std::uint64_t frame = 0;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
