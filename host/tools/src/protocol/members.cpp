#include <graft/tools/members.hpp>

#include <limits>

namespace graft::tools {

const host::Value& memberOrNull(const host::Value& object, std::string_view name) {
    static const host::Value null;
    const host::Value* member = object.find(name);
    return member != nullptr ? *member : null;
}

std::string textOf(const host::Value& value) {
    if (const auto* handle = value.as<host::Value::Handle>()) {
        return handle->actor != 0 ? host::formatHandle(handle->actor) : "";
    }
    return value.as<std::string>() != nullptr ? *value.as<std::string>() : "";
}

std::string textOf(const host::Value& object, std::string_view name) {
    return textOf(memberOrNull(object, name));
}

std::optional<double> asNumber(const host::Value& value) {
    return std::visit(
        []<class Held>(const Held& held) -> std::optional<double> {
            using Limits = std::numeric_limits<double>;
            if constexpr (std::is_same_v<Held, std::string>) {
                if (held == "Infinity" || held == "-Infinity") {
                    return held == "Infinity" ? Limits::infinity() : -Limits::infinity();
                }
                return held == "NaN" ? std::optional(Limits::quiet_NaN()) : std::nullopt;
            } else if constexpr (std::is_arithmetic_v<Held> && !std::is_same_v<Held, bool>) {
                return static_cast<double>(held);
            } else {
                return std::nullopt;
            }
        },
        value.data());
}

double numberOf(const host::Value& object, std::string_view name) {
    return asNumber(memberOrNull(object, name)).value_or(0);
}

std::uint64_t countOf(const host::Value& value) {
    if (const auto* large = value.as<std::uint64_t>()) {
        return *large;
    }
    const auto* whole = value.as<std::int64_t>();
    return whole != nullptr && *whole > 0 ? static_cast<std::uint64_t>(*whole) : 0;
}

std::uint64_t countOf(const host::Value& object, std::string_view name) {
    return countOf(memberOrNull(object, name));
}

bool isTrue(const host::Value& object, std::string_view name) {
    return memberOrNull(object, name) == host::Value(true);
}

std::span<const host::Value> elementsOf(const host::Value& list) {
    const auto* elements = list.as<host::Value::List>();
    return elements != nullptr ? *elements : std::span<const host::Value>();
}

std::span<const host::Value> elementsOf(const host::Value& object, std::string_view name) {
    return elementsOf(memberOrNull(object, name));
}

}  // namespace graft::tools
