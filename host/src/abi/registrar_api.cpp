#include "abi/registrar_api.hpp"

#include "base/text.hpp"
#include "catalog/description_builder.hpp"
#include "types/abi_struct.hpp"
#include "types/type_options.hpp"

namespace graft::host {
namespace {

struct Registrar : GraftRegistrar {
    DescriptionBuilder builder;
    /// The first failure. Later calls do nothing, since they may build on it.
    Status status{};
};

/// A text becomes a view, and a descriptor a copy of the host's size.
template <class Argument>
auto fromAbi(Argument argument) {
    if constexpr (std::is_same_v<Argument, GraftText>) {
        return view(argument);
    } else if constexpr (std::is_pointer_v<Argument>) {
        return readStruct(argument);
    } else {
        return argument;
    }
}

template <auto function, class... Args>
Status describeWith(DescriptionBuilder& builder, Args... args) {
    if constexpr (std::is_member_function_pointer_v<decltype(function)>) {
        return (builder.*function)(fromAbi(args)...);
    } else {
        return function(builder, args...);
    }
}

/// Makes a table entry of a member of DescriptionBuilder, or of a function that takes the builder
/// first. No exception leaves it.
template <auto function, class... Args>
GraftStatus registrarEntry(GraftRegistrar* handle, Args... args) noexcept {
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
                    : describeWith<function>(registrar.builder, args...);
        }
        return registrar.status ? GRAFT_OK : registrar.status.error().code;
    } catch (const std::exception&) {  // The host's own code throws only when it cannot allocate.
        registrar.status = Error{GRAFT_ERROR_OUT_OF_MEMORY, {}};
        return GRAFT_ERROR_OUT_OF_MEMORY;
    }
}

Status failDescribing(DescriptionBuilder& /*builder*/, GraftStatus status, GraftText message) {
    return failure(status < GRAFT_OK ? status : GRAFT_ERROR_BAD_DESCRIPTION, view(message));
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

Status markTunable(DescriptionBuilder& builder, GraftTypeRef type, GraftText field) {
    const Result<Type*> found = builder.types().findForOptions(type);
    return found ? host::markTunable(**found, view(field)) : found.error();
}

Status addSubclass(DescriptionBuilder& builder, const GraftSubclassDesc* desc) {
    return builder.types().addSubclass(readStruct(desc));
}

Status describeField(DescriptionBuilder& builder, GraftTypeRef type, GraftText field,
                     const GraftFieldNotes* given) {
    const GraftFieldNotes notes = readStruct(given);
    const std::optional<Schema::Range> range =
        notes.hasRange != 0 ? std::optional<Schema::Range>({notes.minimum, notes.maximum})
                            : std::nullopt;
    const Result<Type*> found = builder.types().findForOptions(type);
    return found ? addNotes(
                       **found, view(field),
                       {std::string(view(notes.description)), std::string(view(notes.unit)), range})
                 : found.error();
}

template <Role role>
Status addHooks(DescriptionBuilder& builder, const GraftComponentDesc* desc) {
    return builder.addHooks(role, readStruct(desc));
}

Status useType(DescriptionBuilder& builder, GraftTypeRef type) {
    const Result<TypePtr> used = builder.useType(type);
    return used ? Status() : used.error();
}

template <auto method>
Status setFlag(DescriptionBuilder& builder) {
    (builder.*method)();
    return {};
}

void noteException(GraftText what) noexcept {
    noteMessageOfException(view(what));
}

Error crashedWhileDescribing(const Incident& incident) {
    return failure(GRAFT_ERROR_FAULT, "describing itself crashed: ", incident.causeAndPlace());
}

constexpr GraftRegistrarApi registrarApi{
    .structSize = sizeof(GraftRegistrarApi),
    .fail = registrarEntry<failDescribing>,
    .addDependency = registrarEntry<&DescriptionBuilder::addDependency>,
    .addType = registrarEntry<addType>,
    .addFormerName = registrarEntry<addFormerName>,
    .markTunable = registrarEntry<markTunable>,
    .addComponent = registrarEntry<addHooks<Role::component>>,
    .addScript = registrarEntry<addHooks<Role::script>>,
    .addSwarm = registrarEntry<&DescriptionBuilder::addSwarm>,
    .setTraits = registrarEntry<&DescriptionBuilder::setTraits>,
    .addRequirement = registrarEntry<&DescriptionBuilder::addRequirement>,
    .addMessage = registrarEntry<&DescriptionBuilder::addMessage>,
    .addResource = registrarEntry<&DescriptionBuilder::addResource>,
    .useType = registrarEntry<useType>,
    .addArchetype = registrarEntry<&DescriptionBuilder::addArchetype>,
    .addFormerArchetypeName = registrarEntry<&DescriptionBuilder::addFormerArchetypeName>,
    .setArchetypeGroup = registrarEntry<&DescriptionBuilder::setArchetypeGroup>,
    .addSystem = registrarEntry<&DescriptionBuilder::addSystem>,
    .orderSystems = registrarEntry<&DescriptionBuilder::orderSystems>,
    .addService = registrarEntry<&DescriptionBuilder::addService>,
    .addCallback = registrarEntry<&DescriptionBuilder::addCallback>,
    .stayMapped = registrarEntry<setFlag<&DescriptionBuilder::stayMapped>>,
    .markInexact = registrarEntry<setFlag<&DescriptionBuilder::markInexact>>,
    .noteStack = noteStackOfException,
    .noteException = noteException,
    .addFormerPlace = registrarEntry<&DescriptionBuilder::addFormerPlace>,
    .addSignature = registrarEntry<&DescriptionBuilder::addSignature>,
    .addSubclass = registrarEntry<addSubclass>,
    .describeField = registrarEntry<describeField>,
    .implyComponent = registrarEntry<&DescriptionBuilder::implyComponent>,
    .warn = registrarEntry<&DescriptionBuilder::warn>};

}  // namespace

Result<Description> describePlugin(const GraftPlugin* plugin, PluginGuard& pluginGuard) {
    const GraftPlugin identity = readStruct(plugin);
    if (identity.abiVersion == 0 || identity.abiVersion > GRAFT_ABI_VERSION) {
        return failure(GRAFT_ERROR_ABI_MISMATCH, "it needs ABI ", identity.abiVersion,
                       ", but this host has ABI ", GRAFT_ABI_VERSION);
    }
    Registrar registrar{{&registrarApi}, DescriptionBuilder(pluginGuard)};
    registrar.status = registrar.builder.setIdentity(view(identity.name), view(identity.version));
    Incident incident;
    const GraftStatus status =
        registrar.status && identity.describe != nullptr
            ? pluginGuard.run(incident,
                              [&] { return identity.describe(&registrar, identity.userData); })
            : GRAFT_OK;
    if (const Status crashFree = pluginGuard.takeCrash(); !crashFree || incident.isCrash()) {
        return crashFree ? crashedWhileDescribing(incident) : crashFree.error();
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
    Result<Description> description = registrar.builder.finish();
    const Status crashFree = pluginGuard.takeCrash();
    return crashFree ? std::move(description) : crashFree.error();
}

Result<Description> describePlugin(GraftPluginEntry entryPoint, PluginGuard& pluginGuard) {
    const GraftPlugin* plugin = nullptr;
    Incident incident;
    pluginGuard.run(incident, [&] {
        plugin = entryPoint();
        readAhead(plugin);
        return GRAFT_OK;
    });
    return incident.isCrash() ? crashedWhileDescribing(incident)
                              : describePlugin(plugin, pluginGuard);
}

}  // namespace graft::host
