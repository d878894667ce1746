// Events and their parts, as saves and recorded calls hold them.
#pragma once

#include "events/backlog.hpp"
#include "storage/state_stream.hpp"

#include <graft/abi/producers.h>

namespace graft::host {

Value toValue(const GraftContact& contact);
GraftContact readContact(Node node);
Value toValue(GraftVec3 vector);
GraftVec3 readVector(Node node);

Value writeEvent(StateWriter& writer, const Backlog::Preview& preview);
Value writeEvent(StateWriter& writer, const Backlog::Ready& announcement);
/// The caller of these two checks for unknown keys.
Backlog::Preview readPreview(StateReader& reader, Node saved);
Backlog::Ready readReady(Node saved);

/// An event of any kind, with the name of its hook. Reading gives nothing after a failure.
Value writeWithHook(StateWriter& writer, const Backlog::Event& event);
std::optional<Backlog::Event> readWithHook(StateReader& reader, Node saved);

}  // namespace graft::host
