#pragma once

#include "dispatch/environment.hpp"
#include "modules/candidate.hpp"

#include <graft/host/report.hpp>

#include <filesystem>

namespace graft::host {

/// Plans a reload that no World takes part in; see `Runtime::check`.
Report checkReload(const std::filesystem::path& before, const std::filesystem::path& after,
                   CandidateMaker& maker, Environment& environment);

}  // namespace graft::host
