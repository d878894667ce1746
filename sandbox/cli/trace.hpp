#pragma once

#include "cli/status_line.hpp"

#include <graft/host/profiler.hpp>

#include <iosfwd>
#include <vector>

namespace graft::sandbox {

/// Prints a line for each call into a plugin: `trace 12 #3:1 "hero" game.Health onEnable`. A nested
/// call is indented.
class Trace final : public host::Profiler {
public:
    Trace(std::ostream& output, StatusLine& status) : output_(&output), status_(&status) {}

    void begin(const host::Zone& zone) override;
    void end() override;
    bool perActor() const override { return true; }

private:
    std::ostream* output_;
    StatusLine* status_;
    /// For each open zone, the number of open calls, including its own.
    std::vector<std::size_t> depths_{0};
};

}  // namespace graft::sandbox
