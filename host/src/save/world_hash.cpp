#include "save/world_hash.hpp"

#include "save/json_save.hpp"

namespace graft::host {

std::uint64_t hashWorld(const Storage& storage, const StateKinds& kinds) {
    SaveWriter writer(storage, SaveWriter::Purpose::hash);
    Value::List actors;
    describeActors(writer, [&](Value actor) { writer.append(actors, std::move(actor)); });
    writer.put("actors", std::move(actors));
    return digestOf(writer.writeState(kinds));
}

}  // namespace graft::host
