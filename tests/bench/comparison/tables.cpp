#include "tables.hpp"

#include "../measuring.hpp"

#include <iomanip>
#include <limits>

namespace {

/// A figure for each size. It is empty for a contender that took no part.
std::string cellOf(const Line& line, const std::string& name,
                   double target = std::numeric_limits<double>::infinity()) {
    std::ostringstream text;
    for (const auto& [actors, samples] : line.measured) {
        if (const auto found = samples.find(name); found != samples.end()) {
            const double value = median(found->second);
            const char* const mark = value > target ? "**" : "";
            text << (text.tellp() > 0 ? " / " : "") << mark << std::fixed
                 << std::setprecision(value < 3    ? 2
                                      : value < 30 ? 1
                                                   : 0)
                 << value << mark;
        }
    }
    return text.str();
}

void printRatio(std::ostream& out, const Line& line, const std::string& yardstick, double target) {
    if (const std::string ratio = cellOf(line, ratioName("graft", yardstick), target);
        target != 0 && !ratio.empty()) {
        out << "| " << line.words << " | " << yardstick << " | " << target << " | " << ratio
            << " | " << cellOf(line, ratioName("guarded", yardstick)) << " |\n";
    }
}

}  // namespace

void printTables(std::ostream& out, std::span<const Line> lines) {
    out << "\nActors:";
    for (const auto& [actors, samples] : lines.front().measured) {
        out << ' ' << actors;
    }
    out << "\n\n| Work | Against | Target | Ratio | With the guard |\n|---|---|---|---|---|\n";
    for (const Line& line : lines) {
        printRatio(out, line, "plain", line.targetToPlain);
        printRatio(out, line, "peer", line.targetToPeer);
    }
    out << "\n| Work | Graft | EnTT | flecs | Plain | Virtual |\n|---|---|---|---|---|---|\n";
    for (const Line& line : lines) {
        out << "| " << line.words;
        for (const char* name : {"graft", "entt", "flecs", "plain", "virtual"}) {
            out << " | " << cellOf(line, name);
        }
        out << " |\n";
    }
}
