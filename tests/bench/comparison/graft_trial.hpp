#pragma once

#include "work.hpp"

struct Hosting {
    bool guard = false;
    /// Opens the plugin's own file, so that a profiler finds its symbols. Two trials that exist at
    /// once would then share its statics.
    bool inPlace = false;
};

/// Loads the plugin into a Runtime of the trial's own.
std::unique_ptr<Trial> makeGraftTrial(Work work, std::size_t actors, Hosting hosting);
