// The components that all contenders store. The peers call the hooks in their own ways.
#pragma once

#include "../motion.hpp"

#include <cstdint>
#include <string_view>

/// Takes the place of a Velocity on an actor that must not tick.
struct Facing {
    float x = 0;
    float y = 0;
    float z = 1;
};
GRAFT_TYPE(Facing, "bench.Facing", x, y, z);

struct Health {
    std::uint32_t points = 100;
};
GRAFT_TYPE(Health, "bench.Health", points);

struct Armour {
    std::uint32_t points = 5;
};
GRAFT_TYPE(Armour, "bench.Armour", points);

struct Team {
    std::uint32_t points = 2;
};
GRAFT_TYPE(Team, "bench.Team", points);

struct Hit {
    std::uint32_t damage = 0;
};
GRAFT_TYPE(Hit, "bench.Hit", damage);

struct Target {
    std::uint32_t points = 0;

    void take(const Hit& hit) { points += hit.damage; }
    void onMessage(graft::Actor, const graft::Message& message) {
        if (const Hit* hit = message.as<Hit>()) {
            take(*hit);
        }
    }
};
GRAFT_TYPE(Target, "bench.Target", points);

/// Tells archetypes apart, or is optional.
template <int number>
struct Extra {
    std::uint32_t points = number + 1;
    float x = 0;
    float y = 0;
    float z = 0;
};

template <int number>
struct Waking {
    std::uint32_t points = number;

    void wake() { points += 10; }
    void awake(graft::Actor) { wake(); }
};

template <int number>
struct Switched {
    std::uint32_t points = number;

    void hear(bool active) { points += active ? 1 : 2; }
    void onActivate(graft::Actor) { hear(true); }
    void onDeactivate(graft::Actor) { hear(false); }
};

// clang-format off
#define BENCH_FIVE(ROW) ROW(0) ROW(1) ROW(2) ROW(3) ROW(4)
#define BENCH_EXTRAS(ROW)                                                                   \
    BENCH_FIVE(ROW) ROW(5) ROW(6) ROW(7) ROW(8) ROW(9) ROW(10) ROW(11) ROW(12) ROW(13)      \
    ROW(14) ROW(15) ROW(16) ROW(17) ROW(18) ROW(19) ROW(20) ROW(21) ROW(22) ROW(23) ROW(24) \
    ROW(25)
// clang-format on

inline constexpr int extraCount = 26;

/// An archetype.
template <class... Components>
struct Shape {
    std::string_view name;
};

template <int number>
constexpr Shape<Position, Velocity, Extra<number>> withExtra{};

#define BENCH_LIST_EXTRA(n)                                  \
    GRAFT_TYPE(Extra<n>, "bench.Extra" #n, points, x, y, z); \
    template <>                                              \
    inline constexpr Shape<Position, Velocity, Extra<n>> withExtra<n>{"bench.Kind" #n};
BENCH_EXTRAS(BENCH_LIST_EXTRA)

#define BENCH_LIST_HOOKED(n)                          \
    GRAFT_TYPE(Waking<n>, "bench.Waking" #n, points); \
    GRAFT_TYPE(Switched<n>, "bench.Switched" #n, points);
BENCH_FIVE(BENCH_LIST_HOOKED)

template <template <int> class Each>
using FiveOf = Shape<Each<0>, Each<1>, Each<2>, Each<3>, Each<4>>;

inline constexpr Shape<Position, Velocity> mover{"bench.Mover"};
inline constexpr Shape<Position, Velocity, Health> three{"bench.Three"};
inline constexpr Shape<Position, Velocity, Health, Armour, Team> five{"bench.Five"};
inline constexpr Shape<Waking<0>, Waking<1>, Waking<2>> threeWaking{"bench.ThreeWaking"};
inline constexpr FiveOf<Waking> fiveWaking{"bench.FiveWaking"};
inline constexpr Shape<Position, Facing, Health> resting{"bench.Resting"};
inline constexpr Shape<Position, Facing, Switched<0>> oneSwitched{"bench.OneSwitched"};
inline constexpr FiveOf<Switched> fiveSwitched{"bench.FiveSwitched"};
inline constexpr Shape<Position, Facing, Target> victim{"bench.Victim"};

template <class T>
concept Wakes = requires(T component) {
    component.wake();
};

template <class T>
concept Hears = requires(T component) {
    component.hear(true);
};
