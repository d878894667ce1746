#include "scene/layout.hpp"

#include <graft/host/json.hpp>

namespace graft::sandbox {
namespace {

using host::JsonWriter;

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
    const std::string itemBreak = inner ? "\n" + std::string(*inner, ' ') : "";
    const std::string endBreak = indent ? "\n" + std::string(*indent, ' ') : "";
    std::string text;
    JsonWriter writer(text, list != nullptr ? JsonWriter::list : JsonWriter::object,
                      {itemBreak, inner ? std::string_view(itemBreak) : " ", " ", endBreak});
    for (std::size_t i = 0; i < (list != nullptr ? list->size() : object->size()); ++i) {
        list != nullptr ? writer.next() : writer.next((*object)[i].name);
        text += laidOut(list != nullptr ? (*list)[i] : (*object)[i].value, inner,
                        inner ? text.size() - text.rfind('\n') - 1 : 0);
    }
    writer.close();
    return text;
}

}  // namespace

std::string layOut(const host::Value& value) {
    return laidOut(value, 0, 0) + "\n";
}

}  // namespace graft::sandbox
