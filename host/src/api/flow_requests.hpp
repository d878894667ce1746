// Carries out gameplay's requests to change level, save and quit.
//
// Each is a recorded input that follows its frame. A scene is loaded again in a replay. For any
// other request the input has the outcome, so a replay reads and writes no slot.
#pragma once

#include "api/world_impl.hpp"

namespace graft::host {

/// Between the frames of a game that is running for the first time.
void carryOutRequests(World& world);

/// The recorded input: it ends the first such request, if there is one.
Status finishRequest(const WorldImpl& impl, GraftFlowKind kind, std::string_view name,
                     const Status& outcome);
/// Makes that input through its row.
Status recordRequest(const WorldImpl& impl, GraftFlowKind kind, std::string_view name,
                     const Status& outcome);

/// Before a frame. In a replay with other code, a frame may make requests that no input follows.
void finishUnrecordedRequests(const WorldImpl& impl);

}  // namespace graft::host
