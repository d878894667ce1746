#pragma once

#include "reload/build_file.hpp"

#include <map>
#include <span>

namespace graft::host {

/// Has another process open the `others`, as this process has. The child then opens the plugin,
/// lets it describe itself, and destroys its statics. This fails with GRAFT_ERROR_FAULT if that
/// process crashes, exits, or takes more than `limit` seconds; the message is a predicate, to
/// follow the file's name. Other mistakes are left for the real load to name.
///
/// Gives why no such process could be started, or else an empty text. Any thread.
Result<std::string> probe(const BuildFile& plugin, std::span<const BuildFilePtr> others,
                          double limit, const std::atomic<bool>& cancelled);

/// What `probe` has given, by a text that stands for the content of the plugin and of the others.
using ProbeVerdicts = std::map<std::string, Result<std::string>>;

/// For a build whose static initialiser fails only because of an earlier build.
inline constexpr std::string_view overlapAdvice =
    "A library keeps what an earlier build's statics have registered in it. Register in onLoad and "
    "take it back in onUnload, or move those statics into a shared library of the project; or "
    "restart the game";

}  // namespace graft::host
