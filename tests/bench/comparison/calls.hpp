// The calls that one actor makes on another from inside a tick, written once for all contenders.
// `make` is the body of the tick, and `shape` is the archetype of the targets.
#pragma once

#include "components.hpp"

#include <vector>

struct CallOnOne {
    /// How a caller holds its target.
    template <class Handle>
    using Aim = Handle;

    /// Whether it moves entities between the tables of flecs, which must wait for a query's end.
    static constexpr bool isStructural = false;
};

struct GetCall : CallOnOne {
    static constexpr auto shape = resting;

    static void make(auto& world, auto& caller) {
        if (const Health* health = world.template get<Health>(caller.target)) {
            caller.points += health->points;
        }
    }
};

struct BatchedGetCall {
    template <class Handle>
    using Aim = std::vector<Handle>;

    static constexpr bool isStructural = false;
    static constexpr auto shape = resting;
    /// The most targets of one caller.
    static constexpr std::size_t batch = 256;

    static void make(auto& world, auto& caller) {
        caller.points += world.sumOfHealth(caller.target);
    }
};

struct WriteCall : CallOnOne {
    static constexpr auto shape = resting;

    static void make(auto& world, auto& caller) {
        world.set(caller.target, Health{++caller.points});
    }
};

struct SendCall : CallOnOne {
    static constexpr auto shape = victim;

    static void make(auto& world, auto& caller) { world.send(caller.target, Hit{caller.points}); }
};

/// Switches its target off in one frame, and on in the next. `points` begins even.
template <const auto& targets>
struct SwitchCall : CallOnOne {
    static constexpr bool isStructural = true;
    static constexpr auto shape = targets;

    static void make(auto& world, auto& caller) {
        world.setActive(shape, caller.target, ++caller.points % 2 == 0);
    }
};

using QuietSwitchCall = SwitchCall<resting>;
using OneHookSwitchCall = SwitchCall<oneSwitched>;
using FiveHookSwitchCall = SwitchCall<fiveSwitched>;

/// Adds in one frame, and removes in the next. `points` begins even.
struct AddAndRemoveCall : CallOnOne {
    static constexpr bool isStructural = true;
    static constexpr auto shape = resting;

    static void make(auto& world, auto& caller) {
        if (++caller.points % 2 != 0) {
            world.add(caller.target, Armour{caller.points});
        } else {
            world.template remove<Armour>(caller.target);
        }
    }
};

/// The new actor becomes its target.
template <const auto& targets>
struct SpawnCall : CallOnOne {
    static constexpr auto shape = targets;

    static void make(auto& world, auto& caller) { caller.target = world.spawn(shape); }
};

using PlainSpawnCall = SpawnCall<resting>;
using HookedSpawnCall = SpawnCall<threeWaking>;

/// The component that makes a call, for a contender that needs nothing more in it.
template <class Made, class Handle>
struct CallerOf {
    using Call = Made;

    typename Call::template Aim<Handle> target{};
    std::uint32_t points = 0;
};
