#include "world/parked_entries.hpp"

#include <graft/host/json.hpp>

#include <algorithm>

namespace graft::host {
namespace {

/// Calls `visit(const Value&)` for all that is no list or object.
template <class Visitor>
void forEachLeaf(const Value& value, const Visitor& visit) {
    if (const auto* elements = value.as<Value::List>()) {
        std::ranges::for_each(*elements, [&](const Value& each) { forEachLeaf(each, visit); });
    } else if (const auto* members = value.as<Value::Object>()) {
        for (const Value::Member& member : *members) {
            forEachLeaf(member.value, visit);
        }
    } else {
        visit(value);
    }
}

}  // namespace

Excerpt makeExcerpt(const Value& content,
                    const std::function<GraftActor(std::string_view)>& actorNamed) {
    Excerpt excerpt{toJson(content)};
    forEachLeaf(content, [&](const Value& leaf) {
        if (const auto* handle = leaf.as<Value::Handle>()) {
            excerpt.references[formatHandle(handle->actor)] = handle->actor;
        } else if (const auto* text = leaf.as<std::string>();
                   text != nullptr && actorNamed(*text) != 0) {
            excerpt.references[*text] = actorNamed(*text);
        }
    });
    return excerpt;
}

ParkedPart& ensurePart(ParkedParts& parts, std::string_view type) {
    const auto found = std::ranges::find(parts, type, &ParkedPart::type);
    return found != parts.end() ? *found : parts.emplace_back(ParkedPart{std::string(type)});
}

const ParkedPart* findPart(const ParkedParts& parts, std::string_view type) {
    const auto found = std::ranges::find(parts, type, &ParkedPart::type);
    return found != parts.end() ? &*found : nullptr;
}

const ParkedEntries::Entry* ParkedEntries::of(GraftActor actor) const {
    const auto found = entries_.find(actor);
    return found != entries_.end() ? &found->second : nullptr;
}

ParkedEntries::Entry& ParkedEntries::ensure(GraftActor actor) {
    if (entries_.size() > sweepAt_) {
        std::erase_if(entries_,
                      [&](const auto& entry) { return records_->find(entry.first) == nullptr; });
        sweepAt_ = 2 * entries_.size() + 16;
    }
    return entries_[actor];
}

void ParkedEntries::copy(GraftActor original, GraftActor clone) {
    if (const Entry* entry = of(original); entry != nullptr && !entry->parts.empty()) {
        ensure(clone).parts = entry->parts;
    }
}

std::vector<GraftActor> ParkedEntries::actors() const {
    std::vector<GraftActor> found;
    for (const auto& [actor, entry] : entries_) {
        if (records_->find(actor) != nullptr) {
            found.push_back(actor);
        }
    }
    return found;
}

}  // namespace graft::host
