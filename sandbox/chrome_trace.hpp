#pragma once

#include <graft/host/profiler.hpp>
#include <graft/host/result.hpp>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace graft::sandbox {

/// Writes each zone to a file in Chrome's trace event format. That of a killed process lacks only
/// its end, which the format allows.
class ChromeTrace final : public host::Profiler {
public:
    ChromeTrace();

    /// Zones that came earlier have waited in memory, and are written now.
    host::Status open(const std::filesystem::path& file);
    /// Gives the first failure to write. It does nothing unless the file is open.
    host::Status close();

    void begin(const host::Zone& zone) override;
    void end() override;

private:
    void beginEvent(char phase);
    host::Status status();

    std::filesystem::path file_;
    std::stringbuf waiting_;
    std::filebuf written_;
    std::ostream stream_{&waiting_};
    int error_ = 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace graft::sandbox
