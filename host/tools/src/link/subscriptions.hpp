#pragma once

#include "game/log_buffer.hpp"

#include <graft/host/report.hpp>
#include <graft/tools/command.hpp>

#include <deque>
#include <optional>

namespace graft::tools {

/// What one client wants to be told of, and what it is yet to be told.
class Subscriptions {
public:
    /// A topic is "log", "reports", or the line of a query.
    host::Status add(std::string_view topic, const LogBuffer& log);
    /// An empty topic stands for all.
    host::Status remove(std::string_view topic);

    void noteReport(const host::Report& report);

    /// The events for new entries of the log, and for reports.
    std::vector<host::Value> takeEvents(const LogBuffer& log);

    /// Runs the query that has waited longest, and adds an event if its reply has changed. False if
    /// all have run in this turn.
    bool compareNext(std::uint64_t turn, std::uint64_t frame,
                     const std::function<Reply(std::string_view)>& run,
                     std::vector<host::Value>& events);

private:
    struct Query {
        std::string line;
        /// The message that was last sent.
        std::optional<host::Value> told{};
        std::uint64_t comparedIn = 0;
    };

    /// The number of the entry that comes next, if it wants the log.
    std::optional<std::uint64_t> nextLogEntry_;
    bool wantsReports_ = false;
    std::deque<host::Value> reports_;
    std::vector<Query> queries_;
};

}  // namespace graft::tools
