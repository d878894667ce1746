#pragma once

#include <graft/host/log.hpp>

#include <memory>
#include <string>
#include <string_view>

namespace spdlog {
class logger;
}

namespace graft::host {

/// A named source of log entries. It is registered nowhere, so Runtimes share nothing.
class Logger {
public:
    /// The host's own logger.
    explicit Logger(LogSink sink);

    /// A logger for a plugin, which writes to the same sink.
    Logger named(std::string name) const;

    void write(LogLevel level, std::string_view text) const;

private:
    explicit Logger(std::shared_ptr<spdlog::logger> logger);

    std::shared_ptr<spdlog::logger> logger_;
};

}  // namespace graft::host
