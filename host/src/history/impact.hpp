#pragma once

#include "history/replay_target.hpp"

namespace graft::host {

/// Runs the frames before the latest reload twice: as they ran, and under `builds`. World documents
/// the result.
Result<std::vector<Impact>> findImpact(const Timeline& timeline, const ReplayWorld& world,
                                       const std::shared_ptr<const BuildSet>& builds,
                                       std::uint64_t frames);

}  // namespace graft::host
