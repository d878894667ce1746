#pragma once

#include "base/logger.hpp"
#include "guard/thread_gate.hpp"
#include "invoke/assets.hpp"
#include "invoke/faults.hpp"
#include "invoke/memory_reserve.hpp"
#include "types/instance.hpp"

#include <graft/host/executor.hpp>
#include <graft/host/profiler.hpp>
#include <graft/host/report.hpp>
#include <graft/host/script_limits.hpp>

#include <functional>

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
    ScriptLimits scriptLimits{};
    MemoryReserve reserve{};
    /// How many eras of write versions its Worlds have begun.
    std::uint64_t eras = 0;
    /// How often the catalog has been replaced, and what is called just before that.
    std::uint64_t links = 0;
    std::function<void()> beforeLink{};
    /// Gets each report that applied or refused anything.
    std::function<void(const Report&)> onReport{};
};

}  // namespace graft::host
