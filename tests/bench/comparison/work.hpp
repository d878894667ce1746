// The work that Graft and its peers are compared on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

enum class Work : std::uint8_t {
    tick,
    tickArchetypes,
    tickChurned,
    tickHalfInactive,
    get,
    getBatched,
    write,
    message,
    activate,
    activateOneHook,
    activateFiveHooks,
    addAndRemove,
    add,
    remove,
    spawn,
    spawnHooked,
    outsideSpawnThree,
    outsideSpawnFive,
    outsideSpawnThreeHooked,
    outsideSpawnFiveHooked,
    outsideDestroy,
    memory,
    memoryOptional
};

constexpr bool isTick(Work work) {
    return work <= Work::tickHalfInactive;
}

/// Whether each actor has a second one, which does the work from inside a tick.
constexpr bool hasCallers(Work work) {
    return work >= Work::get && work <= Work::spawnHooked;
}

constexpr bool isMemory(Work work) {
    return work == Work::memory || work == Work::memoryOptional;
}

constexpr bool hasAwakeHooks(Work work) {
    return work == Work::spawnHooked || work == Work::outsideSpawnThreeHooked ||
           work == Work::outsideSpawnFiveHooked;
}

/// What some operations took together: nanoseconds, or bytes.
struct Cost {
    double total = 0;
    std::size_t operations = 0;

    double each() const { return total / static_cast<double>(operations); }
};

/// One contender, set up for one piece of work.
class Trial {
public:
    Trial() = default;
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;
    virtual ~Trial() = default;

    /// Does the work once for each actor, or for a tick many times.
    virtual Cost turn() = 0;

    /// Sums up what the turns have done. Contenders that have had as many must agree on it.
    virtual std::uint64_t digest() = 0;
};

/// Each gives null for work that its contender takes no part in.
std::unique_ptr<Trial> makeEnttTrial(Work work, std::size_t actors);
std::unique_ptr<Trial> makeFlecsTrial(Work work, std::size_t actors);
std::unique_ptr<Trial> makePlainTrial(Work work, std::size_t actors);
std::unique_ptr<Trial> makeVirtualTrial(Work work, std::size_t actors);
