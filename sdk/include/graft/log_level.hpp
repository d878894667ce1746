#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/world.h>

namespace graft {

/// How much a line of the log matters.
enum class LogLevel : GraftLogLevel {
    info = GRAFT_LOG_INFO,
    warning = GRAFT_LOG_WARNING,
    error = GRAFT_LOG_ERROR
};

}  // namespace graft

#include <graft/restore_macros.h>
