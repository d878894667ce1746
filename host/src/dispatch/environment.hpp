#pragma once

#include "dispatch/faults.hpp"
#include "platform/assets.hpp"
#include "platform/logger.hpp"
#include "platform/thread_gate.hpp"
#include "schema/instance.hpp"

#include <graft/host/executor.hpp>
#include <graft/host/profiler.hpp>

namespace graft::host {

/// What the engine supplies, and all Worlds of a Runtime share.
struct Environment {
    Logger logger;
    Memory* memory;
    Executor* executor;
    /// Null if there is none.
    Profiler* profiler;
    Faults faults;
    ThreadGate gate{};
    Assets assets{};
};

}  // namespace graft::host
