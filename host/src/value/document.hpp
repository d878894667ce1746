#pragma once

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace graft::host {

/// A tree of values that knows where each came from. Moving it moves no value.
///
/// One long list may be packed, so that a large file never exists as Values all at once. That list
/// is empty in the tree, and `open` gives its elements one at a time.
class Document {
public:
    /// The most that a scene or a JSON save may have.
    static constexpr std::size_t mostBytes = std::size_t{1} << 30U;
    static constexpr std::size_t mostLevels = 512;

    /// Reads JSON as `parseJson` does. `source` names it in messages. A list under the top-level
    /// key `packedKey` is packed.
    static Result<Document> parse(std::string_view bytes, std::string source,
                                  std::string_view packedKey = {});

    /// For values that come from no text, so messages have no line numbers.
    Document(Value root, std::string source);
    Document(const Document&) = delete;
    Document(Document&& other) noexcept;
    Document& operator=(const Document&) = delete;
    Document& operator=(Document&& other) noexcept;
    ~Document();

    const Value& root() const;
    const std::string& source() const { return source_; }

    bool isPacked(const Value* list) const { return list == packedList_ && list != nullptr; }
    std::size_t packedSize() const;
    /// An element of the packed list. It and all its parts are good until another is opened.
    const Value& open(std::size_t index) const;
    /// Leaves the open element alone. `locate` does not find what this gives.
    void unpack(std::size_t index, Value& target) const;

    /// Puts the source, a line and a path before the error's message. They are those of the first
    /// of `places` that is in this document. It searches the whole tree, and the open element.
    Error locate(const Error& error, std::span<const Value* const> places) const;

private:
    struct Content;
    struct Search;

    std::unique_ptr<Content> content_;
    const Value* packedList_ = nullptr;
    std::string source_;
};

/// A scene's entry, as `awake` gets it. An entry of a packed list is opened only if it is read.
class EntryRef {
public:
    explicit EntryRef(const Value& value) : value_(&value) {}
    EntryRef(const Document& document, std::size_t index) : document_(&document), index_(index) {}

    const Value& read() const { return value_ != nullptr ? *value_ : document_->open(index_); }

private:
    const Value* value_ = nullptr;
    const Document* document_ = nullptr;
    std::size_t index_ = 0;
};

}  // namespace graft::host
