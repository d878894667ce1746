// The numbers, texts and Values of the binary formats. See docs/save-formats.md.
#pragma once

#include <graft/host/value.hpp>

#include <bit>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace graft::host {

static_assert(std::endian::native == std::endian::little, "the formats are little-endian");

inline void putBytes(std::string& out, const void* bytes, std::size_t size) {
    out.append(static_cast<const char*>(bytes), size);
}

template <class Number>
requires std::is_arithmetic_v<Number>
void put(std::string& out, Number number) {
    putBytes(out, &number, sizeof(number));
}

/// Seven bits a byte, the lowest first.
void putCount(std::string& out, std::uint64_t count);
void putText(std::string& out, std::string_view text);
void putValue(std::string& out, const Value& value);

/// After it runs out of bytes or meets a malformed value, it tests false and gives only zeros.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    explicit operator bool() const { return valid_; }
    bool isDone() const { return valid_ && rest_.empty(); }

    std::string_view bytes(std::uint64_t size) {
        valid_ = valid_ && size <= rest_.size();
        const std::string_view taken = rest_.substr(0, valid_ ? size : 0);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    template <class Number>
    Number take() {
        Number number{};
        if (const std::string_view taken = bytes(sizeof(number)); valid_) {
            std::memcpy(&number, taken.data(), sizeof(number));
        }
        return number;
    }

    std::uint64_t count() {
        // Most counts are one byte, which then is not negative.
        if (valid_ && !rest_.empty() && static_cast<std::int8_t>(rest_.front()) >= 0) [[likely]] {
            const auto number = static_cast<std::uint8_t>(rest_.front());
            rest_.remove_prefix(1);
            return number;
        }
        return longCount();
    }
    std::string_view text() { return bytes(count()); }
    Value value() { return valueAt(0); }

private:
    std::uint64_t longCount();
    Value valueAt(unsigned depth);

    std::string_view rest_;
    bool valid_ = true;
};

}  // namespace graft::host
