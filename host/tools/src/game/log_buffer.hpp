#pragma once

#include <graft/host/log.hpp>
#include <graft/host/value.hpp>

#include <array>
#include <deque>
#include <string>

namespace graft::tools {

/// The latest entries of the log. They are numbered from zero.
class LogBuffer {
public:
    void add(const host::LogEntry& entry) {
        constexpr std::size_t mostEntries = 5000;
        constexpr std::size_t longest = 2000;
        entries_.push_back(
            {entry.level, std::string(entry.source), std::string(entry.text.substr(0, longest))});
        if (entries_.size() > mostEntries) {
            entries_.pop_front();
        }
        ++next_;
    }

    /// The number of the oldest entry that is kept, and that of the entry to come.
    std::uint64_t oldest() const { return next_ - entries_.size(); }
    std::uint64_t next() const { return next_; }

    host::Value::Object at(std::uint64_t number) const {
        constexpr std::array levels{"info", "warning", "error"};
        const Entry& entry = entries_.at(number - oldest());
        return {{"level", levels.at(static_cast<std::size_t>(entry.level))},
                {"source", entry.source},
                {"text", entry.text}};
    }

private:
    struct Entry {
        host::LogLevel level;
        std::string source;
        std::string text;
    };

    std::deque<Entry> entries_;
    std::uint64_t next_ = 0;
};

}  // namespace graft::tools
