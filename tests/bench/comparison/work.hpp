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
    spawnThree,
    spawnFive,
    spawnThreeHooked,
    spawnFiveHooked,
    destroy,
    addAndRemove,
    activate,
    activateOneHook,
    activateFiveHooks,
    notification,
    message,
    write,
    get,
    getBatched,
    memory,
    memoryOptional
};

/// One contender, set up for one piece of work.
class Trial {
public:
    Trial() = default;
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;
    virtual ~Trial() = default;

    /// Does the work, and gives the cost of one operation: nanoseconds, or bytes.
    virtual double turn() = 0;

    /// Sums up what the turns have done. Contenders that have had as many must agree on it.
    virtual std::uint64_t digest() = 0;
};

/// Each gives null for work that its contender takes no part in.
std::unique_ptr<Trial> makeGraftTrial(Work work, std::size_t actors);
std::unique_ptr<Trial> makeGuardedTrial(Work work, std::size_t actors);
std::unique_ptr<Trial> makeEnttTrial(Work work, std::size_t actors);
std::unique_ptr<Trial> makeFlecsTrial(Work work, std::size_t actors);
std::unique_ptr<Trial> makePlainTrial(Work work, std::size_t actors);
std::unique_ptr<Trial> makeVirtualTrial(Work work, std::size_t actors);
