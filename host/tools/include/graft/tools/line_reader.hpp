#pragma once
#include <graft/hide_macros.h>

#include <graft/tools/command.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

namespace graft::tools {

/// Cuts bytes into lines, however they arrive. Of a line that is too long, it keeps only enough to
/// show that.
class LineReader {
public:
    explicit LineReader(std::size_t longest = longestLine) : longest_(longest) {}

    /// Calls `take(std::string)` for each line that the bytes complete, without its end.
    template <class Take>
    void add(std::string_view bytes, Take take) {
        while (!bytes.empty()) {
            const std::size_t end = std::min(bytes.find('\n'), bytes.size());
            line_ += bytes.substr(0, std::min(end, longest_ + 1 - line_.size()));
            if (end == bytes.size()) {
                return;
            }
            bytes.remove_prefix(end + 1);
            take(std::exchange(line_, {}));
        }
    }

    /// What has come since the end of the last line.
    const std::string& rest() const { return line_; }

private:
    std::size_t longest_;
    std::string line_;
};

}  // namespace graft::tools

#include <graft/restore_macros.h>
