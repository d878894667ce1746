// Writing JSON.
#include "base/text.hpp"

#include <graft/host/json.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace graft::host {
namespace {

using Json = nlohmann::ordered_json;

void appendString(std::string& text, std::string_view string) {
    // Each call of the library allocates, and few strings have anything to escape.
    const auto standsForItself = [](char letter) {
        return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
    };
    if (std::ranges::all_of(string, standsForItself)) {
        text.append(1, '"').append(string).append(1, '"');
    } else {
        text += Json(string).dump(-1, ' ', false, Json::error_handler_t::replace);
    }
}

struct JsonAppender {
    void operator()(std::monostate /*null*/) const { text += "null"; }
    void operator()(bool truth) const { text += truth ? "true" : "false"; }
    void operator()(std::integral auto number) const { appendPart(text, number); }
    void operator()(const std::string& string) const { appendString(text, string); }
    void operator()(Value::Handle handle) const {
        handle.actor != 0 ? (*this)(formatHandle(handle.actor)) : (*this)(std::monostate());
    }
    void operator()(double number) const {
        if (std::isfinite(number)) {
            text += Json(number).dump();
        } else {
            const char* infinity = number > 0 ? "Infinity" : "-Infinity";
            appendString(text, std::isnan(number) ? "NaN" : infinity);
        }
    }
    /// Through its shortest digits, so that 0.1f prints as 0.1 and still reads back the same.
    void operator()(float number) const {
        const std::string digits = concat(number);
        double widened = number;
        std::from_chars(digits.data(), digits.data() + digits.size(), widened);
        (*this)(static_cast<float>(widened) == number ? widened : number);
    }
    void operator()(const Value::List& elements) const {
        JsonWriter writer(text, JsonWriter::list);
        for (const Value& element : elements) {
            writer.add(element);
        }
        writer.close();
    }
    void operator()(const Value::Object& members) const {
        JsonWriter writer(text, JsonWriter::object);
        for (const auto& [name, value] : members) {
            writer.add(name, value);
        }
        writer.close();
    }

    std::string& text;
};

}  // namespace

std::string toJson(const Value& value) {
    std::string text;
    std::visit(JsonAppender{text}, value.data());
    return text;
}

JsonWriter::JsonWriter(std::string& text, Container container, JsonSpacing spacing)
    : text_(&text), spacing_(spacing), closer_(container == list ? ']' : '}') {
    text += container == list ? '[' : '{';
}

void JsonWriter::add(const Value& element) {
    std::visit(JsonAppender{next()}, element.data());
}

void JsonWriter::add(std::string_view key, const Value& value) {
    std::visit(JsonAppender{next(key)}, value.data());
}

std::string& JsonWriter::next() {
    return std::exchange(isEmpty_, false) ? *text_ += spacing_.beforeFirst
                                          : (*text_ += ',') += spacing_.afterComma;
}

std::string& JsonWriter::next(std::string_view key) {
    appendString(next(), key);
    return (*text_ += ':') += spacing_.afterColon;
}

void JsonWriter::close() {
    (*text_ += spacing_.beforeEnd) += closer_;
}

}  // namespace graft::host
