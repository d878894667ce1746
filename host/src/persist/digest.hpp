#pragma once

#include <graft/host/value.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>

namespace graft::host {

/// FNV-1a over an encoding in which no two sequences of inputs run together.
class Digest {
public:
    std::uint64_t result() const { return state_; }

    void number(std::uint64_t value) {
        for (unsigned shift = 0; shift < 64; shift += 8) {
            byte(static_cast<std::uint8_t>(value >> shift));
        }
    }

    void numbers(std::initializer_list<std::uint64_t> values) {
        for (const std::uint64_t value : values) {
            number(value);
        }
    }

    void flags(std::initializer_list<bool> values) {
        for (const bool value : values) {
            byte(value ? 1 : 0);
        }
    }

    void text(std::string_view value) {
        number(value.size());
        for (const char letter : value) {
            byte(static_cast<std::uint8_t>(letter));
        }
    }

    void value(const Value& value) {
        byte(static_cast<std::uint8_t>(value.data().index()));
        std::visit([this](const auto& part) { this->content(part); }, value.data());
    }

private:
    void byte(std::uint8_t value) { state_ = (state_ ^ value) * GRAFT_ID_PRIME; }

    void content(std::monostate /*null*/) {}
    void content(bool value) { flags({value}); }
    void content(std::int64_t value) { number(static_cast<std::uint64_t>(value)); }
    void content(std::uint64_t value) { number(value); }
    void content(float value) { number(std::bit_cast<std::uint32_t>(value)); }
    void content(double value) { number(std::bit_cast<std::uint64_t>(value)); }
    void content(const std::string& value) { text(value); }
    void content(Value::Handle value) { number(value.actor); }

    void content(const Value::List& elements) {
        number(elements.size());
        for (const Value& element : elements) {
            value(element);
        }
    }

    void content(const Value::Object& members) {
        std::vector<const Value::Member*> sorted;
        sorted.reserve(members.size());
        for (const Value::Member& member : members) {
            sorted.push_back(&member);
        }
        std::sort(sorted.begin(), sorted.end(),
                  [](const auto* left, const auto* right) { return left->name < right->name; });
        number(sorted.size());
        for (const Value::Member* member : sorted) {
            text(member->name);
            value(member->value);
        }
    }

    std::uint64_t state_ = GRAFT_ID_BASIS;
};

}  // namespace graft::host
