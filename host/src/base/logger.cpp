#include "base/logger.hpp"

#include <spdlog/details/null_mutex.h>
#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <utility>

namespace graft::host {
namespace {

spdlog::level::level_enum toSpdlog(LogLevel level) {
    if (level == LogLevel::info) {
        return spdlog::level::info;
    }
    return level == LogLevel::warning ? spdlog::level::warn : spdlog::level::err;
}

LogLevel fromSpdlog(spdlog::level::level_enum level) {
    if (level == spdlog::level::info) {
        return LogLevel::info;
    }
    return level == spdlog::level::warn ? LogLevel::warning : LogLevel::error;
}

/// It takes no lock: entries come from the game thread, and a sink may call back into a World.
class ForwardingSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
public:
    explicit ForwardingSink(LogSink target) : sink_(std::move(target)) {}

private:
    void sink_it_(const spdlog::details::log_msg& message) override {
        sink_({fromSpdlog(message.level),
               {message.logger_name.data(), message.logger_name.size()},
               {message.payload.data(), message.payload.size()}});
    }
    void flush_() override {}

    LogSink sink_;
};

/// Keeps a name or a message from forging a log line or steering the terminal.
std::string escapeControls(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (letter == '\n') {
            escaped += "\\n";
        } else if (byte < 0x20 || byte == 0x7f) {
            escaped += fmt::format("\\x{:02x}", byte);
        } else {
            escaped += letter;
        }
    }
    return escaped;
}

}  // namespace

LogSink standardErrorSink() {
    auto terminal = std::make_shared<spdlog::sinks::stderr_color_sink_mt>();
    terminal->set_formatter(std::make_unique<spdlog::pattern_formatter>(
        "%T.%e %^%-7l%$ [%n] %v", spdlog::pattern_time_type::local, "\n"));
    return [terminal](const LogEntry& entry) {
        const std::string text = escapeControls(entry.text);
        terminal->log(spdlog::details::log_msg(entry.source, toSpdlog(entry.level), text));
    };
}

Logger::Logger(LogSink sink)
    : logger_(std::make_shared<spdlog::logger>(
          "graft", std::make_shared<ForwardingSink>(std::move(sink)))) {}

Logger::Logger(std::shared_ptr<spdlog::logger> logger) : logger_(std::move(logger)) {}

Logger Logger::named(std::string name) const {
    return Logger(logger_->clone(std::move(name)));
}

void Logger::write(LogLevel level, std::string_view text) const {
    logger_->log(toSpdlog(level), spdlog::string_view_t(text.data(), text.size()));
}

}  // namespace graft::host
