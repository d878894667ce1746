#include "platform/text.hpp"

#include <graft/host/json.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace graft::host {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t maxNesting = 128;

/// Builds a Value from the parser's events. The library's own tree would drop duplicate keys.
class ValueBuilder final : public Json::json_sax_t {
public:
    Result<Value> finish() { return error_ ? Result<Value>(*error_) : std::move(root_); }

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t& /*text*/) override {
        return add(value);
    }
    bool string(string_t& value) override { return add(std::move(value)); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Value::Object{}); }
    bool start_array(std::size_t /*size*/) override { return open(Value::List{}); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        open_.back().as<Value::Object>()->push_back({std::move(name), {}});
        return true;
    }

    bool end_object() override {
        std::vector<std::string_view> names;
        for (const Value::Member& member : *open_.back().as<Value::Object>()) {
            names.emplace_back(member.name);
        }
        std::sort(names.begin(), names.end());
        const auto twice = std::adjacent_find(names.begin(), names.end());
        if (twice != names.end()) {
            error_ = failure(GRAFT_ERROR_SYNTAX, path(), "the key \"", *twice, "\" appears twice");
        }
        return !error_ && close();
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const Json::exception& exception) override {
        // Drops the prefix "[json.exception.parse_error.101] ".
        const std::string_view what = exception.what();
        error_ = failure(GRAFT_ERROR_SYNTAX, what.substr(what.find(' ') + 1));
        return false;
    }

private:
    bool add(Value value) {
        if (open_.empty()) {
            root_ = std::move(value);
        } else if (auto* list = open_.back().as<Value::List>()) {
            list->push_back(std::move(value));
        } else {
            open_.back().as<Value::Object>()->back().value = std::move(value);
        }
        return true;
    }

    bool open(Value container) {
        if (open_.size() == maxNesting) {
            error_ =
                failure(GRAFT_ERROR_OVER_LIMIT, "it nests deeper than ", maxNesting, " levels");
        }
        open_.push_back(std::move(container));
        return !error_;
    }

    bool close() {
        Value done = std::move(open_.back());
        open_.pop_back();
        return add(std::move(done));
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

    std::vector<Value> open_;
    Value root_;
    std::optional<Error> error_;
};

struct ToJson {
    Json operator()(std::monostate /*null*/) const { return nullptr; }
    Json operator()(Value::Handle handle) const {
        return handle.actor != 0 ? Json(formatHandle(handle.actor)) : Json(nullptr);
    }
    Json operator()(double number) const {
        if (std::isfinite(number)) {
            return number;
        }
        const char* infinity = number > 0 ? "Infinity" : "-Infinity";
        return std::isnan(number) ? "NaN" : infinity;
    }
    /// Through its shortest digits, so that 0.1f prints as 0.1 and still reads back the same.
    Json operator()(float number) const {
        const std::string digits = concat(number);
        double widened = number;
        std::from_chars(digits.data(), digits.data() + digits.size(), widened);
        return (*this)(static_cast<float>(widened) == number ? widened : number);
    }
    Json operator()(const Value::List& elements) const {
        Json json = Json::array();
        for (const Value& element : elements) {
            json.push_back(std::visit(*this, element.data()));
        }
        return json;
    }
    Json operator()(const Value::Object& members) const {
        Json::object_t json;
        for (const auto& [name, value] : members) {
            json.emplace_back(name, std::visit(*this, value.data()));
        }
        return json;
    }
    template <class Scalar>
    Json operator()(const Scalar& scalar) const {
        return scalar;
    }
};

}  // namespace

Result<Value> parseJson(std::string_view text) {
    // The parser would take a zero byte for the end of the text.
    if (text.find('\0') != std::string_view::npos) {
        return failure(GRAFT_ERROR_SYNTAX, "it has zero bytes; if it is UTF-16, save it as UTF-8");
    }
    ValueBuilder builder;
    Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true,
                    /*ignore_comments=*/true);
    return builder.finish();
}

std::string toJson(const Value& value) {
    return std::visit(ToJson{}, value.data()).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace graft::host
