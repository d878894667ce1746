#pragma once

#include "value/packed_list.hpp"

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

namespace graft::host {

/// The lines of a text's values. A value's ordinal is the number of values that begin before it.
class ValueLines {
public:
    std::uint32_t size() const { return size_; }

    void add(std::uint32_t line) {
        if (runs_.empty() || runs_.back().line != line) {
            runs_.push_back({size_, line});
        }
        ++size_;
    }

    std::uint32_t operator[](std::uint32_t ordinal) const {
        return std::prev(std::ranges::upper_bound(runs_, ordinal, {}, &Run::first))->line;
    }

private:
    struct Run {
        std::uint32_t first;
        std::uint32_t line;
    };

    std::vector<Run> runs_;
    std::uint32_t size_ = 0;
};

struct ParsedJson {
    Status status;
    /// Zero if the failure has no line.
    std::uint32_t failedLine = 0;
    Value root{};
    ValueLines lines{};
    /// The elements of the list that was packed, which is empty in `root`.
    PackedList packed{};
    /// The ordinal of each of them, and then the ordinal that follows the last.
    std::vector<std::uint32_t> packedOrdinals{};
};

/// The parser behind `parseJson` and `Document::parse`. If the text is an object that has a list
/// under `packedKey`, that list is packed.
ParsedJson parseWithLines(std::string_view bytes, std::string_view packedKey = {});

/// For two texts that parse: whether a comment of the first is not in the second.
bool losesComments(std::string_view before, std::string_view after);

}  // namespace graft::host
