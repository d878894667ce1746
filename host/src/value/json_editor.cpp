// Rewrites only the parts of a JSON text whose values have changed.
#include "base/unicode.hpp"
#include "value/alignment.hpp"
#include "value/json_cursor.hpp"
#include "value/json_layout.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <span>

namespace graft::host {
namespace {

constexpr std::string_view jsonSpace = " \t\r\n";

/// One item of a list or an object, with the white space and the comments around it.
struct JsonItem {
    /// All between the previous item and this one.
    std::string_view lead;
    /// From its key up to its value. Empty in a list.
    std::string_view key;
    std::string_view value;
    /// Up to its comma, if it has one; and the comments that end its line.
    std::string_view beforeComma;
    bool hasComma = false;
    std::string_view remark;
};

/// Takes a text apart that is known to be well-formed.
class JsonScanner {
public:
    explicit JsonScanner(std::string_view text) : text_(text) {}

    std::string_view rest() const { return text_.substr(at_); }

    std::string_view takeFiller() {
        const std::size_t from = at_;
        while (at_ < text_.size() && (text_[at_] == '/' || isSpace(text_[at_]))) {
            takeToken();
        }
        return since(from);
    }

    std::string_view takeValue() {
        const std::size_t from = at_;
        if (text_[at_] != '"' && text_[at_] != '[' && text_[at_] != '{') {
            at_ = std::min(text_.find_first_of(",]}/ \t\r\n", at_), text_.size());
            return since(from);
        }
        std::size_t depth = 0;
        do {
            depth += text_[at_] == '[' || text_[at_] == '{' ? 1U : 0U;
            depth -= text_[at_] == ']' || text_[at_] == '}' ? 1U : 0U;
            takeToken();
        } while (depth != 0);
        return since(from);
    }

    /// For the text of a list or an object. What is left then is its end, with the bracket.
    std::vector<JsonItem> takeItems() {
        const bool isObject = text_[at_++] == '{';
        std::vector<JsonItem> items;
        for (std::size_t from = at_; takeFiller(), at_ + 1 < text_.size(); from = at_) {
            JsonItem& item = items.emplace_back();
            item.lead = since(from);
            item.key = isObject ? takeKey() : "";
            item.value = takeValue();
            const std::size_t end = at_;
            item.beforeComma = takeFiller();
            item.hasComma = text_[at_] == ',';
            at_ = item.hasComma ? at_ + 1 : end;
            item.beforeComma = item.hasComma ? item.beforeComma : "";
            item.remark = takeRemark();
            endOfItems_ = at_;
        }
        at_ = endOfItems_;
        return items;
    }

private:
    static bool isSpace(char letter) { return jsonSpace.find(letter) != std::string_view::npos; }
    std::string_view since(std::size_t from) const { return text_.substr(from, at_ - from); }

    void takeToken() { at_ = endOfToken(text_, at_); }

    std::string_view takeKey() {
        const std::size_t from = at_;
        takeValue();
        takeFiller();
        ++at_;
        takeFiller();
        return since(from);
    }

    std::string_view takeRemark() {
        const std::size_t from = at_;
        while (text_[at_] == '/' || text_[at_] == ' ' || text_[at_] == '\t') {
            takeToken();
        }
        at_ = text_[at_] == '\r' || text_[at_] == '\n' ? at_ : from;
        return since(from);
    }

    std::string_view text_;
    std::size_t at_ = 0;
    std::size_t endOfItems_ = 1;
};

class JsonEditor {
public:
    explicit JsonEditor(std::string_view lineBreak) : lineBreak_(lineBreak) {}

    std::string run(std::string_view text, const Value& old, const Value& wanted) {
        constexpr std::string_view mark = "\xef\xbb\xbf";
        out_ = text.substr(0, text.starts_with(mark) ? mark.size() : 0);
        JsonScanner scanner(text.substr(out_.size()));
        out_ += scanner.takeFiller();
        edit(scanner.takeValue(), old, wanted);
        return std::move(out_ += scanner.rest());
    }

private:
    static const Value& itemOf(const Value& whole, std::size_t index) {
        const auto* list = whole.as<Value::List>();
        return list != nullptr ? (*list)[index] : (*whole.as<Value::Object>())[index].value;
    }

    static bool hasComment(std::string_view filler) {
        return filler.find('/') != std::string_view::npos;
    }

    std::string_view line() const { return std::string_view(out_).substr(out_.rfind('\n') + 1); }

    /// A line break, and the indentation of the text's last line.
    std::string lineStartOf(std::string_view text) const {
        text.remove_prefix(text.rfind('\n') + 1);
        return std::string(lineBreak_).append(text.substr(0, text.find_first_not_of(" \t")));
    }

    /// After a remark, the next thing has to begin a line.
    void addFiller(std::string_view filler) {
        if (std::exchange(endsInRemark_, false) && !filler.starts_with('\r') &&
            !filler.starts_with('\n')) {
            out_ += lineStartOf(line());
        }
        out_ += filler;
    }

    void edit(std::string_view text, const Value& old, const Value& wanted) {
        const bool hasItems = old.data().index() == wanted.data().index() &&
                              (text.starts_with('[') || text.starts_with('{'));
        if (old == wanted) {
            out_ += text;
        } else if (hasItems && text.find_first_not_of(jsonSpace, 1) != text.size() - 1) {
            editItems(text, old, wanted);
        } else {
            out_ += laidOut(wanted, lineStartOf(line()), line().size());
        }
    }

    /// A removed item's lead may have comments on lines of their own, which stay.
    void keepComments(std::span<const JsonItem> removed) {
        for (const JsonItem& item : removed) {
            if (hasComment(item.lead)) {
                addFiller(item.lead.substr(0, item.lead.find_last_not_of(jsonSpace) + 1));
                endsInRemark_ = true;
            }
        }
    }

    /// A new item is set off as its neighbour is, if its line has room for it.
    void addItem(std::string_view neighbourLead, bool isFirst, const std::string& key,
                 const Value& value) {
        if (neighbourLead.find('\n') != std::string_view::npos) {
            addFiller(lineStartOf(neighbourLead));
        } else if (!isFirst &&
                   line().size() + key.size() + laidOut(value, {}, 0).size() >= jsonLineWidth) {
            addFiller(lineStartOf(line()) + " ");
        } else {
            addFiller(isFirst ? "" : " ");
        }
        out_ += key;
        out_ += laidOut(value, lineStartOf(line()), line().size());
    }

    void editItems(std::string_view text, const Value& old, const Value& wanted) {
        JsonScanner scanner(text);
        const std::vector<JsonItem> items = scanner.takeItems();
        const std::vector<std::optional<std::size_t>> matches = alignItems(old, wanted);
        const auto* members = wanted.as<Value::Object>();
        const bool endsWithComma = !items.empty() && items.back().hasComma;
        out_ += text.front();
        std::size_t passed = 0;
        for (std::size_t index = 0; index < matches.size(); ++index) {
            const bool needsComma = index + 1 < matches.size() || endsWithComma;
            if (!matches[index]) {
                addItem(items.empty() ? "" : items[passed != 0 ? passed - 1 : 0].lead, index == 0,
                        members != nullptr ? toJson((*members)[index].name) + ": " : "",
                        itemOf(wanted, index));
                out_ += needsComma ? "," : "";
                continue;
            }
            const std::size_t from = *matches[index];
            keepComments(std::span(items).subspan(passed, from - passed));
            addFiller(leadFor(items, from, index));
            out_ += items[from].key;
            edit(items[from].value, itemOf(old, from), itemOf(wanted, index));
            out_.append(items[from].beforeComma).append(needsComma ? "," : "");
            out_ += items[from].remark;
            endsInRemark_ = hasComment(items[from].remark);
            passed = from + 1;
        }
        keepComments(std::span(items).subspan(passed));
        addFiller(scanner.rest());
    }

    /// The first item is often set off in another way than the rest.
    static std::string_view leadFor(std::span<const JsonItem> items, std::size_t from,
                                    std::size_t to) {
        const std::string_view lead = items[from].lead;
        if (to == 0 && from != 0 && !hasComment(lead) && !hasComment(items[0].lead)) {
            return items[0].lead;
        }
        return to != 0 && from == 0 && lead.empty() ? " " : lead;
    }

    std::string_view lineBreak_;
    std::string out_;
    bool endsInRemark_ = false;
};

}  // namespace

Result<std::string> editJson(std::string_view text, const Value& wanted) {
    const Result<Value> old = parseJson(text);
    const Result<std::string> utf8 = old ? asUtf8(text) : old.error();
    if (!utf8) {
        return utf8.error();
    }
    // Read back, its numbers compare equal to those of the text.
    const Result<Value> plain = parseJson(toJson(wanted));
    if (!plain) {
        return plain.error();
    }
    return JsonEditor(utf8->find("\r\n") != std::string::npos ? "\r\n" : "\n")
        .run(*utf8, *old, *plain);
}

}  // namespace graft::host
