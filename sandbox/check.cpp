#include "check.hpp"

#include <graft/host/json.hpp>
#include <graft/host/runtime.hpp>

#include <algorithm>
#include <iostream>

namespace graft::sandbox {
namespace {

/// A message may hold a plugin's own words, which must not forge a line or steer the terminal.
void printLine(std::string_view label, std::string text) {
    std::replace_if(
        text.begin(), text.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7f; },
        '?');
    std::cout << label << text << '\n';
}

void printPlan(const host::Report& report) {
    for (const std::string& line : describe(report)) {
        printLine("", line);
    }
    for (const host::Error& refusal : report.refusals) {
        printLine("would be refused: ", refusal.message);
    }
    for (const host::Error& risk : report.risks) {
        printLine("could be refused: ", risk.message);
    }
    if (report && report.risks.empty()) {
        std::cout << "no refusal is foreseen\n";
    }
}

}  // namespace

ExitStatus check(const CheckOptions& options) {
    // A migration function that never ends would otherwise hold up a build server.
    const host::Report report =
        host::Runtime({.faults = {.watchdog = 5}}).check(options.before, options.after);
    if (options.json) {
        std::cout << host::toJson(toValue(report)) << '\n';
    } else {
        printPlan(report);
    }
    return report && report.risks.empty() ? ExitStatus::fine : ExitStatus::failure;
}

}  // namespace graft::sandbox
