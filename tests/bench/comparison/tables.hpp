// The comparison's results as Markdown.
#pragma once

#include "rows.hpp"

#include <cstdint>
#include <map>
#include <ostream>
#include <span>
#include <string>
#include <vector>

/// By the name of a contender, or of a ratio.
using Samples = std::map<std::string, std::vector<double>>;

inline constexpr const char* peerRatio = "graft_to_peer";
inline constexpr const char* plainRatio = "graft_to_plain";
inline constexpr const char* guardRatio = "guarded_to_graft";

struct Line {
    const Row* row = nullptr;
    /// By the number of actors, with a sample for each repetition.
    std::map<std::int64_t, Samples> measured;
};

/// The value with about three digits. It is bold if it exceeds a target that is not zero.
std::string figureOf(double value, double target = 0);

/// One table of the ratios, and one of the costs.
void printTables(std::ostream& out, std::span<const Line> lines);
