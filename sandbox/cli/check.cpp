#include "cli/check.hpp"

#include "cli/printing.hpp"

#include <graft/host/json.hpp>
#include <graft/host/runtime.hpp>

namespace graft::sandbox {
namespace {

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
        printLine("", "no refusal is foreseen");
    }
}

}  // namespace

ExitStatus check(const CheckOptions& options) {
    beginDataOutput();
    // A migration function that never ends would otherwise hold up a build server.
    const host::Report report =
        host::Runtime({.faults = {.watchdog = 5}}).check(options.before, options.after);
    if (options.json) {
        dataOutput() << host::toJson(toValue(report)) << std::endl;
    } else {
        printPlan(report);
    }
    return report && report.risks.empty() ? ExitStatus::success : ExitStatus::failure;
}

}  // namespace graft::sandbox
