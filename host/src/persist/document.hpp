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

    /// One that has no text, and so no lines.
    Document(Value root, std::string source);

    const Value& root() const { return *root_; }
    const std::string& source() const { return source_; }

    /// The error, after the source, the line and the path of the first of `places` that is a part
    /// of this document. It searches the whole tree.
    Error locate(const Error& error, std::span<const Value* const> places) const;

private:
    std::unique_ptr<const Value> root_;
    std::string source_;
    /// For each value, in the order in which they begin.
    std::vector<std::uint32_t> lines_;
};

}  // namespace graft::host
