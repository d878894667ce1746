#include "value/mention.hpp"

#include "base/text.hpp"

namespace graft::host {
namespace {

struct Mention {
    std::string operator()(std::monostate /*null*/) const { return "null"; }
    std::string operator()(bool value) const { return value ? "true" : "false"; }
    std::string operator()(Value::Handle value) const { return formatHandle(value.actor); }
    std::string operator()(const Value::List& value) const {
        return concat("a list of ", value.size());
    }
    std::string operator()(const Value::Object& /*value*/) const { return "an object"; }
    std::string operator()(const std::string& value) const {
        constexpr std::size_t longest = 60;
        std::size_t shown = std::min(value.size(), longest);
        // Not in the middle of a letter, which has at most four bytes.
        while (shown < value.size() && shown + 3 > longest &&
               (static_cast<unsigned char>(value[shown]) & 0xc0U) == 0x80) {
            --shown;
        }
        return concat("\"", value.substr(0, shown), shown < value.size() ? "...\"" : "\"");
    }
    template <class Number>
    std::string operator()(Number value) const {
        return concat(value);
    }
};

}  // namespace

std::string mention(const Value& value) {
    return std::visit(Mention{}, value.data());
}

Error wrongValue(std::string_view what, const Value& found) {
    return failure(GRAFT_ERROR_BAD_VALUE, "expected ", what, ", found ", mention(found));
}

}  // namespace graft::host
