#include "value/json_parser.hpp"

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "value/document.hpp"
#include "value/json_cursor.hpp"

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
    ValueBuilder(JsonCursor& cursor, std::string_view packedKey)
        : cursor_(&cursor), packedKey_(packedKey) {}

    ParsedJson finish() { return std::move(parsed_); }
    /// It has met a mistake in the packed list, and cannot say where.
    bool hasGivenUp() const { return hasGivenUp_; }
    /// The failure has the parser's message, which quotes the text.
    bool quotesText() const { return quotesText_; }

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t& text) override {
        return add(exactly(value, text));
    }
    bool binary(binary_t& /*value*/) override { return false; }

    bool string(string_t& value) override {
        const std::string_view text = cursor_->contentOf(value);
        if (!isPacking_) {
            return add(std::string(text));
        }
        beginValue();
        parsed_.packed.addText(text);
        return true;
    }

    bool start_object(std::size_t /*size*/) override {
        return isPacking_ ? openPacked(&PackedList::openObject) : open(Value::Object{});
    }

    bool start_array(std::size_t /*size*/) override {
        if (isPacking_) {
            return openPacked(&PackedList::openList);
        }
        const auto* root = open_.size() == 1 ? open_.back().as<Value::Object>() : nullptr;
        const bool packs =
            root != nullptr && !packedKey_.empty() && root->back().name == packedKey_;
        const bool opened = open(Value::List{});
        isPacking_ = packs;
        return opened;
    }

    bool end_array() override {
        if (parsed_.packed.depth() != 0) {
            return parsed_.packed.close();
        }
        if (std::exchange(isPacking_, false)) {
            parsed_.packedOrdinals.push_back(parsed_.lines.size());
        }
        return close();
    }

    bool key(string_t& parsed) override {
        const std::string_view name = cursor_->contentOf(parsed);
        if (isPacking_) {
            parsed_.packed.addKey(name);
        } else {
            open_.back().as<Value::Object>()->push_back({std::string(name), {}});
            keyLines_.push_back(cursor_->line());
        }
        return true;
    }

    bool end_object() override {
        if (isPacking_) {
            hasGivenUp_ = !parsed_.packed.close();
            return !hasGivenUp_;
        }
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
        quotesText_ = true;
        // Drops "[json.exception.parse_error.101] parse error at line 1, column 2: ".
        std::string_view what = exception.what();
        what.remove_prefix(what.find(' ') + 1);
        what.remove_prefix(what.starts_with("parse error") ? what.find(": ") + 2 : 0);
        constexpr std::size_t longest = 200;
        const bool isEncoding = what.find("ill-formed UTF-8") != std::string_view::npos;
        return fail(cursor_->line(), GRAFT_ERROR_SYNTAX,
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

    void beginValue() {
        if (isPacking_ && parsed_.packed.depth() == 0) {
            parsed_.packedOrdinals.push_back(parsed_.lines.size());
        }
        parsed_.lines.add(cursor_->line());
    }

    bool add(Value value) {
        beginValue();
        if (isPacking_) {
            parsed_.packed.addScalar(value);
            return true;
        }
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
        beginValue();
        open_.push_back(std::move(container));
        return checkDepth();
    }

    bool openPacked(void (PackedList::*begin)()) {
        beginValue();
        (parsed_.packed.*begin)();
        return checkDepth();
    }

    bool checkDepth() {
        return open_.size() + parsed_.packed.depth() <= Document::mostLevels ||
               fail(cursor_->line(), GRAFT_ERROR_OVER_LIMIT, "it nests deeper than ",
                    Document::mostLevels, " levels");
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

    JsonCursor* cursor_;
    std::string_view packedKey_;
    bool isPacking_ = false;
    bool hasGivenUp_ = false;
    bool quotesText_ = false;
    ParsedJson parsed_;
    std::vector<Value> open_;
    /// The line of each key of the open objects.
    std::vector<std::uint32_t> keyLines_;
    std::vector<std::pair<std::string_view, std::uint32_t>> keys_;
};

/// A text with a mistake is parsed again, without the short cut that would spoil the message.
ParsedJson parseUtf8(std::string_view text, std::string_view packedKey,
                     JsonCursor::PlainStrings strings) {
    constexpr auto given = JsonCursor::PlainStrings::given;
    {
        JsonCursor cursor(text, strings);
        ValueBuilder builder(cursor, packedKey);
        Json::sax_parse(cursor.begin(), cursor.end(), &builder, Json::input_format_t::json,
                        /*strict=*/true, /*ignore_comments=*/true);
        if (builder.hasGivenUp()) {
            packedKey = {};
        } else if (!builder.quotesText() || strings == given) {
            return builder.finish();
        }
    }
    return parseUtf8(text, packedKey, given);
}

}  // namespace

ParsedJson parseWithLines(std::string_view bytes, std::string_view packedKey) try {
    if (bytes.size() > Document::mostBytes) {
        return {failure(GRAFT_ERROR_OVER_LIMIT, "it is larger than the limit of 1 GiB")};
    }
    const bool isWide = beginsAsUtf16(bytes);
    const Result<std::string> converted = isWide ? asUtf8(bytes) : std::string();
    if (!converted) {
        return {converted.error()};
    }
    const std::string_view text = isWide ? *converted : bytes;
    // The parser would take a zero byte for the end of the text.
    if (text.find('\0') != std::string_view::npos) {
        return {
            failure(GRAFT_ERROR_SYNTAX, "it has zero bytes, so it is not text in UTF-8 or UTF-16")};
    }
    return parseUtf8(text, packedKey, JsonCursor::PlainStrings::skipped);
} catch (const std::bad_alloc&) {
    return {failure(GRAFT_ERROR_OUT_OF_MEMORY, "there is not enough memory to read it")};
}

bool losesComments(std::string_view before, std::string_view after) {
    const auto commentsIn = [](std::string_view bytes) {
        const Result<std::string> text = asUtf8(bytes);
        std::vector<std::string> comments;
        for (std::size_t at = 0; text && at < text->size(); at = endOfToken(*text, at)) {
            if ((*text)[at] == '/') {
                comments.emplace_back(*text, at, endOfToken(*text, at) - at);
            }
        }
        std::ranges::sort(comments);
        return comments;
    };
    return !std::ranges::includes(commentsIn(after), commentsIn(before));
}

Result<Value> parseJson(std::string_view text) {
    ParsedJson parsed = parseWithLines(text);
    if (parsed.status) {
        return std::move(parsed.root);
    }
    return within(parsed.status.error(),
                  parsed.failedLine > 1 ? concat("line ", parsed.failedLine, ": ") : "");
}

}  // namespace graft::host
