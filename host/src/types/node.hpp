// Reads a Document part by part, and reports each mistake with its line and path.
#pragma once

#include "base/text.hpp"
#include "types/decoder.hpp"
#include "value/document.hpp"

#include <functional>
#include <initializer_list>
#include <limits>
#include <set>
#include <string_view>
#include <utility>

namespace graft::host {

class Node;

/// One pass over a document. It keeps the first failure, after which every part reads as absent. So
/// a reader takes all that it wants, and checks once.
class Reading {
public:
    using Warn = std::function<void(std::string_view)>;

    /// An unknown key is a warning if there is a `warn`, and otherwise a failure.
    explicit Reading(const Document& document, Warn warn = {})
        : document_(&document), warn_(std::move(warn)) {}

    /// Such as "game.Health.mana": the fields that the document gives and no type has.
    using Unknown = std::set<std::string>;

    /// For a document that was accepted before. It ignores all mistakes, and the `unknown` fields.
    static Reading lenient(const Document& document, Unknown unknown);

    const Document& document() const { return *document_; }
    Node root();
    const Status& status() const { return status_; }
    const Unknown& unknown() const { return unknown_; }

    /// `places` are the value at fault and those around it, the innermost first.
    void fail(const Error& error, std::span<const Value* const> places);
    /// Warns or fails. Returns whether to go on reading.
    bool reportUnknownKey(const Error& error, const Value& content);

    /// How many more values the document may stand for by leaving fields out. Defaults hold
    /// defaults, so a few lines could otherwise ask for any number.
    std::size_t& spareValues() { return spareValues_; }
    static constexpr std::size_t mostImplied = std::size_t{1} << 22U;

private:
    friend class Node;

    const Document* document_;
    Unknown unknown_;
    Warn warn_;
    bool isLenient_ = false;
    unsigned warnings_ = 0;
    std::size_t spareValues_ = mostImplied;
    Status status_;
};

/// A part of a document. An absent or null part reads as the default. Reading a part as the wrong
/// kind of value fails the Reading.
class Node {
public:
    /// `owner` is the nearest part around it that is there.
    Node(Reading& reading, const Value* value, const Value* owner)
        : reading_(&reading), value_(value), owner_(owner) {}

    explicit operator bool() const {
        return value_ != nullptr && !value_->isNull() && reading_->status();
    }
    Reading& reading() const { return *reading_; }
    /// Null if the part is absent. A JSON null does not count as absent here.
    const Value* value() const { return value_; }
    Node at(const Value& part) const { return {*reading_, &part, value_}; }

    Node operator[](std::string_view key) const;
    /// Like `operator[]`, but an absent member fails the Reading.
    Node need(std::string_view key) const;
    /// Reports each key that is not in `keys` as unknown.
    void allow(std::initializer_list<std::string_view> keys) const;

    /// A packed list has none here. `forEach` opens each of its elements in turn.
    std::span<const Value> elements() const;
    std::span<const Value::Member> members() const;
    template <class Visitor>
    void forEach(Visitor visit) const {
        for (std::size_t index = 0, end = *this ? size() : 0; index < end && *this; ++index) {
            visit(element(index));
        }
    }
    /// Both also work for a packed list. Its element is good until another is opened.
    std::size_t size() const {
        return isPacked() ? reading_->document().packedSize() : elements().size();
    }
    Node element(std::size_t index) const {
        return at(isPacked() ? reading_->document().open(index)
                             : (*value_->as<Value::List>())[index]);
    }
    bool isPacked() const { return reading_->document().isPacked(value_); }

    std::string_view text() const;
    bool flag(bool otherwise = false) const;
    double real(double otherwise = 0) const;
    std::uint64_t count(std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;
    std::uint32_t count32() const {
        return static_cast<std::uint32_t>(count(std::numeric_limits<std::uint32_t>::max()));
    }

    /// Each fails the Reading here.
    template <class... Parts>
    void fail(GraftStatus code, const Parts&... parts) const {
        reading_->fail(failure(code, parts...), std::array{value_, owner_});
    }
    void expected(std::string_view what) const;
    /// Returns whether the result or status was a success.
    template <class Outcome>
    bool check(const Outcome& outcome) const {
        if (!outcome) {
            fail(outcome.error().code, outcome.error().message);
        }
        return static_cast<bool>(outcome);
    }

    /// Overwrites `target` as a Decoder does. Returns whether all of it fitted.
    bool decode(const Type& type, void* target, const FindActor& findActor,
                std::span<const Value* const> movedAway = {}) const;

private:
    Reading* reading_;
    const Value* value_;
    const Value* owner_;
};

}  // namespace graft::host
