#include "cli/status_line.hpp"

#include "system/program.hpp"

#include <graft/tools/command.hpp>

#include <iomanip>
#include <iostream>
#include <sstream>

namespace graft::sandbox {
namespace {

std::string describe(const host::Runtime& runtime, const host::World& world) {
    const std::size_t actors = world.count();
    std::ostringstream line;
    line << "frame " << world.frame() << " | " << std::fixed << std::setprecision(1) << world.time()
         << " s | " << actors << (actors == 1 ? " actor" : " actors");
    for (const host::PluginStatus& plugin : runtime.plugins()) {
        line << " | " << plugin.name << " gen " << plugin.generation;
        if (plugin.state != host::PluginState::loaded) {
            line << ' ' << tools::nameOf(plugin.state);
        }
    }
    return line.str();
}

/// A line that wraps cannot be redrawn.
std::string fitted(const std::string& line) {
    const unsigned columns = columnsOfTerminal().value_or(0);
    return columns != 0 ? line.substr(0, columns - 1) : line;
}

}  // namespace

StatusLine::StatusLine() : isTerminal_(columnsOfTerminal().has_value()) {}

void StatusLine::update(const host::Runtime& runtime, const host::World& world) {
    const auto now = std::chrono::steady_clock::now();
    if (now < due_) {
        return;
    }
    due_ = now + std::chrono::milliseconds(isTerminal_ ? 100 : 1000);
    if (isTerminal_) {
        std::cout << '\r' << fitted(describe(runtime, world)) << "\x1b[K" << std::flush;
        isShown_ = true;
    } else {
        print(describe(runtime, world));
    }
}

void StatusLine::finish(const host::Runtime& runtime, const host::World& world) {
    clear();
    print(describe(runtime, world));
}

void StatusLine::print(std::string line) {
    if (line != printed_) {
        printed_ = std::move(line);
        std::cout << printed_ << std::endl;
    }
}

void StatusLine::clear() {
    if (isShown_) {
        std::cout << "\r\x1b[K" << std::flush;
        isShown_ = false;
    }
}

}  // namespace graft::sandbox
