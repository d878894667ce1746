#include "scene/prefab_texts.hpp"

#include "scene/fields.hpp"
#include "scene/json_parts.hpp"

#include <graft/host/json.hpp>

namespace graft::tools {
namespace {

using host::Schema;
using host::Value;

/// A struct keeps the fields that `over` leaves out. Anything else is replaced whole.
void overlay(const Schema& schema, Value& base, const Value& over) {
    auto* const list = schema.kind == Schema::Kind::list ? base.as<Value::List>() : nullptr;
    if (list != nullptr && over.as<Value::Object>() != nullptr) {
        for (std::size_t i = 0; i < list->size(); ++i) {
            if (const Value* element = over.find(std::to_string(i))) {
                overlay(schema.element(), (*list)[i], *element);
            }
        }
        return;
    }
    if (schema.kind != Schema::Kind::structure || isOwnForm(base, schema) ||
        isOwnForm(over, schema) || base.isNull() || over.isNull()) {
        base = over;
        return;
    }
    const Schema unknown;
    for (const auto& [name, value] : *over.as<Value::Object>()) {
        const Schema* part = schemaOfMember(schema, name);
        Value member = memberOrNull(base, name);
        overlay(part != nullptr ? *part : unknown, member, value);
        base.set(name, std::move(member));
    }
}

/// The entry among a prefab's "children" that defines or overrides a child; or null.
const Value* childEntryOf(const Value& parent, std::string_view key) {
    const auto* children = memberOrNull(parent, "children").as<Value::List>();
    for (std::size_t i = 0; children != nullptr && i < children->size(); ++i) {
        std::string own = textOf((*children)[i], "id");
        own = own.empty() ? textOf((*children)[i], "name") : own;
        if (key == (own.empty() ? "#" + std::to_string(i) : own)) {
            return &(*children)[i];
        }
    }
    return nullptr;
}

}  // namespace

std::string keyOfType(const host::Survey& survey, const Value& values, std::string_view type) {
    std::string key(survey.presentName(type));
    const auto* members = values.as<Value::Object>();
    for (std::size_t i = 0; members != nullptr && i < members->size(); ++i) {
        if (survey.presentName((*members)[i].name) == survey.presentName(type)) {
            key = (*members)[i].name;
        }
    }
    return key;
}

PrefabTexts::PrefabTexts(const host::World& world,
                         const std::vector<host::Survey::SceneInfo>& scenes)
    : survey_(world) {
    for (const host::Survey::SceneInfo& scene : scenes) {
        isComplete_ = isComplete_ && scene.text;
        if (scene.text) {
            scenes_.emplace_back(scene.source,
                                 memberOrNull(*host::parseJson(*scene.text), "prefabs"));
        }
    }
}

const Value* PrefabTexts::find(std::string_view scene, std::string_view name) const {
    const Value* found = nullptr;
    bool isLater = false;
    for (const auto& [source, prefabs] : scenes_) {
        if (prefabs.find(name) != nullptr && (!isLater || found == nullptr)) {
            found = prefabs.find(name);
        }
        isLater = isLater || source == scene;
    }
    return found;
}

void PrefabTexts::addLayers(std::string_view scene, std::string_view name,
                            std::vector<const Value*>& layers) const {
    std::vector<const Value*> own;
    if (const std::size_t last = name.rfind(host::childSeparator); last == std::string_view::npos) {
        own.push_back(find(scene, name));
    } else {
        addLayers(scene, name.substr(0, last), own);
        for (const Value*& each : own) {
            each = childEntryOf(*each, name.substr(last + 1));
        }
    }
    std::erase(own, nullptr);
    if (!own.empty() && std::ranges::count(layers, own.back()) == 0) {
        layers.insert(layers.end(), own.begin(), own.end());
        addLayers(scene, textOf(*own.back(), "archetype"), layers);
    }
}

Value::List PrefabTexts::ancestorsOf(std::string_view scene, const Value& entry) const {
    std::vector<const Value*> chain;
    addLayers(scene, textOf(entry, "archetype"), chain);
    Value::List ancestors(chain.size());
    std::ranges::transform(chain, ancestors.begin(), [](const Value* each) { return *each; });
    return ancestors;
}

Value PrefabTexts::jsonFor(std::string_view scene, const Value& entry,
                           std::string_view type) const {
    const host::Result<Schema> known = survey_.schemaOf(survey_.presentName(type));
    const Schema schema = known ? *known : Schema();
    Value json;
    const auto add = [&](const Value& owner) {
        const Value& components = memberOrNull(owner, "components");
        if (const Value* given = components.find(keyOfType(survey_, components, type))) {
            overlay(schema, json, *given);
        }
    };
    const Value::List ancestors = ancestorsOf(scene, entry);
    std::for_each(ancestors.rbegin(), ancestors.rend(), add);
    add(entry);
    return json;
}

std::string PrefabTexts::lostPrefabOf(std::string_view scene, const Value& entry) const {
    const Value::List ancestors = ancestorsOf(scene, entry);
    const std::string root = textOf(ancestors.empty() ? entry : ancestors.back(), "archetype");
    return isComplete_ && survey_.isPrefab(root) ? root : "";
}

}  // namespace graft::tools
