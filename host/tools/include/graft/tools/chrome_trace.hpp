#pragma once
#include <graft/hide_macros.h>

#include <graft/host/json.hpp>
#include <graft/host/profiler.hpp>
#include <graft/host/result.hpp>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace graft::tools {

/// Writes each zone to a file in Chrome's trace event format. The file of a killed process lacks
/// only its end, which the format allows.
class ChromeTrace final : public host::Profiler {
public:
    ChromeTrace();

    /// Zones that came earlier have waited in memory, and are written now.
    host::Status open(const std::filesystem::path& file);
    /// Returns the first failure to write. It does nothing unless the file is open.
    host::Status close();

    void begin(const host::Zone& zone) override;
    void end() override;

private:
    host::JsonWriter beginEvent(const char* phase);
    host::JsonWriter beginTimedEvent(const char* phase);
    /// Closes an event or the list of events, and hands the text to the stream.
    void finish(host::JsonWriter& writer);
    host::Status status();

    std::filesystem::path file_;
    std::stringbuf waiting_;
    std::filebuf written_;
    std::ostream stream_{&waiting_};
    std::string text_;
    host::JsonWriter events_{text_, host::JsonWriter::list, {.afterComma = "\n"}};
    int error_ = 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace graft::tools

#include <graft/restore_macros.h>
