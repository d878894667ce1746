#pragma once

#include <graft/host/log.hpp>
#include <graft/host/paths.hpp>
#include <graft/panels/ui_context.hpp>

namespace graft::sandbox {

/// Where the window's images and sounds are, and where their problems are told.
class AssetFiles {
public:
    AssetFiles(panels::UiContext& ui, host::LogSink log) : ui_(&ui), log_(std::move(log)) {}

    /// Nothing until the game has answered, so ask again in the next turn.
    std::optional<host::Result<std::filesystem::path>> find(const std::string& name) const {
        const std::string line = tools::commandLine({"asset", name});
        const panels::UiContext::Answer* answer = ui_->ask(line, line);
        if (answer == nullptr) {
            return std::nullopt;
        }
        if (!answer->reply) {
            return answer->reply.error();
        }
        return host::pathFromUtf8(tools::textOf(*answer->reply));
    }

    void log(const std::string& text, LogLevel level = LogLevel::info) const {
        log_({level, "graft", text});
    }

private:
    panels::UiContext* ui_;
    host::LogSink log_;
};

}  // namespace graft::sandbox
