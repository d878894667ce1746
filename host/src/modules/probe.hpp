#pragma once

#include <graft/host/result.hpp>

#include <atomic>
#include <filesystem>

namespace graft::host {

/// Has another process open the library, let it describe itself, and close it again. It fails with
/// GRAFT_ERROR_FAULT if that process crashes, exits, or takes more than `limit` seconds; the
/// message is a predicate, to follow the file's name. Other mistakes are left for the real load to
/// name.
///
/// Gives false if no such process could be started. Any thread.
Result<bool> probe(const std::filesystem::path& library, double limit,
                   const std::atomic<bool>& cancelled);

}  // namespace graft::host
