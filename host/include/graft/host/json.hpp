#pragma once
#include <graft/hide_macros.h>

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <string>
#include <string_view>

namespace graft::host {

/// Reads JSON in UTF-8 or UTF-16, which may have a byte order mark, comments and trailing commas.
/// It refuses a duplicate key, nesting beyond 512 levels, and more than 1 GiB.
Result<Value> parseJson(std::string_view text);

/// Writes one line of JSON. Handles become strings, and the null handle null. Numbers that JSON
/// lacks become "NaN", "Infinity" and "-Infinity". Bytes that are not UTF-8 become U+FFFD.
std::string toJson(const Value& value);

/// Writes JSON for people: whatever fits a line of 100 columns stays on one line.
std::string layOutJson(const Value& value);

/// Changes a JSON text so that it says `wanted`, and keeps the comments and the layout of all that
/// stays. A comment goes only with the item on whose line it is. The result is UTF-8.
Result<std::string> editJson(std::string_view text, const Value& wanted);

/// The white space in one list or object. The texts must outlive the writer.
struct JsonSpacing {
    std::string_view beforeFirst{};
    std::string_view afterComma{};
    std::string_view afterColon{};
    std::string_view beforeEnd{};
};

/// Appends one list or object to a text, item by item, and spells values as `toJson` does.
class JsonWriter {
public:
    enum Container { list, object };

    JsonWriter(std::string& text, Container container, JsonSpacing spacing = {});

    void add(const Value& element);
    void add(std::string_view key, const Value& value);

    /// Each begins an item and gives the text. Append one value to it, as a nested writer does.
    std::string& next();
    std::string& next(std::string_view key);

    void close();

private:
    std::string* text_;
    JsonSpacing spacing_;
    char closer_;
    bool isEmpty_ = true;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
