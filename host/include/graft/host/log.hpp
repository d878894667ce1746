#pragma once
#include <graft/hide_macros.h>

#include <graft/log_level.hpp>

#include <functional>
#include <string_view>

namespace graft::host {

using graft::LogLevel;

struct LogEntry {
    LogLevel level = LogLevel::info;
    /// The plugin that speaks, or "graft" for the host.
    std::string_view source;
    /// Exactly as it was logged, so it may hold any bytes.
    std::string_view text;
};

/// Receives each entry on the game thread. The entry's texts last for the call.
using LogSink = std::function<void(const LogEntry&)>;

/// The default sink: one line for each entry on standard error, with control characters escaped.
LogSink standardErrorSink();

}  // namespace graft::host

#include <graft/restore_macros.h>
