#pragma once

#include "types/decoder.hpp"
#include "types/type.hpp"

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <string>
#include <vector>

namespace graft::host {

/// Runs the migration function of `type`, if it has one, on `target`. It sees `stored`, an object,
/// as the value of that `version`. Gives the names of the members that it asked for.
Result<std::vector<std::string>> runMigrationFunction(const Type& type, void* target,
                                                      const Value& stored, std::uint32_t version);

/// Runs the decoder of `type` on `target`. False if it has none, or has left the entry to the host.
Result<bool> runDecoder(const Type& type, void* target, const Value& entry,
                        const FindActor& findActor);

}  // namespace graft::host
