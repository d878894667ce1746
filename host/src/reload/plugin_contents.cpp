#include "base/text.hpp"
#include "reload/check.hpp"
#include "reload/module.hpp"
#include "types/prototype.hpp"

#include <algorithm>
#include <set>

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
    info.version = type->version;
    info.migrates = type->migrate != nullptr;
    info.formerNames = type->formerNames;
    for (const Field& field : type->fields) {
        const Value* value = (*prototype)->defaults().find(field.name);
        info.fields.push_back({field.name, field.type->name, value != nullptr ? *value : Value(),
                               field.tunable, field.formerNames});
        for (const EnumMember& member : neutralOf(*field.type).members) {
            info.fields.back().members.push_back(member.name);
        }
    }
    return {};
}

void addBehaviour(const Behaviour& behaviour, PluginContents::Type& info) {
    info.hooks = behaviour.namesOfHooks();
    info.traits = {behaviour.embedded ? "embedded" : "",
                   behaviour.parallel ? "parallel" : "",
                   std::string(phaseNames[behaviour.group]),
                   behaviour.cadence > 1 ? concat("every ", behaviour.cadence, " frames") : "",
                   behaviour.spread ? "spread" : "",
                   behaviour.whilePaused ? "while paused" : ""};
    std::erase(info.traits, "");
    for (const TypePtr& needed : behaviour.requirements) {
        info.requiredSiblings.push_back(needed->name);
    }
    for (const std::vector<Behaviour::Sibling>& siblings : behaviour.siblings) {
        for (const auto& [type, need] : siblings) {
            std::vector<std::string>& names =
                need == GRAFT_NEED_RESOURCE ? info.resources : info.optionalSiblings;
            if (need != GRAFT_NEED_REQUIRED && std::ranges::count(names, type->name) == 0) {
                names.push_back(type->name);
            }
        }
    }
}

Status addTypes(const Description& description, PluginContents& contents) {
    // Indexed by Role.
    const std::array withHooks{&contents.components, &contents.scripts, &contents.swarms};
    for (const Behaviour& behaviour : description.behaviours) {
        std::vector<PluginContents::Type>& types =
            *withHooks[static_cast<std::size_t>(behaviour.role)];
        if (Status status = addType(behaviour.type, types); !status) {
            return status;
        }
        addBehaviour(behaviour, types.back());
    }
    for (const auto& [plain, types] : {std::pair(&description.resources, &contents.resources),
                                       {&description.messages, &contents.messages}}) {
        for (const TypePtr& type : *plain) {
            if (Status status = addType(type, *types); !status) {
                return status;
            }
        }
    }
    const std::vector<TypePtr> declared = declaredTypes(description);
    const std::set<TypePtr> own(declared.begin(), declared.end());
    for (const TypePtr& type : description.uses) {
        if (!own.contains(type)) {
            contents.uses.push_back(type->name);
        }
    }
    return {};
}

}  // namespace

Result<PluginContents> inspectPlugin(const std::filesystem::path& file, PluginReader& reader,
                                     CodeStore& codeStore, Environment& environment) {
    PluginReader::Batch batch;
    const Result<BuildFilePtr> build = reader.read(file, batch).build;
    const Result<std::unique_ptr<Module>> module =
        build ? Module::open(*build, environment, codeStore) : build.error();
    if (!module) {
        return module.error();
    }
    const Description& description = (*module)->description();
    PluginContents contents;
    contents.name = description.name;
    contents.version = description.version.text;
    contents.staysMapped = description.staysMapped;
    contents.inexact = description.inexact;
    for (const DependencyDescription& dependency : description.dependencies) {
        contents.dependencies.push_back(
            {dependency.name, dependency.version.text, dependency.optional});
    }
    for (const ArchetypeDescription& archetype : description.archetypes) {
        contents.archetypes.push_back(
            {archetype.name, archetype.formerNames, {}, std::string(phaseNames[archetype.group])});
        for (const ArchetypeDescription::Component& component : archetype.components) {
            contents.archetypes.back().components.push_back(component.type->name);
        }
    }
    for (const SystemDescription& system : description.systems) {
        contents.systems.push_back({system.name, std::string(phaseNames[system.turn / 2]),
                                    system.turn % 2 != 0, system.whilePaused});
    }
    for (const ServiceDescription& service : description.services) {
        contents.services.push_back({service.name, service.version, service.threadSafe});
    }
    for (const CallbackDescription& callback : description.callbacks) {
        contents.callbacks.emplace_back(momentNames[callback.moment]);
    }
    const Status status = addTypes(description, contents);
    return status ? Result<PluginContents>(std::move(contents)) : status.error();
}

}  // namespace graft::host
