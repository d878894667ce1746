// The name of each piece of work, and its targets.
#pragma once

#include "work.hpp"

#include <array>

struct Row {
    Work work;
    const char* name;
    const char* words;
    /// The most time or memory against the better of EnTT and flecs, with the guard off. A row with
    /// zero is not compared, but its instructions can be counted.
    double toPeer = 0;
    /// The most instructions of one operation, with the guard on. Zero if there is no target.
    double instructions = 0;
};

/// The most time with the guard on against off.
inline constexpr double guardTarget = 1.25;
/// The most time of a tick against the plain loop.
inline constexpr double plainTarget = 1.1;

inline constexpr std::array rows{
    Row{Work::tick, "tick", "Tick, one archetype", 1},
    Row{Work::tickArchetypes, "tickArchetypes", "Tick, 26 archetypes", 1.05},
    Row{Work::tickChurned, "tickChurned", "Tick, after churn", 1},
    Row{Work::tickHalfInactive, "tickHalfInactive", "Tick, half inactive", 1.2},
    Row{Work::get, "get", "Get", 1, 60},
    Row{Work::getBatched, "getBatched", "Get, batched", 0.8},
    Row{Work::write, "write", "Notified write", 1.5, 200},
    Row{Work::message, "message", "Queued message", 1.1, 260},
    Row{Work::activate, "activate", "Switch, no hook", 1.3},
    Row{Work::activateOneHook, "activateOneHook", "Switch, 1 hook", 1, 220},
    Row{Work::activateFiveHooks, "activateFiveHooks", "Switch, 5 hooks", 1},
    Row{Work::addAndRemove, "addAndRemove", "Add and remove", 1.2},
    Row{Work::add, "add", "Add", 0, 280},
    Row{Work::remove, "remove", "Remove", 0, 280},
    Row{Work::spawn, "spawn", "Spawn, 3 plain", 0.6},
    Row{Work::spawnHooked, "spawnHooked", "Spawn, 3 with hooks", 0.9},
    Row{Work::outsideSpawnThree, "outsideSpawnThree", "Outside: spawn, 3 plain", 0.6},
    Row{Work::outsideSpawnFive, "outsideSpawnFive", "Outside: spawn, 5 plain", 0.7},
    Row{Work::outsideSpawnThreeHooked, "outsideSpawnThreeHooked", "Outside: spawn, 3 with hooks",
        0.9},
    Row{Work::outsideSpawnFiveHooked, "outsideSpawnFiveHooked", "Outside: spawn, 5 with hooks",
        0.7},
    Row{Work::outsideDestroy, "outsideDestroy", "Outside: destroy", 0.7},
    Row{Work::memory, "memory", "Memory, bytes", 0.9},
    Row{Work::memoryOptional, "memoryOptional", "Memory with optional components, bytes", 1}};
