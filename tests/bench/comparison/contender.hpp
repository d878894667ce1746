// What the benchmark and its plugin know of each other. Both are built by the same compiler.
#pragma once

#include "work.hpp"

#include <graft/service.hpp>

/// The engine's part in a trial.
class Engine {
public:
    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    virtual void step(double seconds) = 0;
};

struct Contender {
    /// The caller owns the trial, and ends it before the plugin leaves.
    Trial* (*makeTrial)(GraftWorld*, Work work, std::size_t actors, Engine* engine);
};
GRAFT_SERVICE(Contender, "bench.Contender", 1);
