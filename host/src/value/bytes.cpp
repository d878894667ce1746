#include "value/bytes.hpp"

#include "value/document.hpp"

namespace graft::host {
namespace {

enum class Tag : std::uint8_t {
    null,
    no,
    yes,
    whole,
    /// The count that follows is the number's complement.
    negative,
    single,
    wide,
    text,
    handle,
    list,
    object
};

constexpr unsigned bitsPerDigit = 7;
constexpr std::uint8_t moreDigits = 0x80;

struct Packer {
    void operator()(std::monostate /*null*/) const { tag(Tag::null); }
    void operator()(bool truth) const { tag(truth ? Tag::yes : Tag::no); }
    void operator()(std::uint64_t number) const { putCount(tag(Tag::whole), number); }
    void operator()(std::int64_t number) const {
        const auto bits = static_cast<std::uint64_t>(number);
        putCount(tag(number < 0 ? Tag::negative : Tag::whole), number < 0 ? ~bits : bits);
    }
    void operator()(float number) const { put(tag(Tag::single), number); }
    void operator()(double number) const { put(tag(Tag::wide), number); }
    void operator()(const std::string& text) const { putText(tag(Tag::text), text); }
    void operator()(Value::Handle handle) const { put(tag(Tag::handle), handle.actor); }

    void operator()(const Value::List& elements) const {
        putCount(tag(Tag::list), elements.size());
        for (const Value& element : elements) {
            putValue(out, element);
        }
    }

    void operator()(const Value::Object& members) const {
        putCount(tag(Tag::object), members.size());
        for (const auto& [name, value] : members) {
            putText(out, name);
            putValue(out, value);
        }
    }

    std::string& tag(Tag kind) const { return out += static_cast<char>(kind); }

    std::string& out;
};

}  // namespace

void putCount(std::string& out, std::uint64_t count) {
    for (; count >= moreDigits; count >>= bitsPerDigit) {
        out += static_cast<char>(count | moreDigits);
    }
    out += static_cast<char>(count);
}

void putText(std::string& out, std::string_view text) {
    putCount(out, text.size());
    out += text;
}

void putValue(std::string& out, const Value& value) {
    std::visit(Packer{out}, value.data());
}

std::uint64_t ByteReader::longCount() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += bitsPerDigit) {
        const auto digit = take<std::uint8_t>();
        number |= std::uint64_t{digit & (moreDigits - 1U)} << shift;
        if (digit < moreDigits) {
            return valid_ ? number : 0;
        }
    }
    valid_ = false;
    return 0;
}

Value ByteReader::valueAt(unsigned depth) {
    valid_ = valid_ && depth <= Document::mostLevels;
    switch (const auto tag = static_cast<Tag>(take<std::uint8_t>())) {
        case Tag::null:
            return {};
        case Tag::no:
        case Tag::yes:
            return tag == Tag::yes;
        case Tag::whole:
            return count();
        case Tag::negative:
            return static_cast<std::int64_t>(~count());
        case Tag::single:
            return take<float>();
        case Tag::wide:
            return take<double>();
        case Tag::text:
            return std::string(text());
        case Tag::handle:
            return Value::Handle{take<GraftActor>()};
        case Tag::list: {
            Value::List elements;
            for (std::uint64_t left = count(); left > 0 && valid_; --left) {
                elements.push_back(valueAt(depth + 1));
            }
            return elements;
        }
        case Tag::object: {
            Value::Object members;
            for (std::uint64_t left = count(); left > 0 && valid_; --left) {
                members.push_back({std::string(text()), valueAt(depth + 1)});
            }
            return members;
        }
    }
    valid_ = false;
    return {};
}

}  // namespace graft::host
