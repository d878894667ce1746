#include "value/json_layout.hpp"

#include <graft/host/json.hpp>

namespace graft::host {

std::string laidOut(const Value& value, std::optional<std::string_view> lineStart,
                    std::size_t column) {
    const auto* list = value.as<Value::List>();
    const auto* object = value.as<Value::Object>();
    if (list == nullptr && object == nullptr) {
        return toJson(value);
    }
    if (std::string line = lineStart ? laidOut(value, {}, 0) : "";
        lineStart && (column + line.size() < jsonLineWidth || line.size() == 2)) {
        return line;
    }
    const std::string inner =
        lineStart ? std::string(*lineStart) + (lineStart->ends_with('\t') ? "\t" : "  ") : "";
    std::string text;
    JsonWriter writer(
        text, list != nullptr ? JsonWriter::list : JsonWriter::object,
        {inner, lineStart ? std::string_view(inner) : " ", " ", lineStart.value_or("")});
    for (std::size_t i = 0; i < (list != nullptr ? list->size() : object->size()); ++i) {
        list != nullptr ? writer.next() : writer.next((*object)[i].name);
        text += laidOut(list != nullptr ? (*list)[i] : (*object)[i].value,
                        lineStart ? std::optional<std::string_view>(inner) : std::nullopt,
                        lineStart ? text.size() - text.rfind('\n') - 1 : 0);
    }
    writer.close();
    return text;
}

std::string layOutJson(const Value& value) {
    return laidOut(value, "\n", 0) + "\n";
}

}  // namespace graft::host
