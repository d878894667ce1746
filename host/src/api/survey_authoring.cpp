// What an editor asks in order to write a scene without what hooks have derived.
#include "api/world_impl.hpp"
#include "scene/moved_fields.hpp"
#include "scene/scene_format.hpp"
#include "types/encode.hpp"
#include "types/field_path.hpp"

#include <graft/host/survey.hpp>

namespace graft::host {
namespace {

/// What a new actor of the same archetype or prefab would have. Null if it would not have the type.
Value initialValueFor(const Storage& storage, const Prefabs::Prefab* prefab, GraftActor actor,
                      TypeIndex type) {
    for (std::size_t i = 0; prefab != nullptr && i < prefab->parts.size(); ++i) {
        if (prefab->parts[i].value.type == type) {
            const Cell cell = storage.valueStore()[prefab->parts[i].value];
            const Result<Value> value = encode(cell.schema(), cell.value());
            return value ? *value : Value();
        }
    }
    const ArchetypeIndex archetype = storage.actors()[actor].archetype;
    return storage.catalog().archetype(archetype).declares(type)
               ? storage.catalog().prototypeIn(archetype, type).defaults()
               : Value();
}

}  // namespace

Result<Value> Survey::authoredValue(const SceneInfo& scene, const Value& entry,
                                    std::string_view type, std::string_view path,
                                    const Value& change, GraftActor actor) const {
    const HostSide hostSide;
    const WorldImpl& impl = WorldImpl::of(*world_);
    const Catalog& catalog = impl.contents().storage.catalog();
    const std::optional<TypeIndex> index = catalog.findRenamedType(type);
    const Result<Document> document =
        Document::parse(scene.text ? *scene.text : "{}", scene.source, "actors");
    if (!index || !document) {
        return index ? document.error() : schemaOf(type).error();
    }
    const Result<Instance> value = impl.sceneFiles().authoredValue(
        *document, {.source = {}, .actors = scene.actors, .children = scene.children}, actor, entry,
        *index);
    const Type& layout = catalog.type(*index).prototype->type();
    Decoder decoder({.emptyIsEither = true});
    const Status status =
        value ? writePath(layout, value->data(), followRenames(layout, path), change, decoder)
              : value.error();
    return status ? encode(layout, value->data()) : status.error();
}

Value Survey::componentsFor(GraftActor actor) const {
    const HostSide hostSide;
    const WorldImpl& impl = WorldImpl::of(*world_);
    const Storage& storage = impl.contents().storage;
    const Prefabs& prefabs = impl.contents().prefabs;
    Value components = Value::Object{};
    if (!storage.actors().isAlive(actor)) {
        return components;
    }
    storage.forEachComponent(actor, [&](Cell cell) {
        const TypeEntry& type = storage.catalog().type(cell.type());
        const Value initial =
            initialValueFor(storage, prefabs.find(prefabs.kindOf(actor)), actor, cell.type());
        const Value& base = initial.isNull() ? type.prototype->defaults() : initial;
        const bool derives =
            cell.column().hasHook(Hook::awake) || cell.column().hasHook(Hook::start);
        const Result<Value> live = derives ? Value() : encode(cell.schema(), cell.value());
        const auto* members = live ? live->as<Value::Object>() : nullptr;
        Value::Object fields = members != nullptr ? *members : Value::Object{};
        std::erase_if(fields, [&](const Value::Member& field) {
            return base.find(field.name) != nullptr && *base.find(field.name) == field.value;
        });
        if (!fields.empty() || initial.isNull()) {
            components.set(type.name, fields);
        }
    });
    return components;
}

std::optional<SceneChild> Survey::asPrefabChild(GraftActor actor) const {
    const WorldImpl::Contents world = WorldImpl::of(*world_).contents();
    const Prefabs::Prefab* const prefab =
        world.storage.actors().isAlive(actor) ? world.prefabs.of(actor) : nullptr;
    if (prefab == nullptr || !prefab->isChild()) {
        return std::nullopt;
    }
    return SceneChild{
        actor, parentOf(world.storage, actor), {}, std::string(prefab->name), prefab->member.key};
}

std::vector<std::string> Survey::childKeysOf(std::string_view prefab) const {
    const Prefabs& prefabs = WorldImpl::of(*world_).contents().prefabs;
    const Prefabs::Prefab* const root = prefabs.find(rootNameOf(prefab));
    std::vector<std::string> keys;
    for (std::size_t i = 0; root != nullptr && i < root->descendants.size(); ++i) {
        const Prefabs::Prefab& child = *prefabs.numbered(root->descendants[i]);
        if (!child.member.removed && child.name == childNameOf(prefab, child.member.key)) {
            keys.push_back(child.member.key);
        }
    }
    return keys;
}

Value::List Survey::switchesOf(std::string_view child, std::string_view key) const {
    const Prefabs::Prefab* const prefab = WorldImpl::of(*world_).contents().prefabs.find(child);
    if (prefab == nullptr) {
        return {};
    }
    const auto& names = key == "disabled" ? prefab->member.disabled : prefab->member.without;
    return {names.begin(), names.end()};
}

std::vector<Survey::MovedField> Survey::movedFieldsIn(const Value& components) const {
    const Catalog& catalog = WorldImpl::of(*world_).contents().storage.catalog();
    const Result<Document> document = Document::parse("{}", {});
    Reading reading = Reading::lenient(*document, {});
    std::vector<MovedField> fields;
    for (const auto& [type, move, value] :
         MovedFields(catalog).in(Scene(reading).root().at(components))) {
        fields.push_back(
            {move->component, move->former, catalog.type(type).name, move->field, *value});
    }
    return fields;
}

bool Survey::isPrefab(std::string_view name) const {
    return WorldImpl::of(*world_).contents().prefabs.find(name) != nullptr;
}

}  // namespace graft::host
