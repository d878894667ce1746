// Converts between an Error and the Report of a refused request.
#pragma once

#include <graft/host/report.hpp>

namespace graft::host {

inline Report refusedFor(Error error) {
    Report report;
    report.outcome = Report::Outcome::refused;
    report.refusals.push_back({std::move(error)});
    return report;
}

inline Status firstRefusalOf(const Report& report) {
    return report ? Status() : Status(report.refusals.front());
}

}  // namespace graft::host
