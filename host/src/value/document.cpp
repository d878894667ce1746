#include "value/document.hpp"

#include "base/text.hpp"
#include "value/json_parser.hpp"
#include "value/mention.hpp"

namespace graft::host {
namespace {

/// Looks for `sought` under `value`, counting the values that begin before it. On success `path`
/// leads there.
bool search(const Value& value, const Value* sought, std::size_t& ordinal, std::string& path) {
    if (&value == sought) {
        return true;
    }
    ++ordinal;
    if (const auto* elements = value.as<Value::List>()) {
        for (const Value& element : *elements) {
            if (search(element, sought, ordinal, path)) {
                const Value* name = element.find("name");
                const bool isNamed = name != nullptr && name->as<std::string>() != nullptr;
                path = concat("[", &element - elements->data(), "]",
                              isNamed ? concat(" (", mention(*name), ")") : "", path);
                return true;
            }
        }
    } else if (const auto* members = value.as<Value::Object>()) {
        for (const Value::Member& member : *members) {
            if (search(member.value, sought, ordinal, path)) {
                path = concat(".", member.name, path);
                return true;
            }
        }
    }
    return false;
}

}  // namespace

Document::Document(Value root, std::string source)
    : root_(std::make_unique<const Value>(std::move(root))), source_(std::move(source)) {}

Result<Document> Document::parse(std::string_view bytes, std::string source) {
    ParsedJson parsed = parseWithLines(bytes);
    if (!parsed.status) {
        return within(parsed.status.error(), source,
                      parsed.failedLine != 0 ? concat(":", parsed.failedLine) : "", ": ");
    }
    Document document(std::move(parsed.root), std::move(source));
    document.lines_ = std::move(parsed.lines);
    return document;
}

Error Document::locate(const Error& error, std::span<const Value* const> places) const {
    for (const Value* place : places) {
        std::size_t ordinal = 0;
        std::string path;
        if (search(*root_, place, ordinal, path)) {
            path.erase(0, path.starts_with('.') ? 1 : 0);
            return within(error, source_,
                          ordinal < lines_.size() ? concat(":", lines_[ordinal]) : "", ": ", path,
                          path.empty() ? "" : ": ");
        }
    }
    return within(error, source_, ": ");
}

}  // namespace graft::host
