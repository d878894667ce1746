#include "registry/description_builder.hpp"

#include "platform/text.hpp"
#include "schema/abi_struct.hpp"
#include "schema/encode.hpp"

#include <algorithm>
#include <charconv>

namespace graft::host {
namespace {

Result<Version> parseVersion(std::string_view text) {
    std::array<unsigned, 3> parts{};
    const char* next = text.data();
    const char* const end = next + text.size();
    for (unsigned& part : parts) {
        const auto [stop, error] = std::from_chars(next, end, part);
        if (error != std::errc()) {
            break;
        }
        if (stop == end || *stop == '-' || *stop == '+') {
            return Version{std::string(text), parts[0], parts[1]};
        }
        next = *stop == '.' ? stop + 1 : end;
    }
    return failure(GRAFT_ERROR_BAD_DESCRIPTION, "\"", text, "\" is not a version such as 1.2.0");
}

template <class Entries>
bool hasEntryFor(const Entries& entries, const TypePtr& type) {
    return std::any_of(entries.begin(), entries.end(),
                       [&](const auto& entry) { return entry.type == type; });
}

void addOnce(std::vector<TypePtr>& types, const TypePtr& type) {
    if (std::find(types.begin(), types.end(), type) == types.end()) {
        types.push_back(type);
    }
}

void readHooks(const GraftComponentDesc& desc, ComponentDescription& component) {
    for (const auto& [hook, function] : {std::pair{Hook::awake, desc.awake},
                                         {Hook::start, desc.start},
                                         {Hook::onActivate, desc.onActivate},
                                         {Hook::onDeactivate, desc.onDeactivate},
                                         {Hook::onEnable, desc.onEnable},
                                         {Hook::onDisable, desc.onDisable},
                                         {Hook::onRemove, desc.onRemove},
                                         {Hook::onReloaded, desc.onReloaded},
                                         {Hook::onDestroy, desc.onDestroy}}) {
        component.plainHooks[indexOf(hook)] = function;
        component.hooks[indexOf(hook)] = function != nullptr;
    }
    component.onMessage = desc.onMessage;
    component.hooks[indexOf(Hook::onMessage)] = desc.onMessage != nullptr;
    component.onChanged = desc.onChanged;
    component.hooks[indexOf(Hook::onChanged)] = desc.onChanged != nullptr;
}

}  // namespace

Status DescriptionBuilder::setIdentity(std::string_view name, std::string_view version) {
    const Result<Version> parsed = parseVersion(version);
    if (!parsed) {
        return parsed.error();
    }
    description_.name = name;
    description_.version = *parsed;
    return checkName("a plugin", name);
}

Status DescriptionBuilder::addDependency(const GraftDependency& dependency) {
    const std::string_view name = view(dependency.name);
    const Result<Version> version = parseVersion(view(dependency.version));
    if (!version) {
        return within(version.error(), "the dependency on ", name, ": ");
    }
    description_.dependencies.push_back({std::string(name), *version, dependency.optional != 0});
    return checkName("a plugin", name);
}

Result<TypePtr> DescriptionBuilder::useType(GraftTypeRef type) {
    Result<TypePtr> found = types_.findStruct(type);
    if (found) {
        addOnce(description_.uses, *found);
    }
    return found;
}

Status DescriptionBuilder::addComponent(const GraftComponentDesc& desc) {
    const Result<TypePtr> type = useType(desc.type);
    if (!type) {
        return within(type.error(), "a component: ");
    }
    if (hasEntryFor(description_.components, *type)) {
        return failure(GRAFT_ERROR_DUPLICATE, "the component ", (*type)->name,
                       " is declared twice");
    }
    ComponentDescription component;
    component.type = *type;
    readHooks(desc, component);
    if (const Status status = readUpdate(readStruct(desc.update), component); !status) {
        return within(status.error(), (*type)->name, ".update: ");
    }
    description_.components.push_back(std::move(component));
    return {};
}

Status DescriptionBuilder::readUpdate(const GraftTickHook& hook, ComponentDescription& component) {
    component.update = hook.run;
    component.hooks[indexOf(Hook::update)] = hook.run != nullptr;
    const AbiArray siblings(hook.siblings, hook.siblingCount, hook.siblingStride);
    if (!siblings.valid()) {
        return failure(GRAFT_ERROR_BAD_DESCRIPTION, "its array of siblings is malformed");
    }
    for (std::size_t i = 0; i < siblings.size(); ++i) {
        const Result<TypePtr> type = useType(siblings[i].type);
        if (!type) {
            return type.error();
        }
        component.siblings.push_back({*type, siblings[i].optional != 0});
    }
    return {};
}

Status DescriptionBuilder::addMessage(GraftTypeRef type) {
    const Result<TypePtr> found = useType(type);
    if (!found) {
        return within(found.error(), "a message: ");
    }
    addOnce(description_.messages, *found);
    return {};
}

Status DescriptionBuilder::addArchetype(const GraftArchetypeDesc& desc) {
    ArchetypeDescription archetype;
    archetype.name = view(desc.name);
    const AbiArray components(desc.components, desc.componentCount, desc.componentStride);
    if (!components.valid()) {
        return failure(GRAFT_ERROR_BAD_DESCRIPTION, archetype.name,
                       ": its array of components is malformed");
    }
    for (std::size_t i = 0; i < components.size(); ++i) {
        const Result<TypePtr> type = useType(components[i].type);
        if (!type) {
            return within(type.error(), archetype.name, ": ");
        }
        if (hasEntryFor(archetype.components, *type)) {
            return failure(GRAFT_ERROR_DUPLICATE, archetype.name, " lists ", (*type)->name,
                           " twice");
        }
        const void* preset = components[i].value;
        archetype.components.push_back(
            {*type, preset != nullptr ? std::optional(encode(**type, preset)) : std::nullopt});
    }
    description_.archetypes.push_back(std::move(archetype));
    return checkName("an archetype", view(desc.name));
}

Status DescriptionBuilder::addFormerArchetypeName(std::string_view archetype,
                                                  std::string_view former) {
    for (ArchetypeDescription& described : description_.archetypes) {
        if (described.name == archetype) {
            described.formerNames.emplace_back(former);
            return checkName("an archetype", former);
        }
    }
    return failure(GRAFT_ERROR_BAD_DESCRIPTION, "there is no archetype ", archetype, " to rename");
}

Status DescriptionBuilder::addCallback(const GraftWorldCallback& callback) {
    if (callback.run == nullptr || callback.moment > GRAFT_ON_UNLOAD) {
        return failure(GRAFT_ERROR_BAD_DESCRIPTION,
                       "a callback needs a function and a known moment");
    }
    // Room comes first: once the user data is owned here, failing would release it twice.
    description_.callbacks.reserve(description_.callbacks.size() + 1);
    description_.callbacks.push_back(
        {callback.moment, callback.run,
         std::make_unique<UserData>(callback.userData, callback.release)});
    return {};
}

}  // namespace graft::host
