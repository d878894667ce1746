#include "types/node.hpp"

#include "types/numbers.hpp"
#include "value/mention.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// Null if the node is absent. If it is no `T`, this also fails the Reading.
template <class T>
inline const T* nodeAs(const Node& node, std::string_view what) {
    const T* content = node ? node.value()->as<T>() : nullptr;
    if (node && content == nullptr) {
        node.expected(what);
    }
    return content;
}

/// Keys of one length seldom begin alike, which spares most calls of `memcmp`.
bool isSameKey(std::string_view one, std::string_view other) {
    return one.size() == other.size() && (one.empty() || (one[0] == other[0] && one == other));
}

}  // namespace

Reading Reading::lenient(const Document& document, Unknown unknown) {
    Reading reading(document);
    reading.isLenient_ = true;
    reading.unknown_ = std::move(unknown);
    return reading;
}

Node Reading::root() {
    return {*this, &document_->root(), &document_->root()};
}

void Reading::fail(const Error& error, std::span<const Value* const> places) {
    if (status_ && !isLenient_) {
        status_ = document_->locate(error, places);
    }
}

bool Reading::reportUnknownKey(const Error& error, const Value& content) {
    // Finding a line takes a search, and nobody reads a thousand warnings.
    constexpr unsigned mostWarnings = 20;
    if (!warn_) {
        fail(error, std::array{&content});
    } else if (status_ && ++warnings_ <= mostWarnings) {
        warn_(document_->locate(error, std::array{&content}).message);
    } else if (warnings_ == mostWarnings + 1) {
        warn_(concat(document_->source(), ": there are more unknown keys"));
    }
    return static_cast<bool>(status_);
}

[[gnu::flatten]] Node Node::operator[](std::string_view key) const {
    for (const Value::Member& member : members()) {
        if (isSameKey(member.name, key)) {
            return {*reading_, &member.value, value_};
        }
    }
    return {*reading_, nullptr, value_ != nullptr ? value_ : owner_};
}

Node Node::need(std::string_view key) const {
    const Node member = (*this)[key];
    if (!member) {
        fail(GRAFT_ERROR_BAD_VALUE, "\"", key, "\" is missing");
    }
    return member;
}

void Node::allow(std::initializer_list<std::string_view> keys) const {
    for (const auto& [key, content] : members()) {
        const auto isIt = [&given = key](std::string_view each) { return isSameKey(each, given); };
        if (std::ranges::none_of(keys, isIt)) {
            const std::vector<std::string> known(keys.begin(), keys.end());
            reading_->reportUnknownKey(
                failure(GRAFT_ERROR_UNKNOWN_FIELD, "there is no such key", suggestion(key, known)),
                content);
        }
    }
}

std::span<const Value> Node::elements() const {
    const auto* found = nodeAs<Value::List>(*this, "a list");
    return found != nullptr ? *found : std::span<const Value>();
}

std::span<const Value::Member> Node::members() const {
    const auto* found = nodeAs<Value::Object>(*this, "an object");
    return found != nullptr ? *found : std::span<const Value::Member>();
}

std::string_view Node::text() const {
    const auto* found = nodeAs<std::string>(*this, "a string");
    return found != nullptr ? *found : std::string_view();
}

bool Node::flag(bool otherwise) const {
    const auto* found = nodeAs<bool>(*this, "true or false");
    return found != nullptr ? *found : otherwise;
}

double Node::real(double otherwise) const {
    static const TypePtr wide = builtinType(GRAFT_TYPE_DOUBLE);
    if (*this && !storeReal(*wide, &otherwise, *value_, false)) {
        expected("a number");
    }
    return otherwise;
}

std::uint64_t Node::count(std::uint64_t most) const {
    static const TypePtr wide = builtinType(GRAFT_TYPE_UINT64);
    const std::optional<std::uint64_t> found = *this ? toBits(*wide, *value_) : 0;
    if (!found || *found > most) {
        expected(concat("a whole number from 0 to ", most));
        return 0;
    }
    return *found;
}

[[gnu::noinline]] void Node::expected(std::string_view what) const {
    fail(GRAFT_ERROR_BAD_VALUE, "expected ", what, ", found ",
         value_ != nullptr ? mention(*value_) : "nothing");
}

bool Node::decode(const Type& type, void* target, const FindActor& findActor,
                  std::span<const Value* const> movedAway) const {
    DecodeRules rules{.findActor = findActor, .movedAway = movedAway, .namesPath = false};
    rules.onUnknownKey = [&](const Error& error, const Type& owner, std::string_view key,
                             const Value& content) {
        reading_->unknown_.insert(concat(owner.name, ".", key));
        return reading_->reportUnknownKey(error, content) ? Status() : error;
    };
    if (reading_->isLenient_) {
        rules.ignores = [&](const Type& owner, std::string_view key) {
            return reading_->unknown_.contains(concat(owner.name, ".", key));
        };
    }
    Decoder decoder(std::move(rules));
    const Status status = decoder.decode(type, target, *value_, {});
    if (!status) {
        reading_->fail(status.error(), decoder.failedAt());
    }
    return static_cast<bool>(status);
}

}  // namespace graft::host
