// The comparison's results as Markdown.
#pragma once

#include <cstdint>
#include <map>
#include <ostream>
#include <span>
#include <string>
#include <vector>

/// By the name of a contender, or of a ratio.
using Samples = std::map<std::string, std::vector<double>>;

/// `side` is "graft" or "guarded", and `yardstick` is "peer" or "plain".
inline std::string ratioName(const std::string& side, const std::string& yardstick) {
    return side + "_to_" + yardstick;
}

struct Line {
    std::string words;
    double targetToPeer = 0;
    /// Zero if there is none.
    double targetToPlain = 0;
    /// By the number of actors, with a sample for each repetition.
    std::map<std::int64_t, Samples> measured;
};

/// One of the ratios, where a missed target is bold, and one of the costs.
void printTables(std::ostream& out, std::span<const Line> lines);
