#include "bridge/registrar_api.hpp"

#include "platform/text.hpp"
#include "registry/description_builder.hpp"
#include "schema/abi_struct.hpp"
#include "schema/type_options.hpp"

namespace graft::host {
namespace {

struct Registrar : GraftRegistrar {
    DescriptionBuilder builder;
    /// The first failure. Later calls do nothing, since they may build on it.
    Status status{};
};

/// Makes a table entry of `function(DescriptionBuilder&, args...)`. No exception leaves it.
template <auto function, class... Args>
GraftStatus entry(GraftRegistrar* handle, Args... args) noexcept {
    if (handle == nullptr) {
        return GRAFT_ERROR_INVALID_ARGUMENT;
    }
    const HostSide hostSide;
    auto& registrar = *static_cast<Registrar*>(handle);
    try {
        if (registrar.status) {
            registrar.status =
                (lacksSize(args) || ...)
                    ? failure(GRAFT_ERROR_BAD_DESCRIPTION,
                              "a descriptor's structSize is 0; set it to the struct's sizeof")
                    : function(registrar.builder, args...);
        }
        return registrar.status ? GRAFT_OK : registrar.status.error().code;
    } catch (const std::exception&) {  // The host's own code throws only when it cannot allocate.
        registrar.status = Error{GRAFT_ERROR_OUT_OF_MEMORY, {}};
        return GRAFT_ERROR_OUT_OF_MEMORY;
    }
}

Status fail(DescriptionBuilder& /*builder*/, GraftStatus status, GraftText message) {
    return failure(status < GRAFT_OK ? status : GRAFT_ERROR_BAD_DESCRIPTION, view(message));
}

Status addDependency(DescriptionBuilder& builder, const GraftDependency* dependency) {
    return builder.addDependency(readStruct(dependency));
}

Status addType(DescriptionBuilder& builder, const GraftTypeDesc* desc, GraftTypeRef* type) {
    if (desc == nullptr || type == nullptr) {
        return failure(GRAFT_ERROR_INVALID_ARGUMENT, "an argument of addType is null");
    }
    const Result<GraftTypeRef> added = builder.types().add(readStruct(desc));
    if (!added) {
        return added.error();
    }
    *type = *added;
    return {};
}

Status addFormerName(DescriptionBuilder& builder, GraftTypeRef type, GraftText field,
                     GraftText former) {
    const Result<Type*> found = builder.types().findForOptions(type);
    return found ? host::addFormerName(**found, view(field), view(former)) : found.error();
}

Status addFormerPlace(DescriptionBuilder& builder, GraftTypeRef type, GraftText field,
                      GraftText component, GraftText former) {
    return builder.addFormerPlace(type, view(field), view(component), view(former));
}

Status markTunable(DescriptionBuilder& builder, GraftTypeRef type, GraftText field) {
    const Result<Type*> found = builder.types().findForOptions(type);
    return found ? host::markTunable(**found, view(field)) : found.error();
}

Status addComponent(DescriptionBuilder& builder, const GraftComponentDesc* desc) {
    return builder.addHooks(Role::component, readStruct(desc));
}

Status addScript(DescriptionBuilder& builder, const GraftComponentDesc* desc) {
    return builder.addHooks(Role::script, readStruct(desc));
}

Status addSwarm(DescriptionBuilder& builder, const GraftSwarmDesc* desc) {
    return builder.addSwarm(readStruct(desc));
}

Status setTraits(DescriptionBuilder& builder, GraftTypeRef type, const GraftTraits* traits) {
    return builder.setTraits(type, readStruct(traits));
}

Status addRequirement(DescriptionBuilder& builder, GraftTypeRef type, GraftTypeRef needed) {
    return builder.addRequirement(type, needed);
}

Status addResource(DescriptionBuilder& builder, GraftTypeRef type) {
    return builder.addResource(type);
}

Status addMessage(DescriptionBuilder& builder, GraftTypeRef type) {
    return builder.addMessage(type);
}

Status useType(DescriptionBuilder& builder, GraftTypeRef type) {
    const Result<TypePtr> used = builder.useType(type);
    return used ? Status() : used.error();
}

Status addArchetype(DescriptionBuilder& builder, const GraftArchetypeDesc* desc) {
    return builder.addArchetype(readStruct(desc));
}

Status addFormerArchetypeName(DescriptionBuilder& builder, GraftText archetype, GraftText former) {
    return builder.addFormerArchetypeName(view(archetype), view(former));
}

Status setArchetypeGroup(DescriptionBuilder& builder, GraftText archetype, GraftPhase group) {
    return builder.setArchetypeGroup(view(archetype), group);
}

Status addSystem(DescriptionBuilder& builder, const GraftSystemDesc* desc) {
    return builder.addSystem(readStruct(desc));
}

Status orderSystems(DescriptionBuilder& builder, GraftText earlier, GraftText later) {
    return builder.orderSystems(view(earlier), view(later));
}

Status addService(DescriptionBuilder& builder, const GraftServiceDesc* desc) {
    return builder.addService(readStruct(desc));
}

Status addSignature(DescriptionBuilder& builder, const GraftServiceSignature* signature) {
    return builder.addSignature(readStruct(signature));
}

Status addCallback(DescriptionBuilder& builder, const GraftWorldCallback* callback) {
    return builder.addCallback(readStruct(callback));
}

Status markInexact(DescriptionBuilder& builder) {
    builder.markInexact();
    return {};
}

Status stayMapped(DescriptionBuilder& builder) {
    builder.stayMapped();
    return {};
}

void noteException(GraftText what) noexcept {
    noteWordsOfException(view(what));
}

Error crashedWhileDescribing(const Incident& incident) {
    return failure(GRAFT_ERROR_FAULT, "describing itself crashed: ", incident.causeAndPlace());
}

constexpr GraftRegistrarApi registrarApi{.structSize = sizeof(GraftRegistrarApi),
                                         .fail = entry<fail>,
                                         .addDependency = entry<addDependency>,
                                         .addType = entry<addType>,
                                         .addFormerName = entry<addFormerName>,
                                         .markTunable = entry<markTunable>,
                                         .addComponent = entry<addComponent>,
                                         .addScript = entry<addScript>,
                                         .addSwarm = entry<addSwarm>,
                                         .setTraits = entry<setTraits>,
                                         .addRequirement = entry<addRequirement>,
                                         .addMessage = entry<addMessage>,
                                         .addResource = entry<addResource>,
                                         .useType = entry<useType>,
                                         .addArchetype = entry<addArchetype>,
                                         .addFormerArchetypeName = entry<addFormerArchetypeName>,
                                         .setArchetypeGroup = entry<setArchetypeGroup>,
                                         .addSystem = entry<addSystem>,
                                         .orderSystems = entry<orderSystems>,
                                         .addService = entry<addService>,
                                         .addCallback = entry<addCallback>,
                                         .stayMapped = entry<stayMapped>,
                                         .markInexact = entry<markInexact>,
                                         .noteStack = noteStackOfException,
                                         .noteException = noteException,
                                         .addFormerPlace = entry<addFormerPlace>,
                                         .addSignature = entry<addSignature>};

}  // namespace

Result<Description> describePlugin(const GraftPlugin* plugin, Sentry& sentry) {
    const GraftPlugin identity = readStruct(plugin);
    if (identity.abiVersion == 0 || identity.abiVersion > GRAFT_ABI_VERSION) {
        return failure(GRAFT_ERROR_ABI_MISMATCH, "it needs ABI ", identity.abiVersion,
                       ", but this host has ABI ", GRAFT_ABI_VERSION);
    }
    Registrar registrar{{&registrarApi}, DescriptionBuilder(sentry)};
    registrar.status = registrar.builder.setIdentity(view(identity.name), view(identity.version));
    Incident incident;
    const GraftStatus status =
        registrar.status && identity.describe != nullptr
            ? sentry.run(incident, [&] { return identity.describe(&registrar, identity.userData); })
            : GRAFT_OK;
    if (const Status unharmed = sentry.takeCrash(); !unharmed || incident.isCrash()) {
        return unharmed ? crashedWhileDescribing(incident) : unharmed.error();
    }
    if (!registrar.status) {
        const Error& error = registrar.status.error();
        return failure(error.code,
                       error.message.empty() ? graftStatusMeaning(error.code) : error.message,
                       incident.place());
    }
    if (status < GRAFT_OK) {
        return failure(status, "describing itself failed: ", graftStatusMeaning(status));
    }
    return registrar.builder.finish();
}

Result<Description> describePlugin(GraftPluginEntry entryPoint, Sentry& sentry) {
    const GraftPlugin* plugin = nullptr;
    Incident incident;
    sentry.run(incident, [&] {
        plugin = entryPoint();
        readAhead(plugin);
        return GRAFT_OK;
    });
    return incident.isCrash() ? crashedWhileDescribing(incident) : describePlugin(plugin, sentry);
}

}  // namespace graft::host
