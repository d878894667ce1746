#include "base/text.hpp"
#include "base/unicode.hpp"
#include "value/document.hpp"
#include "value/json_cursor.hpp"
#include "value/json_parser.hpp"

#include <graft/host/json.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace graft::host {
namespace {

using Json = nlohmann::ordered_json;

/// A whole number that is written with a point or an exponent stays exact beyond a double's 53
/// bits.
Value exactly(double rounded, std::string_view text) {
    if (std::abs(rounded) < 0x1p53 || std::abs(rounded) > 0x1p64) {
        return rounded;
    }
    // Its size says where the point belongs among the digits, whatever the exponent.
    std::string digits(text.substr(0, text.find_first_of("eE")));
    std::erase_if(digits, [](char letter) { return letter == '-' || letter == '.'; });
    digits.erase(0, digits.find_first_not_of('0'));
    digits.erase(digits.find_last_not_of('0') + 1);
    constexpr std::size_t mostDigits = 20;
    for (; digits.size() <= mostDigits; digits += '0') {
        const std::optional<std::uint64_t> whole = parseDecimal<std::uint64_t>(digits);
        if (!whole || static_cast<double>(*whole) != std::abs(rounded)) {
            continue;
        }
        const bool isExact =
            std::abs(rounded) < 0x1p64 && static_cast<std::uint64_t>(std::abs(rounded)) == *whole;
        if (!isExact && (rounded > 0 || *whole < std::uint64_t{1} << 63U)) {
            return rounded > 0 ? Value(*whole) : Value(-static_cast<std::int64_t>(*whole));
        }
    }
    return rounded;
}

/// Builds a Value from the parser's events. The library's own tree would drop duplicate keys.
class ValueBuilder final : public Json::json_sax_t {
public:
    /// `line` follows the line of the latest token.
    explicit ValueBuilder(const std::uint32_t& line) : line_(&line) {}

    ParsedJson finish() { return std::move(parsed_); }

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t& text) override {
        return add(exactly(value, text));
    }
    bool string(string_t& value) override { return add(std::move(value)); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Value::Object{}); }
    bool start_array(std::size_t /*size*/) override { return open(Value::List{}); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        open_.back().as<Value::Object>()->push_back({std::move(name), {}});
        keyLines_.push_back(*line_);
        return true;
    }

    bool end_object() override {
        const Value::Object& members = *open_.back().as<Value::Object>();
        const std::size_t first = keyLines_.size() - members.size();
        keys_.clear();
        for (const Value::Member& member : members) {
            keys_.emplace_back(member.name, keyLines_[first + keys_.size()]);
        }
        keyLines_.resize(first);
        std::sort(keys_.begin(), keys_.end());
        const auto twice = std::adjacent_find(
            keys_.begin(), keys_.end(),
            [](const auto& one, const auto& next) { return one.first == next.first; });
        return twice == keys_.end()
                   ? close()
                   : fail(std::next(twice)->second, GRAFT_ERROR_SYNTAX, path(), "the key \"",
                          twice->first, "\" is on line ", twice->second, " already");
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const Json::exception& exception) override {
        // Drops "[json.exception.parse_error.101] parse error at line 1, column 2: ".
        std::string_view what = exception.what();
        what.remove_prefix(what.find(' ') + 1);
        what.remove_prefix(what.starts_with("parse error") ? what.find(": ") + 2 : 0);
        constexpr std::size_t longest = 200;
        const bool isEncoding = what.find("ill-formed UTF-8") != std::string_view::npos;
        return fail(*line_, GRAFT_ERROR_SYNTAX,
                    isEncoding ? "the text is not UTF-8; save it as UTF-8 or UTF-16"
                               : what.substr(0, longest));
    }

private:
    template <class... Parts>
    bool fail(std::uint32_t line, GraftStatus code, const Parts&... parts) {
        parsed_.status = failure(code, parts...);
        parsed_.failedLine = line;
        return false;
    }

    bool add(Value value) {
        parsed_.lines.push_back(*line_);
        return attach(std::move(value));
    }

    bool attach(Value value) {
        if (open_.empty()) {
            parsed_.root = std::move(value);
        } else if (auto* list = open_.back().as<Value::List>()) {
            list->push_back(std::move(value));
        } else {
            open_.back().as<Value::Object>()->back().value = std::move(value);
        }
        return true;
    }

    bool open(Value container) {
        parsed_.lines.push_back(*line_);
        open_.push_back(std::move(container));
        return open_.size() <= Document::mostLevels ||
               fail(*line_, GRAFT_ERROR_OVER_LIMIT, "it nests deeper than ", Document::mostLevels,
                    " levels");
    }

    bool close() {
        Value done = std::move(open_.back());
        open_.pop_back();
        return attach(std::move(done));
    }

    /// Where the innermost open container is, ready to go before a message.
    std::string path() const {
        std::string text;
        for (const Value& parent : std::span(open_).first(open_.size() - 1)) {
            const auto* list = parent.as<Value::List>();
            text += list != nullptr
                        ? concat("[", list->size(), "]")
                        : concat(text.empty() ? "" : ".", parent.as<Value::Object>()->back().name);
        }
        return text.empty() ? text : text + ": ";
    }

    const std::uint32_t* line_;
    ParsedJson parsed_;
    std::vector<Value> open_;
    /// The line of each key of the open objects.
    std::vector<std::uint32_t> keyLines_;
    std::vector<std::pair<std::string_view, std::uint32_t>> keys_;
};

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

ParsedJson parseWithLines(std::string_view bytes) try {
    if (bytes.size() > Document::mostBytes) {
        return {failure(GRAFT_ERROR_OVER_LIMIT, "it is larger than the limit of 1 GiB")};
    }
    Result<std::string> text = asUtf8(bytes);
    if (!text) {
        return {text.error()};
    }
    // The parser would take a zero byte for the end of the text.
    if (text->find('\0') != std::string_view::npos) {
        return {
            failure(GRAFT_ERROR_SYNTAX, "it has zero bytes, so it is not text in UTF-8 or UTF-16")};
    }
    blankTrailingCommas(*text);
    std::uint32_t line = 1;
    ValueBuilder builder(line);
    Json::sax_parse(LineCursor(text->data(), line), LineCursor(text->data() + text->size(), line),
                    &builder, Json::input_format_t::json, /*strict=*/true,
                    /*ignore_comments=*/true);
    return builder.finish();
} catch (const std::bad_alloc&) {
    return {failure(GRAFT_ERROR_OUT_OF_MEMORY, "there is not enough memory to read it")};
}

bool hasComments(std::string_view bytes) {
    const Result<std::string> text = asUtf8(bytes);
    for (std::size_t at = 0; text && at < text->size(); at = endOfToken(*text, at)) {
        if ((*text)[at] == '/') {
            return true;
        }
    }
    return false;
}

Result<Value> parseJson(std::string_view text) {
    ParsedJson parsed = parseWithLines(text);
    if (parsed.status) {
        return std::move(parsed.root);
    }
    return within(parsed.status.error(),
                  parsed.failedLine > 1 ? concat("line ", parsed.failedLine, ": ") : "");
}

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
