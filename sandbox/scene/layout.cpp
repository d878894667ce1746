#include "layout.hpp"

#include <graft/host/json.hpp>

namespace graft::sandbox {
namespace {

constexpr std::size_t lineWidth = 100;

/// With no `indent`, on one line.
std::string laidOut(const host::Value& value, std::optional<std::size_t> indent,
                    std::size_t column) {
    const auto* list = value.as<host::Value::List>();
    const auto* object = value.as<host::Value::Object>();
    if (list == nullptr && object == nullptr) {
        return host::toJson(value);
    }
    if (std::string line = indent ? laidOut(value, {}, 0) : "";
        indent && column + line.size() < lineWidth) {
        return line;
    }
    const std::optional<std::size_t> inner = indent ? std::optional(*indent + 2) : std::nullopt;
    const std::size_t count = list != nullptr ? list->size() : object->size();
    std::string text = list != nullptr ? "[" : "{";
    for (std::size_t i = 0; i < count; ++i) {
        const std::string key = object != nullptr ? host::toJson((*object)[i].name) + ": " : "";
        text.append(i == 0 ? "" : ",");
        text.append(inner ? "\n" + std::string(*inner, ' ') : std::string(i == 0 ? 0 : 1, ' '));
        text.append(key).append(laidOut(list != nullptr ? (*list)[i] : (*object)[i].value, inner,
                                        inner.value_or(0) + key.size()));
    }
    text.append(indent ? "\n" + std::string(*indent, ' ') : "");
    return text + (list != nullptr ? "]" : "}");
}

}  // namespace

std::string layOut(const host::Value& value) {
    return laidOut(value, 0, 0) + "\n";
}

}  // namespace graft::sandbox
