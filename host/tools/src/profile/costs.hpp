#pragma once

#include <graft/host/profiler.hpp>

#include <chrono>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace graft::tools {

/// Adds up where the time of frames goes.
class Costs final : public host::Profiler {
public:
    enum class Detail { off, on, actors };

    struct Line {
        std::string name;
        /// In an average frame.
        double seconds = 0;
    };

    /// Each list has the most expensive first. A call's time excludes its nested calls. A phase's
    /// time includes everything in it.
    struct Summary {
        std::uint64_t frames = 0;
        double frameSeconds = 0;
        std::vector<Line> plugins;
        /// Systems too.
        std::vector<Line> components;
        std::vector<Line> phases;
        /// The 50 most expensive.
        std::vector<Line> actors;
    };

    Detail detail() const { return detail_; }
    void setDetail(Detail detail) { detail_ = detail; }

    /// The summary of the frames since the last call.
    Summary take();

    void begin(const host::Zone& zone) override;
    void end() override;
    bool perActor() const override { return detail_ == Detail::actors; }

private:
    using Clock = std::chrono::steady_clock;
    using Sums = std::map<std::string, double, std::less<>>;

    struct Open {
        /// Each may be null. `whole` includes the time of nested zones, and the others exclude it.
        double* whole = nullptr;
        double* plugin = nullptr;
        double* component = nullptr;
        double* actor = nullptr;
        double nested = 0;
        Clock::time_point start{};
    };

    Detail detail_ = Detail::off;
    std::vector<Open> open_;
    std::uint64_t frames_ = 0;
    double frameSeconds_ = 0;
    Sums plugins_;
    Sums components_;
    Sums phases_;
    std::unordered_map<GraftActor, Line> actors_;
};

}  // namespace graft::tools
