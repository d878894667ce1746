#include "runtime/contents.hpp"

#include "schema/prototype.hpp"

#include <algorithm>

namespace graft::host {
namespace {

Status addType(const TypePtr& type, std::vector<PluginContents::Type>& types) {
    const Result<PrototypePtr> prototype = Prototype::make(type);
    if (!prototype) {
        return prototype.error();
    }
    PluginContents::Type& info = types.emplace_back();
    info.name = type->name;
    info.size = type->size;
    info.formerNames = type->formerNames;
    for (const Field& field : type->fields) {
        const Value* value = (*prototype)->defaults().find(field.name);
        info.fields.push_back({field.name, field.type->name, value != nullptr ? *value : Value(),
                               field.tunable, field.formerNames});
    }
    return {};
}

void addHooks(const ComponentDescription& component, PluginContents::Type& info) {
    for (std::size_t hook = 0; hook < hookCount; ++hook) {
        if (component.hooks[hook]) {
            info.hooks.emplace_back(hookNames[hook]);
        }
    }
    for (const ComponentDescription::Sibling& sibling : component.siblings) {
        (sibling.optional ? info.optionalSiblings : info.requiredSiblings)
            .push_back(sibling.type->name);
    }
}

Status addTypes(const Description& description, PluginContents& contents) {
    std::vector<TypePtr> foreign = description.uses;
    for (const ComponentDescription& component : description.components) {
        if (Status status = addType(component.type, contents.components); !status) {
            return status;
        }
        addHooks(component, contents.components.back());
        std::erase(foreign, component.type);
    }
    for (const TypePtr& message : description.messages) {
        if (Status status = addType(message, contents.messages); !status) {
            return status;
        }
        std::erase(foreign, message);
    }
    for (const TypePtr& type : foreign) {
        contents.uses.push_back(type->name);
    }
    return {};
}

}  // namespace

Result<PluginContents> contentsOf(const Description& description) {
    PluginContents contents;
    contents.name = description.name;
    contents.version = description.version.text;
    for (const DependencyDescription& dependency : description.dependencies) {
        contents.dependencies.push_back(
            {dependency.name, dependency.version.text, dependency.optional});
    }
    for (const ArchetypeDescription& archetype : description.archetypes) {
        contents.archetypes.push_back({archetype.name, archetype.formerNames, {}});
        for (const ArchetypeDescription::Component& component : archetype.components) {
            contents.archetypes.back().components.push_back(component.type->name);
        }
    }
    for (const CallbackDescription& callback : description.callbacks) {
        contents.callbacks.emplace_back(momentNames[callback.moment]);
    }
    const Status status = addTypes(description, contents);
    return status ? Result<PluginContents>(std::move(contents)) : status.error();
}

}  // namespace graft::host
