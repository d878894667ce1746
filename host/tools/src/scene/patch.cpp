#include "scene/patch.hpp"

#include "scene/fields.hpp"
#include "scene/json_parts.hpp"
#include "scene/unknown_keys.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <set>

namespace graft::tools {

using host::Value;

namespace {

/// Adds a name, and the paths that begin with it.
void addWithPaths(ActorNames& names, const std::string& name, GraftActor actor,
                  const std::vector<std::pair<std::string, GraftActor>>& paths) {
    names.emplace(name, actor);
    for (const auto& [path, descendant] : paths) {
        names.emplace(name + path, descendant);
    }
}

void addNamesIn(const Value& entry, std::set<std::string, std::less<>>& names) {
    names.insert({textOf(entry, "id"), textOf(entry, "name")});
    if (const auto* children = memberOrNull(entry, "children").as<Value::List>()) {
        for (const Value& child : *children) {
            addNamesIn(child, names);
        }
    }
}

/// Also removes the objects on the way that it leaves empty.
void eraseAt(Value& object, std::span<const std::string> path) {
    Value* member = path.empty() ? nullptr : object.find(path.front());
    if (member != nullptr) {
        eraseAt(*member, path.subspan(1));
    }
    if (member != nullptr && (path.size() == 1 || *member == Value::Object{})) {
        object.erase(path.front());
    }
}

}  // namespace

ScenePatch::ScenePatch(const host::World& world, host::Survey::SceneInfo scene,
                       std::shared_ptr<const PrefabTexts> prefabs)
    : survey_(world),
      scene_(std::move(scene)),
      prefabs_(std::move(prefabs)),
      root_(*host::parseJson(*scene_.text)),
      entries_(root_, scene_) {}

std::string ScenePatch::text() const {
    return changed_ ? host::toJson(root_) : *scene_.text;
}

bool ScenePatch::isPersistent() const {
    return memberOrNull(root_, "persistent") == Value(true);
}

bool ScenePatch::names(std::string_view section, std::string_view key) const {
    const Value& named = memberOrNull(root_, section);
    return named.find(section == "resources" ? keyOfType(survey_, named, key) : key) != nullptr;
}

// References may find an entry by the name that another entry is about to share.
void ScenePatch::makeRoomForName(const std::string& name) {
    if (entries_.countWith("name", name) + entries_.countWith("id", name) == 0) {
        takenNames_.insert(name);
    }
    if (name.empty() || entries_.countWith("name", name) != 1 ||
        entries_.countWith("id", name) != 0) {
        return;
    }
    const GraftActor other =
        std::ranges::find_if(entries_.all(), [&](const auto& each) {
            return !each.second.isInherited() && textOf(each.second.json, "name") == name;
        })->first;
    SceneEntry& entry = entries_.at(other);
    const bool wouldOverride =
        entry.parent != 0 && std::ranges::count(entries_.at(entry.parent).childKeys, name) != 0;
    if (textOf(entry.json, "id").empty() && !wouldOverride) {
        return entry.json.set("id", name);
    }
    addWithPaths(staleNames_, name, other, entries_.pathsBelow(other));
}

void ScenePatch::noteLostNames(GraftActor actor, const Value& entry,
                               const std::vector<std::pair<std::string, GraftActor>>& paths) {
    for (const char* key : {"id", "name"}) {
        if (const std::string text = textOf(entry, key);
            !text.empty() && entries_.countWith("id", text) == 0 &&
            (entries_.countWith("name", text) == 0 || text == textOf(entry, "id"))) {
            addWithPaths(staleNames_, text, actor, paths);
        }
    }
}

void ScenePatch::keepFromOverriding(SceneEntry& entry) const {
    if (entry.parent != 0 && !entries_.at(entry.parent).childKeys.empty() &&
        !textOf(entry.json, "name").empty() && textOf(entry.json, "archetype").empty() &&
        textOf(entry.json, "id").empty()) {
        entry.json.set("archetype", "");
    }
}

void ScenePatch::addEntry(GraftActor actor, SceneEntry entry) {
    makeRoomForName(entry.isInherited() ? "" : textOf(entry.json, "name"));
    if (!entry.isInherited()) {
        keepFromOverriding(entry);
    }
    entries_.add(actor, std::move(entry));
}

void ScenePatch::removeEntry(GraftActor actor) {
    const SceneEntry entry = entries_.at(actor);
    // Its children have gone before it, but the text may still name them.
    std::vector<std::pair<std::string, GraftActor>> paths;
    if (!entry.childKeys.empty()) {
        paths = SceneEntries(*host::parseJson(*scene_.text), scene_).pathsBelow(actor);
    }
    if (!entries_.remove(actor)) {
        problems_.emplace_back(
            "an actor that came with a prefab has outlived the prefab's instance; destroy it too");
    }
    if (!entry.isInherited()) {
        noteLostNames(actor, entry.json, paths);
    }
}

void ScenePatch::rename(GraftActor actor, const std::string& name) {
    SceneEntry& entry = entries_.at(actor);
    if (entry.isInherited()) {
        return entry.json.set("name", name);
    }
    const Value old = entry.json;
    if (textOf(old, "name") == name) {
        return;
    }
    makeRoomForName(name);
    name.empty() ? entry.json.erase("name") : entry.json.set("name", name);
    keepFromOverriding(entry);
    noteLostNames(actor, old, entries_.pathsBelow(actor));
}

void ScenePatch::setLayer(const Edit& edit) {
    // A child that was given another parent stays where it is in the text.
    const auto hasMoved = [&](GraftActor actor) {
        const host::Result<host::Survey::ActorInfo> info = survey_.describe(actor);
        return info && info->parent != entries_.at(actor).parent;
    };
    SceneEntry& entry = entries_.at(edit.actor);
    if (entry.parent == 0 && edit.value == "") {
        entry.json.erase("layer");
    } else if (entry.parent == 0 || !edit.on || entry.json.find("layer") != nullptr ||
               hasMoved(edit.actor)) {
        entry.json.set("layer", edit.value);
    }
    for (const GraftActor child : entries_.childrenOf(edit.actor)) {
        if (hasMoved(child)) {
            entries_.at(child).json.set("layer", std::string(survey_.describe(child)->layer));
        }
    }
}

void ScenePatch::setListed(Value& entry, std::string_view key, const std::string& type,
                           bool listed) const {
    // The list of an override replaces that of the prefab's child.
    const Value::List inherited = survey_.switchesOf(textOf(entry, "archetype"), key);
    Value::List& names = *memberOf(entry, key, inherited).as<Value::List>();
    std::erase_if(names, [&](const Value& name) {
        return name.as<std::string>() != nullptr &&
               survey_.presentName(*name.as<std::string>()) == survey_.presentName(type);
    });
    if (listed) {
        names.emplace_back(std::string(survey_.presentName(type)));
    }
    if (names == inherited) {
        entry.erase(key);
    }
}

std::optional<Omission> ScenePatch::write(Value& owner, std::string_view section,
                                          const Edit& edit) const {
    const std::string key = keyOfType(survey_, memberOrNull(owner, section), edit.type);
    const host::Result<host::Schema> known = survey_.schemaOf(survey_.presentName(key));
    const host::Schema schema = known ? *known : host::Schema();
    const Value entry = asEntry(owner, section);
    Value json = memberOrNull(memberOrNull(owner, section), key);
    const bool hasPrefab = survey_.isPrefab(textOf(entry, "archetype"));
    if (!writeField(json, schema, edit.path, edit.value, hasPrefab, [&] {
            return survey_.authoredValue(scene_, entry, key, edit.path, edit.value, edit.actor);
        })) {
        return Omission::derived;
    }
    if (!keepUnknownKeys(schema, edit.path, prefabs_->jsonFor(scene_.source, entry, key), json)) {
        return Omission::unclearElements;
    }
    memberOf(owner, section).set(key, std::move(json));
    return std::nullopt;
}

void ScenePatch::resolveMovedFields(Value& entry, const std::string& removed) const {
    const std::vector<std::string> given = survey_.componentsOf(textOf(entry, "archetype"));
    for (const auto& moved : survey_.movedFieldsIn(memberOrNull(entry, "components"))) {
        Value& components = *entry.find("components");
        const std::string from = keyOfType(survey_, components, moved.formerType);
        const std::string to = keyOfType(survey_, components, moved.type);
        if (to == removed) {
            eraseAt(*components.find(from), moved.formerPath);
        } else if (from == removed &&
                   (components.find(to) != nullptr || std::ranges::count(given, moved.type) != 0)) {
            Value* place = &memberOf(components, to);
            for (const std::string& step : moved.path) {
                place = &memberOf(*place, step);
            }
            *place = moved.value;
        }
    }
}

bool ScenePatch::removeComponent(Value& entry, const Edit& edit) const {
    const std::string key = keyOfType(survey_, memberOrNull(entry, "components"), edit.type);
    const bool isInEntry = memberOrNull(entry, "components").find(key) != nullptr;
    resolveMovedFields(entry, key);
    if (isInEntry) {
        entry.find("components")->erase(key);
    }
    setListed(entry, "disabled", key, false);
    setListed(entry, "without", key, edit.on);
    return isInEntry || edit.on;
}

bool ScenePatch::isOfAddedComponent(const Edit& edit) const {
    if (edit.kind != Edit::Kind::field && edit.kind != Edit::Kind::enable) {
        return false;
    }
    const Value& entry = entries_.at(edit.actor).json;
    const std::string key = keyOfType(survey_, memberOrNull(entry, "components"), edit.type);
    const std::string_view type = survey_.presentName(key);
    return memberOrNull(entry, "components").find(key) == nullptr && survey_.schemaOf(type) &&
           std::ranges::count(survey_.componentsOf(textOf(entry, "archetype")), type) == 0;
}

std::optional<Omission> ScenePatch::apply(const Edit& edit) {
    if (edit.kind == Edit::Kind::resource) {
        return write(root_, "resources", edit);
    }
    if (edit.kind == Edit::Kind::layer) {
        memberOf(memberOf(root_, "layers"), edit.type).set("presented", edit.on);
        return std::nullopt;
    }
    Value& entry = entries_.at(edit.actor).json;
    const bool isInherited = entries_.at(edit.actor).isInherited();
    const std::string key = keyOfType(survey_, memberOrNull(entry, "components"), edit.type);
    switch (edit.kind) {
        case Edit::Kind::destroy:
            removeEntry(edit.actor);
            break;
        case Edit::Kind::active:
            edit.on && !isInherited ? entry.erase("active") : entry.set("active", edit.on);
            break;
        case Edit::Kind::rename:
            rename(edit.actor, *edit.value.as<std::string>());
            break;
        case Edit::Kind::move:
            setLayer(edit);
            break;
        case Edit::Kind::add:
            if (!edit.on) {
                memberOf(memberOf(entry, "components"), key);
            }
            setListed(entry, "without", key, false);
            break;
        case Edit::Kind::remove:
            if (key == "core.Parent" && entries_.at(edit.actor).parent != 0) {
                // A child of the text always has the component.
                memberOf(memberOf(entry, "components"), key).set("actor", Value());
                break;
            }
            return removeComponent(entry, edit) ? std::nullopt : std::optional(Omission::derived);
        case Edit::Kind::enable:
            if (isOfAddedComponent(edit)) {
                memberOf(memberOf(entry, "components"), key);
            }
            setListed(entry, "disabled", key, !edit.on);
            break;
        default:
            return write(entry, "components", edit);
    }
    return std::nullopt;
}

Value ScenePatch::referenceTo(GraftActor target, const OwnNames& own, bool beginsPath) {
    if (!has(target)) {
        return {};
    }
    if (const SceneEntry& child = entries_.at(target); child.isInherited()) {
        return child.parent != 0
                   ? *referenceTo(child.parent, own, true).as<std::string>() + "/" + child.key
                   : Value();
    }
    Value& entry = entries_.at(target).json;
    const auto countNamed = [&](const std::string& text) {
        return entries_.countWith("id", text) + entries_.countWith("name", text);
    };
    if (const std::string name = textOf(entry, "name");
        textOf(entry, "id").empty() && !name.empty() && countNamed(name) == 1 &&
        !own.contains(name) && (!beginsPath || name.find('/') == std::string::npos)) {
        return name;
    }
    for (auto number = std::ranges::find(actors(), target) - actors().begin() + 1;
         textOf(entry, "id").empty(); ++number) {
        const std::string id = "actor" + std::to_string(number);
        entry.set("id", countNamed(id) == 0 ? id : "");
    }
    return *entry.find("id");
}

void ScenePatch::writeReferences(Value& owner, std::string_view section, const OwnNames& own) {
    if (!staleNames_.empty()) {
        ActorNames stale = staleNames_;
        std::erase_if(stale, [&](const auto& each) {
            return own.contains(each.first) ||
                   own.contains(each.first.substr(0, each.first.find('/')));
        });
        std::ranges::move(bindReferences(survey_, scene_, stale, owner, section),
                          std::back_inserter(problems_));
    }
    if (owner.find(section) != nullptr) {
        Value json = *owner.find(section);  // An entry that refers to itself may gain an id.
        forEachHandle(json, [&](Value& leaf, GraftActor actor) { leaf = referenceTo(actor, own); });
        owner.set(section, std::move(json));
    }
}

void ScenePatch::checkPrefabOf(const Value& entry) {
    if (const std::string lost = prefabs_->lostPrefabOf(scene_.source, entry); !lost.empty()) {
        problems_.push_back("no scene defines the prefab " + lost + " any more");
    }
}

void ScenePatch::bindTakenNames(GraftActor actor) {
    ActorNames meant;
    for (GraftActor above = actor; above != 0; above = entries_.at(above).parent) {
        const auto below = entries_.pathsBelow(above);
        for (const auto& [path, child] : below) {
            if (const std::string& key = entries_.at(child).key; takenNames_.contains(key)) {
                addWithPaths(meant, key, child, entries_.pathsBelow(child));
            }
        }
    }
    std::ranges::move(bindReferences(survey_, scene_, meant, entries_.at(actor).json, "components"),
                      std::back_inserter(problems_));
}

void ScenePatch::finishPrefab(Value& entry, OwnNames own) {
    addNamesIn(entry, own);
    for (const Value& base : prefabs_->ancestorsOf(scene_.source, entry)) {
        addNamesIn(base, own);
    }
    writeReferences(entry, "components", own);
    checkPrefabOf(entry);
    if (Value* children = entry.find("children"); children != nullptr && !children->isNull()) {
        for (Value& child : *children->as<Value::List>()) {
            finishPrefab(child, own);
        }
    }
}

void ScenePatch::finish() {
    writeReferences(root_, "resources");
    checkPrefabOf(Value::Object{{"archetype", textOf(root_, "player")}});
    if (Value* prefabs = root_.find("prefabs"); prefabs != nullptr && !prefabs->isNull()) {
        for (Value::Member& prefab : *prefabs->as<Value::Object>()) {
            finishPrefab(prefab.value, {});
        }
    }
    std::vector<GraftActor> all = actors();
    for (const auto& [actor, entry] : entries_.all()) {
        all.insert(all.end(), entry.parent != 0 ? 1 : 0, actor);
    }
    for (const GraftActor actor : all) {
        SceneEntry& entry = entries_.at(actor);
        if (!takenNames_.empty() && (entry.parent != 0 || !entry.childKeys.empty())) {
            bindTakenNames(actor);
        }
        writeReferences(entry.json, "components");
        entry.isInherited() ? void() : checkPrefabOf(entry.json);
    }
    Value::List entries = entries_.nested(children_);
    if (!entries.empty() || !scene_.actors.empty()) {
        root_.set("actors", std::move(entries));
    }
    changed_ = root_ != *host::parseJson(*scene_.text);
}

}  // namespace graft::tools
