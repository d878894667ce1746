#include "tables.hpp"

#include "../measuring.hpp"

#include <iomanip>

namespace {

/// A figure for each size. It is empty for a contender that took no part.
std::string cellOf(const Line& line, const std::string& name, double target = 0) {
    std::string cell;
    for (const auto& [actors, samples] : line.measured) {
        if (const auto found = samples.find(name); found != samples.end()) {
            cell += (cell.empty() ? "" : " / ") + figureOf(median(found->second), target);
        }
    }
    return cell;
}

}  // namespace

std::string figureOf(double value, double target) {
    const char* const mark = target != 0 && value > target ? "**" : "";
    const int decimals = (value < 30 ? 1 : 0) + (value < 3 ? 1 : 0);
    std::ostringstream text;
    text << mark << std::fixed << std::setprecision(decimals) << value << mark;
    return text.str();
}

void printTables(std::ostream& out, std::span<const Line> lines) {
    out << "\nActors:";
    for (const auto& [actors, samples] : lines.front().measured) {
        out << ' ' << actors;
    }
    out << "\n\n| Work | Target | Against the better peer | Guard on against off | Against plain "
           "|\n"
           "|---|---|---|---|---|\n";
    for (const Line& line : lines) {
        out << "| " << line.row->words << " | " << line.row->toPeer << " | "
            << cellOf(line, peerRatio, line.row->toPeer) << " | "
            << cellOf(line, guardRatio, guardTarget) << " | "
            << cellOf(line, plainRatio, line.row->work == Work::tickHalfInactive ? 0 : plainTarget)
            << " |\n";
    }
    out << "\n| Work | Graft | With the guard | EnTT | flecs | Plain | Virtual |\n"
           "|---|---|---|---|---|---|---|\n";
    for (const Line& line : lines) {
        out << "| " << line.row->words;
        for (const char* name : {"graft", "guarded", "entt", "flecs", "plain", "virtual"}) {
            out << " | " << cellOf(line, name);
        }
        out << " |\n";
    }
}
