#include "scene/entries.hpp"

#include "scene/json_parts.hpp"

#include <algorithm>

namespace graft::tools {

using host::Value;

namespace {

/// Spells out what the entry had from being a child.
void makeRoot(SceneEntry& entry, const std::string& layer) {
    entry.parent = 0;
    for (const char* type : {"core.Transform", "core.Parent"}) {
        memberOf(memberOf(entry.json, "components"), type);
    }
    if (!layer.empty() && entry.json.find("layer") == nullptr) {
        entry.json.set("layer", layer);
    }
}

}  // namespace

SceneEntries::SceneEntries(const Value& root, const host::Survey::SceneInfo& scene) {
    const auto* list = memberOrNull(root, "actors").as<Value::List>();
    for (std::size_t i = 0; list != nullptr && i < std::min(list->size(), scene.actors.size());
         ++i) {
        roots_.push_back(scene.actors[i]);
        read(scene.actors[i], {(*list)[i]});
    }
    for (const host::SceneChild& child : scene.children) {
        if (!has(child.parent)) {
            continue;  // It is a player's.
        }
        std::vector<Slot>& slots = slots_[child.parent];
        const bool isWritten = child.position && *child.position < slots.size();
        Slot& slot = isWritten ? slots[*child.position] : slots.emplace_back();
        slot.actor = child.actor;
        SceneEntry entry{isWritten ? std::exchange(slot.json, {}) : Value::Object{}, child.parent,
                         child.key};
        if (entry.isInherited()) {
            at(child.parent).childKeys.push_back(child.key);
            if (isWritten) {
                overrides_[child.actor] = entry.json;
            }
            entry.json.erase("id");
            entry.json.set("archetype", child.prefab);
        }
        read(child.actor, std::move(entry));
    }
}

void SceneEntries::read(GraftActor actor, SceneEntry entry) {
    // An empty list keeps the key's place.
    if (Value* children = entry.json.find("children"); children != nullptr && !children->isNull()) {
        for (Value& child : std::exchange(*children->as<Value::List>(), {})) {
            slots_[actor].push_back({0, std::move(child)});
        }
    }
    entries_[actor] = std::move(entry);
}

std::vector<GraftActor> SceneEntries::childrenOf(GraftActor actor) const {
    std::vector<GraftActor> children;
    if (const auto slots = slots_.find(actor); slots != slots_.end()) {
        for (const Slot& slot : slots->second) {
            children.insert(children.end(), slot.actor != 0 ? 1 : 0, slot.actor);
        }
    }
    return children;
}

void SceneEntries::add(GraftActor actor, SceneEntry entry) {
    entry.parent != 0 ? slots_[entry.parent].push_back({actor}) : roots_.push_back(actor);
    entries_[actor] = std::move(entry);
}

bool SceneEntries::remove(GraftActor actor) {
    std::string layer;
    for (GraftActor above = actor; above != 0; above = at(above).parent) {
        if (at(above).json.find("layer") != nullptr) {
            layer = textOf(at(above).json, "layer");
            break;
        }
    }
    const GraftActor parent = entries_.extract(actor).mapped().parent;
    parent != 0
        ? std::erase_if(slots_[parent], [&](const Slot& each) { return each.actor == actor; })
        : std::erase(roots_, actor);
    bool canStay = true;
    for (const Slot& slot : std::exchange(slots_[actor], {})) {
        if (slot.actor != 0) {
            canStay = canStay && !at(slot.actor).isInherited();
            makeRoot(at(slot.actor), layer);
            roots_.push_back(slot.actor);
        }
    }
    return canStay;
}

std::size_t SceneEntries::countWith(std::string_view key, const std::string& text) const {
    return static_cast<std::size_t>(std::ranges::count_if(entries_, [&](const auto& each) {
        return !each.second.isInherited() && textOf(each.second.json, key) == text;
    }));
}

std::vector<std::pair<std::string, GraftActor>> SceneEntries::pathsBelow(GraftActor actor) const {
    std::vector<std::pair<std::string, GraftActor>> paths{{"", actor}};
    for (std::size_t next = 0; next < paths.size(); ++next) {
        for (const GraftActor child : childrenOf(paths[next].second)) {
            if (at(child).isInherited()) {
                paths.emplace_back(paths[next].first + "/" + at(child).key, child);
            }
        }
    }
    paths.erase(paths.begin());
    return paths;
}

Value SceneEntries::nest(GraftActor actor, std::vector<host::SceneChild>& children) const {
    const SceneEntry& entry = at(actor);
    std::vector<std::string> gone = entry.childKeys;
    Value::List list;
    const auto slots = slots_.find(actor);
    for (const Slot& slot : slots != slots_.end() ? slots->second : std::vector<Slot>()) {
        if (slot.actor == 0) {
            list.push_back(slot.json);
            continue;
        }
        const SceneEntry& child = at(slot.actor);
        std::erase(gone, child.key);
        const std::size_t record = children.size();
        children.push_back({slot.actor,
                            actor,
                            {},
                            child.isInherited() ? textOf(child.json, "archetype") : "",
                            child.key});
        if (Value json = nest(slot.actor, children); !json.isNull()) {
            children[record].position = list.size();
            list.push_back(std::move(json));
        }
    }
    for (const std::string& key : gone) {
        list.emplace_back(Value::Object{{"id", key}, {"removed", true}});
    }
    Value json = entry.json;
    if (!list.empty()) {
        json.set("children", std::move(list));
    } else if (slots != slots_.end()) {
        json.erase("children");
    }
    if (!entry.isInherited()) {
        return json;
    }
    const auto found = overrides_.find(actor);
    const Value old = found != overrides_.end() ? found->second : Value();
    old.find("archetype") != nullptr ? json.set("archetype", *old.find("archetype"))
                                     : json.erase("archetype");
    if (json == Value::Object{} && old.isNull()) {
        return {};
    }
    // An entry that went by the child's name can go on so, until that changes.
    if (old.isNull() || old.find("id") != nullptr || textOf(old, "name") != textOf(json, "name")) {
        Value::Object& members = *json.as<Value::Object>();
        members.insert(members.begin(), {"id", entry.key});
    }
    return json;
}

Value::List SceneEntries::nested(std::vector<host::SceneChild>& children) const {
    Value::List list;
    for (const GraftActor actor : roots_) {
        list.push_back(nest(actor, children));
    }
    return list;
}

}  // namespace graft::tools
