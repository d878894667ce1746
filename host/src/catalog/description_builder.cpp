#include "catalog/description_builder.hpp"

#include "base/rollback.hpp"
#include "base/text.hpp"
#include "types/abi_struct.hpp"
#include "types/encode.hpp"
#include "types/type_options.hpp"
#include "value/name.hpp"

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
        if ((stop == end || *stop == '-' || *stop == '+') && checkName("a version", text)) {
            return Version{std::string(text), parts[0], parts[1]};
        }
        next = *stop == '.' ? stop + 1 : end;
    }
    return badDescription("\"", text, "\" is not a version such as 1.2.0");
}

void addOnce(std::vector<TypePtr>& types, const TypePtr& type) {
    if (std::ranges::count(types, type) == 0) {
        types.push_back(type);
    }
}

/// Reserves first: once the user data is owned, a failure would release it twice.
template <class Entry>
void appendOwning(std::vector<Entry>& entries, Entry entry, PluginGuard& owner, void* userData,
                  void (*release)(void*)) {
    makeRoomForOne(entries);
    entry.userData = std::make_shared<const UserData>(owner, userData, release);
    entries.push_back(std::move(entry));
}

}  // namespace

Status DescriptionBuilder::setIdentity(std::string_view name, std::string_view version) {
    const Result<Version> parsed = parseVersion(version);
    if (!parsed) {
        return parsed.error();
    }
    if (name == "graft") {
        return badDescription("the name graft is the host's own");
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
    if (found && !typeUses_.contains(found->get())) {
        description_.uses.push_back(*found);
        typeUses_.try_emplace(found->get());
    }
    return found;
}

Result<Behaviour*> DescriptionBuilder::addBehaviour(Role role, GraftTypeRef type) {
    const Result<TypePtr> found = useType(type);
    if (!found) {
        return within(found.error(), "a ", nameOf(role), ": ");
    }
    TypeUse& use = typeUses_.at(found->get());
    if (use.behaviour && role == Role::component && std::exchange(use.isImplied, false)) {
        return &(description_.behaviours[*use.behaviour] = {*found, role});
    }
    if (use.behaviour) {
        return failure(GRAFT_ERROR_DUPLICATE, "the ", nameOf(role), " ", (*found)->name,
                       " is declared twice");
    }
    description_.behaviours.push_back({*found, role});
    use.behaviour = description_.behaviours.size() - 1;
    return &description_.behaviours.back();
}

Result<Behaviour*> DescriptionBuilder::findBehaviour(GraftTypeRef type) {
    const Result<TypePtr> found = types_.findStruct(type);
    if (!found) {
        return found.error();
    }
    if (const auto use = typeUses_.find(found->get());
        use != typeUses_.end() && use->second.behaviour) {
        return &description_.behaviours[*use->second.behaviour];
    }
    return badDescription((*found)->name,
                          " has not been added as a component, a script or a swarm");
}

Status DescriptionBuilder::addHooks(Role role, const GraftComponentDesc& desc) {
    const Result<Behaviour*> added = addBehaviour(role, desc.type);
    if (!added) {
        return added.error();
    }
    Behaviour& behaviour = **added;
    for (const auto& [hook, tick] : {std::pair{Hook::update, desc.update},
                                     {Hook::fixedUpdate, desc.fixedUpdate},
                                     {Hook::lateUpdate, desc.lateUpdate}}) {
        if (const Status status = readTickHook(hook, readStruct(tick), behaviour); !status) {
            return within(status.error(), behaviour.type->name, ".", hookNames[indexOf(hook)],
                          ": ");
        }
    }
    const Status status = readActorHooks(desc, behaviour);
    return status ? status : within(status.error(), behaviour.type->name, ": ");
}

Status DescriptionBuilder::implyComponent(const GraftComponentDesc& desc) {
    if (findBehaviour(desc.type)) {
        return {};
    }
    Status status = addHooks(Role::component, desc);
    if (status) {
        typeUses_.at(description_.behaviours.back().type.get()).isImplied = true;
    }
    return status;
}

Status DescriptionBuilder::warn(std::string_view message) {
    if (std::ranges::count(description_.warnings, message) == 0) {
        description_.warnings.emplace_back(message);
    }
    return {};
}

Status DescriptionBuilder::readTickHook(Hook hook, const GraftTickHook& desc,
                                        Behaviour& behaviour) {
    behaviour.setHook(hook, desc.run);
    behaviour.writes[indexOf(hook)].push_back(desc.readOnly == 0);
    const AbiArray siblings(desc.siblings, desc.siblingCount, desc.siblingStride);
    if (Status status = siblings.check("siblings"); !status) {
        return status;
    }
    for (std::size_t i = 0; i < siblings.size(); ++i) {
        const Result<TypePtr> type = useType(siblings[i].type);
        if (!type) {
            return type.error();
        }
        if (siblings[i].need > GRAFT_NEED_RESOURCE) {
            return badDescription("a sibling is required, optional or a resource");
        }
        behaviour.siblings[indexOf(hook)].push_back({*type, siblings[i].need});
        behaviour.writes[indexOf(hook)].push_back(siblings[i].readOnly == 0);
        if (siblings[i].need == GRAFT_NEED_REQUIRED && *type != behaviour.type) {
            addOnce(behaviour.requirements, *type);
        }
    }
    return {};
}

Status DescriptionBuilder::addSwarm(const GraftSwarmDesc& desc) {
    const Result<Behaviour*> added = addBehaviour(Role::swarm, desc.type);
    if (!added) {
        return added.error();
    }
    (*added)->setHook(Hook::integrate, desc.integrate);
    return {};
}

Status DescriptionBuilder::setTraits(GraftTypeRef type, const GraftTraits& traits) {
    const Result<Behaviour*> found = findBehaviour(type);
    if (!found) {
        return found.error();
    }
    const Status status = applyTraits(traits, **found);
    return status ? status : within(status.error(), (*found)->type->name, ": ");
}

Status DescriptionBuilder::addRequirement(GraftTypeRef type, GraftTypeRef needed) {
    const Result<Behaviour*> found = findBehaviour(type);
    const Result<TypePtr> other = useType(needed);
    if (!found || !other) {
        return !found ? found.error() : other.error();
    }
    if ((*found)->role != Role::component || (*found)->type == *other) {
        return badDescription((*found)->type->name, (*found)->type == *other
                                                        ? " cannot need itself"
                                                        : ": only a component can need another");
    }
    addOnce((*found)->requirements, *other);
    return {};
}

Status DescriptionBuilder::addFormerPlace(GraftTypeRef type, std::string_view field,
                                          std::string_view component, std::string_view former) {
    const Result<Behaviour*> found = findBehaviour(type);
    if (!found) {
        return found.error();
    }
    if ((*found)->role != Role::component) {
        return badDescription((*found)->type->name,
                              ": only a component can take a field from another");
    }
    return host::addFormerPlace(**types_.findForOptions(type), field, component, former);
}

Status DescriptionBuilder::addPlain(Role role, GraftTypeRef type) {
    const Result<TypePtr> found = useType(type);
    if (!found) {
        return within(found.error(), "a ", nameOf(role), ": ");
    }
    TypeUse& use = typeUses_.at(found->get());
    if (!std::exchange(role == Role::message ? use.message : use.resource, true)) {
        (role == Role::message ? description_.messages : description_.resources).push_back(*found);
    }
    return {};
}

Status DescriptionBuilder::addArchetype(const GraftArchetypeDesc& desc) {
    ArchetypeDescription archetype;
    archetype.name = view(desc.name);
    const AbiArray components(desc.components, desc.componentCount, desc.componentStride);
    if (const Status status = components.check("components"); !status) {
        return within(status.error(), archetype.name, ": ");
    }
    for (std::size_t i = 0; i < components.size(); ++i) {
        const Result<TypePtr> type = useType(components[i].type);
        if (!type) {
            return within(type.error(), archetype.name, ": ");
        }
        if (std::ranges::count(archetype.components, *type,
                               &ArchetypeDescription::Component::type) > 0) {
            return failure(GRAFT_ERROR_DUPLICATE, archetype.name, " lists ", (*type)->name,
                           " twice");
        }
        archetype.components.push_back({*type, std::nullopt});
        if (components[i].value != nullptr) {
            const Status isWhole = types_.checkReferences();
            Result<Value> preset = !isWhole ? isWhole.error() : encode(**type, components[i].value);
            if (!preset) {
                return within(preset.error(), archetype.name, ": ");
            }
            archetype.components.back().preset = std::move(*preset);
        }
    }
    description_.archetypes.push_back(std::move(archetype));
    archetypePlaces_.try_emplace(description_.archetypes.back().name,
                                 description_.archetypes.size() - 1);
    return checkName("an archetype", view(desc.name));
}

ArchetypeDescription* DescriptionBuilder::findArchetype(std::string_view name) {
    const auto found = archetypePlaces_.find(std::string(name));
    return found != archetypePlaces_.end() ? &description_.archetypes[found->second] : nullptr;
}

Status DescriptionBuilder::addFormerArchetypeName(std::string_view archetype,
                                                  std::string_view former) {
    ArchetypeDescription* const found = findArchetype(archetype);
    if (found == nullptr) {
        return badDescription("there is no archetype ", archetype, " to rename");
    }
    found->formerNames.emplace_back(former);
    return checkName("an archetype", former);
}

Status DescriptionBuilder::setArchetypeGroup(std::string_view archetype, GraftPhase group) {
    ArchetypeDescription* const found = findArchetype(archetype);
    if (found == nullptr) {
        return badDescription("there is no archetype ", archetype);
    }
    found->group = std::max<GraftPhase>(group, GRAFT_PHASE_PRE_PHYSICS);
    const Status status = checkGroup(group);
    return status ? status : within(status.error(), archetype, ": ");
}

Status DescriptionBuilder::addSystem(const GraftSystemDesc& desc) {
    if (Status status = checkName("a system", view(desc.name)); !status) {
        return status;
    }
    const Result<TypePtr> state = desc.state != 0 ? types_.findStruct(desc.state) : TypePtr();
    const auto isResource = [&](const TypePtr& type) {
        return typeUses_.contains(type.get()) && typeUses_.at(type.get()).resource;
    };
    if (!state || (*state && !isResource(*state))) {
        return badDescription("the state of the system ", view(desc.name),
                              " has not been added as a resource");
    }
    if (desc.run == nullptr || desc.phase > GRAFT_PHASE_FRAME_END) {
        return badDescription("the system ", view(desc.name),
                              " needs a function and a known phase");
    }
    const GraftPhase phase =
        desc.phase != GRAFT_PHASE_DEFAULT ? desc.phase : GraftPhase{GRAFT_PHASE_PRE_PHYSICS};
    appendOwning(description_.systems,
                 {std::string(view(desc.name)), turnOf(phase, desc.afterTicks != 0),
                  desc.whilePaused != 0, *state, desc.run, desc.setUp, desc.cleanUp, nullptr},
                 *pluginGuard_, desc.userData, desc.release);
    return {};
}

Status DescriptionBuilder::orderSystems(std::string_view earlier, std::string_view later) {
    description_.systemOrder.emplace_back(earlier, later);
    const Status status = checkName("a system", earlier);
    return status ? checkName("a system", later) : status;
}

Status DescriptionBuilder::addService(const GraftServiceDesc& desc) {
    if (desc.table == nullptr || desc.tableSize == 0) {
        return badDescription("the service ", view(desc.name), " has no table");
    }
    const auto* table = static_cast<const std::byte*>(desc.table);
    description_.services.push_back({std::string(view(desc.name)),
                                     desc.version,
                                     desc.threadSafe != 0,
                                     {table, table + desc.tableSize}});
    return checkName("a service", view(desc.name));
}

Status DescriptionBuilder::addSignature(const GraftServiceSignature& desc) {
    ServiceSignature added{std::string(view(desc.service)), {}, desc.offered != 0};
    std::string_view rest = view(desc.text);
    for (std::size_t end = rest.find(';'); end != std::string_view::npos; end = rest.find(';')) {
        added.members.emplace_back(rest.substr(0, end));
        rest.remove_prefix(end + 1);
    }
    if (!added.members.empty()) {
        description_.signatures.push_back(std::move(added));
    }
    return checkName("a service", view(desc.service));
}

Status DescriptionBuilder::addCallback(const GraftWorldCallback& callback) {
    if (callback.run == nullptr || callback.moment >= momentNames.size()) {
        return badDescription("a callback needs a function and a known moment");
    }
    appendOwning(description_.callbacks, {callback.moment, callback.run, nullptr}, *pluginGuard_,
                 callback.userData, callback.release);
    return {};
}

Result<Description> DescriptionBuilder::finish() {
    if (const Status status = types_.finish(); !status) {
        return status.error();
    }
    description_.families = types_.families();
    description_.structs = types_.structs();
    for (const TypePtr& type : description_.structs) {
        description_.structIds.push_back(graftId(abiText(type->name)));
    }
    return std::move(description_);
}

}  // namespace graft::host
