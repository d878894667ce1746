#include "value/document.hpp"

#include "base/text.hpp"
#include "value/json_parser.hpp"
#include "value/mention.hpp"

#include <optional>

namespace graft::host {

struct Document::Content {
    ParsedJson parsed;
    Value opened{};
    std::optional<std::size_t> openedIndex{};
};

/// Looks for `sought`, and counts the values that begin before it. On success `path` leads there.
struct Document::Search {
    bool under(const Value& value) {
        if (&value == sought) {
            return true;
        }
        ++ordinal;
        if (document->isPacked(&value)) {
            return inPackedList(*document->content_);
        }
        if (const auto* elements = value.as<Value::List>()) {
            for (std::size_t index = 0; index < elements->size(); ++index) {
                if (inElement((*elements)[index], index)) {
                    return true;
                }
            }
        } else if (const auto* members = value.as<Value::Object>()) {
            for (const Value::Member& member : *members) {
                if (under(member.value)) {
                    path = concat(".", member.name, path);
                    return true;
                }
            }
        }
        return false;
    }

    bool inElement(const Value& element, std::size_t index) {
        if (!under(element)) {
            return false;
        }
        const Value* name = element.find("name");
        const bool isNamed = name != nullptr && name->as<std::string>() != nullptr;
        path = concat("[", index, "]", isNamed ? concat(" (", mention(*name), ")") : "", path);
        return true;
    }

    bool inPackedList(const Content& content) {
        if (content.openedIndex) {
            ordinal = content.parsed.packedOrdinals[*content.openedIndex];
            if (inElement(content.opened, *content.openedIndex)) {
                return true;
            }
        }
        ordinal = content.parsed.packedOrdinals.back();
        return false;
    }

    const Document* document;
    const Value* sought;
    std::uint32_t ordinal = 0;
    std::string path{};
};

Document::Document(Value root, std::string source)
    : content_(std::make_unique<Content>()), source_(std::move(source)) {
    content_->parsed.root = std::move(root);
}

Document::Document(Document&& other) noexcept = default;
Document& Document::operator=(Document&& other) noexcept = default;
Document::~Document() = default;

Result<Document> Document::parse(std::string_view bytes, std::string source,
                                 std::string_view packedKey) {
    ParsedJson parsed = parseWithLines(bytes, packedKey);
    if (!parsed.status) {
        return within(parsed.status.error(), source,
                      parsed.failedLine != 0 ? concat(":", parsed.failedLine) : "", ": ");
    }
    Document document({}, std::move(source));
    document.content_->parsed = std::move(parsed);
    if (document.packedSize() != 0) {
        document.packedList_ = document.root().find(packedKey);
    }
    return document;
}

const Value& Document::root() const {
    return content_->parsed.root;
}

std::size_t Document::packedSize() const {
    return content_->parsed.packed.size();
}

const Value& Document::open(std::size_t index) const {
    if (content_->openedIndex != index) {
        content_->openedIndex.reset();  // Memory may run out halfway.
        unpack(index, content_->opened);
        content_->openedIndex = index;
    }
    return content_->opened;
}

void Document::unpack(std::size_t index, Value& target) const {
    content_->parsed.packed.unpack(index, target);
}

Error Document::locate(const Error& error, std::span<const Value* const> places) const {
    const ValueLines& lines = content_->parsed.lines;
    for (const Value* place : places) {
        if (Search search{this, place}; search.under(root())) {
            search.path.erase(0, search.path.starts_with('.') ? 1 : 0);
            return within(error, source_,
                          search.ordinal < lines.size() ? concat(":", lines[search.ordinal]) : "",
                          ": ", search.path, search.path.empty() ? "" : ": ");
        }
    }
    return within(error, source_, ": ");
}

}  // namespace graft::host
