#pragma once

#include "build/builder.hpp"
#include "game/log_buffer.hpp"
#include "profile/costs.hpp"

#include <graft/host/runtime.hpp>
#include <graft/host/survey.hpp>
#include <graft/tools/profilers.hpp>

#include <functional>

namespace graft::tools {

/// What the tools keep for a Runtime, whichever World they act on.
struct Services {
    /// Puts `costs` beside the engine's own profiler, or takes it away.
    void measure(Costs::Detail detail) {
        if (runtime->profiler() == &profilers) {
            (void)runtime->setProfiler(profilers.all.size() > 1 ? profilers.all.back() : nullptr);
        }
        costs.setDetail(detail);
        costs.take();
        if (detail != Costs::Detail::off) {
            profilers.all = {&costs};
            if (runtime->profiler() != nullptr) {
                profilers.all.push_back(runtime->profiler());
            }
            (void)runtime->setProfiler(&profilers);
        }
    }

    /// Keeps a changed library back while the plugins that link it may not have been rebuilt.
    void followBuilder() const {
        if (builder) {
            runtime->holdLibraries(!builder->isUpToDate());
        }
    }

    host::Report applyChanges() const {
        followBuilder();
        host::Report report = runtime->applyChanges();
        if (builder) {
            builder->follow(report);
        }
        return report;
    }

    /// Null once the Runtime has ended.
    host::Runtime* runtime = nullptr;
    LogBuffer log{};
    Costs costs{};
    Profilers profilers{};
    /// Null unless the game builds on save.
    std::unique_ptr<Builder> builder{};
    /// Memory that each `view` uses again.
    host::Survey::Samples samples{};
    /// Whether the running command is to end early.
    std::function<bool()> isInterrupted{};

    /// These count the reports, the Worlds that were chosen or opened, the commands that may
    /// have changed something, and the times that the game was told to hold.
    std::uint64_t reports = 0;
    std::uint64_t worlds = 0;
    std::uint64_t changes = 0;
    std::uint64_t holds = 0;
};

}  // namespace graft::tools
