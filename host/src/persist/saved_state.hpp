// The part of a save that both formats keep as a tree of values: all but the actors, their
// components, and the rows of swarms.
#pragma once

#include "persist/save_reader.hpp"
#include "persist/save_writer.hpp"

namespace graft::host {

/// The ids of slots, timers and scenes stay below this, and so never wrap.
inline constexpr std::uint64_t mostIds = std::uint64_t{1} << 62U;

/// By GraftReadyKind.
inline constexpr auto readyNames = std::to_array<std::string_view>({"scene", "layer"});
static_assert(GRAFT_READY_SCENE == 0 && GRAFT_READY_LAYER == 1);

/// All of it, with the manifest. The second is for a World that has its actors.
Value::Object writeState(SaveWriter& writer);
void readState(SaveReader& reader, Node root);

/// The clock, layers, plugins, resources, swarms, slots, pools, prefabs and scenes.
void writeHoldings(SaveWriter& writer, Value& root);
void readHoldings(SaveReader& reader, Node root);
/// The same without the resources, the swarms and the plugins.
void writeComparable(SaveWriter& writer, Value& root);

/// All that waits: messages, timers, contacts, other events, and what callbacks have deferred.
void writeQueues(SaveWriter& writer, Value& root);
void readQueues(SaveReader& reader, Node root);

/// The part of that which waits for suspended and unloaded plugins.
void writeBacklog(SaveWriter& writer, Value& root);
void readBacklog(SaveReader& reader, Node root);

/// The types that listen to events, so that events wait for them also where their plugin is absent.
void writeListeners(SaveWriter& writer, Value& root);
void readListeners(SaveReader& reader, Node root);

}  // namespace graft::host
