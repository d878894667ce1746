// graft-instructions: counts the instructions of Graft's side of the comparison. It starts itself
// again under Callgrind, and leaves a profile for each row.
#include "../measuring.hpp"
#include "callgrind.hpp"
#include "graft_trial.hpp"
#include "rows.hpp"
#include "tables.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <span>
#include <string_view>

namespace {

namespace fs = std::filesystem;

constexpr std::size_t actors = 4'096;
constexpr const char* dumpFile = PROFILES "/callgrind.out";

/// The rows that the names choose; with no name, those that have a target. Ends the program on a
/// name that it does not know.
std::vector<Row> rowsNamed(std::span<char*> names) {
    std::vector<Row> chosen;
    if (names.empty()) {
        std::ranges::copy_if(rows, std::back_inserter(chosen),
                             [](const Row& row) { return row.instructions != 0; });
    }
    for (const std::string_view name : names) {
        const std::size_t before = chosen.size();
        std::ranges::copy_if(rows, std::back_inserter(chosen), [&](const Row& row) {
            return !isMemory(row.work) && (name == row.name || name == "all");
        });
        if (chosen.size() == before) {
            std::cerr << "there is no row '" << name << "' to count; choose among: all";
            for (const Row& row : rows) {
                std::cerr << (isMemory(row.work) ? "" : std::string(" ") + row.name);
            }
            std::cerr << '\n';
            std::exit(2);
        }
    }
    return chosen;
}

/// Returns only if it fails.
void restartUnderCallgrind(std::span<char*> command) {
    fs::create_directories(PROFILES);
    std::vector<std::string> words{"valgrind", "--quiet", "--tool=callgrind",
                                   "--collect-atstart=no",
                                   std::string("--callgrind-out-file=") + dumpFile};
    words.insert(words.end(), command.begin(), command.end());
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    execvp(arguments.front(), arguments.data());
}

/// Moves the newest dump to `profile`, and gives its total of instructions.
double keepDump(const fs::path& profile) {
    static unsigned dumps = 0;
    const fs::path dump = dumpFile + ("." + std::to_string(++dumps));
    std::ifstream in(dump);
    std::ofstream out(profile);
    double instructions = 0;
    for (std::string line; std::getline(in, line); out << line << '\n') {
        // A call that began before the counting has a count of zero. callgrind_annotate would take
        // all that ran inside it for the caller's own instructions.
        if (constexpr std::string_view uncounted = "calls=0 "; line.starts_with(uncounted)) {
            line.replace(0, uncounted.size(), "calls=1 ");
        }
        if (constexpr std::string_view total = "summary:"; line.starts_with(total)) {
            instructions = std::stod(line.substr(total.size()));
        }
    }
    require(instructions > 0, "Callgrind has counted nothing");
    require(static_cast<bool>(out.flush()), "a profile could not be written in " PROFILES);
    fs::remove(dump);
    return instructions;
}

/// The instructions of one operation.
double count(const Row& row, bool guard) {
    const auto trial = makeGraftTrial(row.work, actors, {.guard = guard, .inPlace = true});
    // Queues and tables grow to their size in the first turns.
    trial->turn();
    trial->turn();
    callgrind::reset();
    const std::size_t operations = trial->turn().operations;
    callgrind::dump((row.words + (", " + std::to_string(operations)) + " operations").c_str());
    trial->digest();  // It ends the program if an actor lacks a component.

    const fs::path profile =
        fs::path(PROFILES) / (row.name + std::string(guard ? ".out" : ".unguarded.out"));
    return Cost{keepDump(profile), operations}.each();
}

}  // namespace

int main(int argc, char** argv) {
    const std::span command(argv, static_cast<std::size_t>(argc));
    const std::vector<Row> chosen = rowsNamed(command.subspan(1));
    if (!callgrind::isBuiltIn) {
        std::cerr << "CMake did not find valgrind/callgrind.h; install Valgrind, and build again\n";
        return 1;
    }
    if (!callgrind::isRunning()) {
        restartUnderCallgrind(command);
        std::cerr << "valgrind did not start; install it, or put it on the PATH\n";
        return 1;
    }
    std::cout << "| Row | Work | Target | With the guard | Without |\n|---|---|---|---|---|\n";
    for (const Row& row : chosen) {
        const double guarded = count(row, true);
        const double unguarded = count(row, false);
        std::cout << "| " << row.name << " | " << row.words << " | "
                  << (row.instructions != 0 ? figureOf(row.instructions) : "") << " | "
                  << figureOf(guarded, row.instructions) << " | " << figureOf(unguarded) << " |"
                  << std::endl;
    }
    std::cerr << "\nThe profiles for callgrind_annotate are in " PROFILES ".\n";
}
