#pragma once

#include <graft/host/runtime.hpp>

#include <algorithm>
#include <vector>

namespace graft::sandbox {

/// Forwards one Runtime's zones to several profilers. With none, the Runtime has no profiler.
class Profilers final : public host::Profiler {
public:
    /// Between frames.
    void set(host::Runtime& runtime, host::Profiler& profiler, bool listens) {
        std::erase(all_, &profiler);
        if (listens) {
            all_.push_back(&profiler);
        }
        (void)runtime.setProfiler(all_.empty() ? nullptr : this);
    }

    void begin(const host::Zone& zone) override {
        for (host::Profiler* profiler : all_) {
            profiler->begin(zone);
        }
    }

    void end() override {
        for (host::Profiler* profiler : all_) {
            profiler->end();
        }
    }

    bool perActor() const override { return std::ranges::any_of(all_, &host::Profiler::perActor); }

private:
    std::vector<host::Profiler*> all_;
};

}  // namespace graft::sandbox
