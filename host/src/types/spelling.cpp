#include "types/spelling.hpp"

#include "base/unicode.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace graft::host {
namespace {

constexpr std::string_view nanPrefix = "NaN(";

std::optional<std::uint64_t> parseHex(std::string_view text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, 16);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                    : std::nullopt;
}

template <class Real, class Bits>
void spellNaN(Value& value) {
    const Real* real = value.as<Real>();
    if (real != nullptr && std::isnan(*real) &&
        std::bit_cast<Bits>(*real) != std::bit_cast<Bits>(std::numeric_limits<Real>::quiet_NaN())) {
        value = concat(nanPrefix, hexadecimal(std::bit_cast<Bits>(*real)).substr(2), ")");
    }
}

void spell(Value& value) {
    if (auto* members = value.as<Value::Object>()) {
        if (std::ranges::all_of(*members, isUtf8, &Value::Member::name)) {
            std::ranges::for_each(*members, spell, &Value::Member::value);
            return;
        }
        Value::List pairs;
        for (Value::Member& member : *members) {
            pairs.emplace_back(Value::List{member.name, std::move(member.value)});
        }
        value = std::move(pairs);
    }
    if (auto* elements = value.as<Value::List>()) {
        std::ranges::for_each(*elements, spell);
    } else if (const auto* text = value.as<std::string>(); text != nullptr && !isUtf8(*text)) {
        std::string digits;
        for (const char letter : *text) {
            // Drops "0x1", which has kept a leading zero.
            digits += hexadecimal(0x100U + static_cast<unsigned char>(letter)).substr(3);
        }
        value = Value::Object{{"bytes", digits}};
    }
    if (value == Value::Handle()) {
        value = formatHandle(0);
    }
    spellNaN<float, std::uint32_t>(value);
    spellNaN<double, std::uint64_t>(value);
}

}  // namespace

std::string toExactJson(Value value) {
    spell(value);
    return toJson(value);
}

std::optional<std::string> spelledText(const Value& value) {
    if (const auto* plain = value.as<std::string>()) {
        return *plain;
    }
    const Value* bytes = value.find("bytes");
    const std::string* digits = bytes != nullptr ? bytes->as<std::string>() : nullptr;
    if (digits == nullptr || digits->size() % 2 != 0) {
        return std::nullopt;
    }
    std::string text;
    for (std::size_t at = 0; at < digits->size(); at += 2) {
        const std::optional<std::uint64_t> byte = parseHex(std::string_view(*digits).substr(at, 2));
        if (!byte) {
            return std::nullopt;
        }
        text += static_cast<char>(*byte);
    }
    return text;
}

std::optional<std::uint64_t> spelledNaN(const Value& value) {
    const auto* text = value.as<std::string>();
    return text != nullptr && text->starts_with(nanPrefix) && text->ends_with(')')
               ? parseHex(std::string_view(*text).substr(nanPrefix.size(),
                                                         text->size() - nanPrefix.size() - 1))
               : std::nullopt;
}

std::string readText(Node node) {
    std::optional<std::string> text = node ? spelledText(*node.value()) : "";
    if (!text) {
        node.expected("a string");
    }
    return std::move(text).value_or("");
}

GraftActor readHandle(Node node) {
    if (const auto* handle = node ? node.value()->as<Value::Handle>() : nullptr) {
        return handle->actor;
    }
    const std::optional<GraftActor> actor = node ? parseHandle(node.text()) : 0;
    if (!actor) {
        node.expected("a handle such as \"#3:1\"");
    }
    return actor.value_or(0);
}

float readFloat(Node node) {
    static const TypePtr single = builtinType(GRAFT_TYPE_FLOAT);
    const Value real = node ? readSavedValue(node, *single) : Value();
    return real.isNull() ? 0 : *real.as<float>();
}

Value readSavedValue(Node node, const Type& type, const Value* defaults) {
    if (node.value() == nullptr || !node.reading().status()) {
        node.expected("a value");
        return {};
    }
    Decoder decoder;
    Result<Value> value =
        decoder.decodeSaved(type, *node.value(), defaults, node.reading().spareValues());
    if (!value) {
        node.reading().fail(value.error(), decoder.failedAt());
    }
    return value ? std::move(*value) : Value();
}

}  // namespace graft::host
