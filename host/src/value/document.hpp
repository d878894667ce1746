#pragma once

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// A tree of values that knows where each came from. Moving it moves no value.
class Document {
public:
    /// The most that a scene or a JSON save may have.
    static constexpr std::size_t mostBytes = std::size_t{1} << 30U;
    static constexpr std::size_t mostLevels = 128;

    /// Reads JSON as `parseJson` does. `source` names it in messages.
    static Result<Document> parse(std::string_view bytes, std::string source);

    /// For values that come from no text, so messages have no line numbers.
    Document(Value root, std::string source);

    const Value& root() const { return *root_; }
    const std::string& source() const { return source_; }

    /// Puts the source, a line and a path before the error's message. They are those of the first
    /// of `places` that is in this document. It searches the whole tree.
    Error locate(const Error& error, std::span<const Value* const> places) const;

private:
    std::unique_ptr<const Value> root_;
    std::string source_;
    /// The line of each value, in the order in which the values begin.
    std::vector<std::uint32_t> lines_;
};

}  // namespace graft::host
