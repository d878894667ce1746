#pragma once

#include <graft/host/log.hpp>

#include <deque>
#include <string>

namespace graft::sandbox {

/// The latest lines of the log, for the window.
class LogBuffer {
public:
    struct Entry {
        host::LogLevel level;
        std::string source;
        std::string text;
    };

    void add(const host::LogEntry& entry) {
        constexpr std::size_t mostEntries = 5000;
        constexpr std::size_t longest = 2000;
        if (isClosed_) {
            return;
        }
        entries_.push_back(
            {entry.level, std::string(entry.source), std::string(entry.text.substr(0, longest))});
        if (entries_.size() > mostEntries) {
            entries_.pop_front();
        }
        ++total_;
    }

    void clear() { entries_.clear(); }
    /// Keeps no more lines, for a run that has no window.
    void close() { isClosed_ = true; }
    const std::deque<Entry>& entries() const { return entries_; }
    /// The number of entries ever added.
    std::size_t total() const { return total_; }

private:
    std::deque<Entry> entries_;
    std::size_t total_ = 0;
    bool isClosed_ = false;
};

}  // namespace graft::sandbox
