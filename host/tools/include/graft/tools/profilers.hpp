#pragma once
#include <graft/hide_macros.h>

#include <graft/host/profiler.hpp>

#include <algorithm>
#include <vector>

namespace graft::tools {

/// Forwards a Runtime's zones to several profilers.
class Profilers final : public host::Profiler {
public:
    /// Change it only between frames.
    std::vector<host::Profiler*> all;

    void begin(const host::Zone& zone) override {
        for (host::Profiler* profiler : all) {
            profiler->begin(zone);
        }
    }
    void end() override {
        for (host::Profiler* profiler : all) {
            profiler->end();
        }
    }
    bool perActor() const override { return std::ranges::any_of(all, &host::Profiler::perActor); }
};

}  // namespace graft::tools

#include <graft/restore_macros.h>
