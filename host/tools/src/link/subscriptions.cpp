#include "link/subscriptions.hpp"

#include <algorithm>

namespace graft::tools {

host::Status Subscriptions::add(std::string_view topic, const LogBuffer& log) {
    constexpr std::size_t mostQueries = 256;
    constexpr std::size_t longestTopic = 4096;
    if (topic == "log") {
        nextLogEntry_ = nextLogEntry_.value_or(log.next());
    } else if (topic == "reports") {
        wantsReports_ = true;
    } else if (std::ranges::count(queries_, topic, &Query::line) == 0) {
        if (queries_.size() == mostQueries || topic.size() > longestTopic) {
            return host::Error{
                GRAFT_ERROR_OVER_LIMIT,
                "a client has at most 256 subscriptions to values, of 4096 bytes each"};
        }
        queries_.push_back({std::string(topic)});
    }
    return {};
}

host::Status Subscriptions::remove(std::string_view topic) {
    const bool all = topic.empty();
    bool had =
        std::erase_if(queries_, [&](const Query& each) { return all || each.line == topic; }) != 0;
    if (all || topic == "log") {
        had = std::exchange(nextLogEntry_, std::nullopt) || had;
    }
    if (all || topic == "reports") {
        had = std::exchange(wantsReports_, false) || had;
        reports_.clear();
    }
    return had || all ? host::Status()
                      : host::Error{GRAFT_ERROR_INVALID_ARGUMENT,
                                    "there is no subscription to `" + std::string(topic) + "`"};
}

void Subscriptions::noteReport(const host::Report& report) {
    constexpr std::size_t mostWaiting = 256;
    if (wantsReports_) {
        reports_.emplace_back(host::Value::Object{{"event", "report"}, {"value", toValue(report)}});
    }
    if (reports_.size() > mostWaiting) {
        reports_.pop_front();
    }
}

std::vector<host::Value> Subscriptions::takeEvents(const LogBuffer& log) {
    std::vector<host::Value> events;
    while (nextLogEntry_.value_or(log.next()) < log.next()) {
        const std::uint64_t number = std::max(*nextLogEntry_, log.oldest());
        host::Value::Object event = log.at(number);
        event.insert(event.begin(), {"event", "log"});
        if (number != *nextLogEntry_) {
            event.push_back({"missed", number - *nextLogEntry_});
        }
        events.emplace_back(std::move(event));
        nextLogEntry_ = number + 1;
    }
    std::ranges::move(reports_, std::back_inserter(events));
    reports_.clear();
    return events;
}

bool Subscriptions::compareNext(std::uint64_t turn, std::uint64_t frame,
                                const std::function<Reply(std::string_view)>& run,
                                std::vector<host::Value>& events) {
    const auto query = std::ranges::min_element(queries_, {}, &Query::comparedIn);
    if (query == queries_.end() || std::exchange(query->comparedIn, turn) == turn) {
        return false;
    }
    host::Value message = messageOf(run(query->line));
    if (query->told != message) {
        host::Value::Object event{{"event", "value"}, {"of", query->line}, {"frame", frame}};
        const host::Value::Object& members = *message.as<host::Value::Object>();
        event.insert(event.end(), members.begin() + 1, members.end());
        events.emplace_back(std::move(event));
        query->told = std::move(message);
    }
    return true;
}

}  // namespace graft::tools
