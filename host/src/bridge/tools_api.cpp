// What systems are built from: the queries, swarms and services extensions.
#include "bridge/entry.hpp"
#include "bridge/world_api.hpp"
#include "schema/abi_struct.hpp"

namespace graft::host {
namespace {

GraftStatus readTerm(Call call, const GraftTerm& desc, Term& term) {
    term.need = desc.need;
    if (desc.need == GRAFT_NEED_RESOURCE || desc.need > GRAFT_NEED_ABSENT) {
        return call.errors().fail(GRAFT_ERROR_INVALID_ARGUMENT,
                                  "a query's term is required, optional or absent");
    }
    if (desc.need == GRAFT_NEED_ABSENT) {
        term.type = call.storage().catalog().findType(desc.type).value_or(noType);
        return GRAFT_OK;
    }
    // No actor has a component whose plugin is away, and that is no error.
    const GraftStatus status = call.declaredType(desc.type, term.type);
    const bool parked =
        status == GRAFT_OK && call.storage().catalog().type(term.type).owner == noPlugin;
    return status == GRAFT_OK && !parked ? call.usableType(desc.type, Role::component, term.type)
                                         : status;
}

GraftStatus runQuery(Call call, const GraftQuery* request) {
    const GraftQuery query = readStruct(request);
    const AbiArray described(query.terms, query.termCount, query.termStride);
    if (query.visit == nullptr || !described.valid()) {
        return call.isNull(query.visit == nullptr ? "query.visit" : "query.terms");
    }
    if (described.size() > GRAFT_MAX_TERMS) {
        return call.errors().fail(GRAFT_ERROR_OVER_LIMIT, "a query has at most ", GRAFT_MAX_TERMS,
                                  " terms");
    }
    std::array<Term, GRAFT_MAX_TERMS> terms;
    bool driven = false;
    for (std::size_t i = 0; i < described.size(); ++i) {
        if (const GraftStatus status = readTerm(call, described[i], terms[i]); status != GRAFT_OK) {
            return status;
        }
        driven = driven || terms[i].need == GRAFT_NEED_REQUIRED;
    }
    if (!driven) {
        return call.logMistake(call.errors().fail(GRAFT_ERROR_INVALID_ARGUMENT,
                                                  "a query needs at least one required component"));
    }
    const Queries::Request search{
        {terms.data(), described.size()}, query.includeInactive != 0, query.visit, query.userData};
    Queries& queries = call.world().queries();
    return call.gate().onGameThread() ? queries.run(call.context(), search)
                                      : queries.read(call.context(), search);
}

GraftStatus addRow(Call call, GraftId id, const void* value) {
    TypeIndex type = noType;
    const GraftStatus status =
        value != nullptr ? call.usableType(id, Role::swarm, type) : call.isNull("value");
    return status == GRAFT_OK ? call.world().swarms().add(type, value) : status;
}

GraftStatus removeRow(Call call, GraftId id, std::size_t row) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyType(id, Role::swarm, type);
    return status == GRAFT_OK ? call.world().swarms().remove(type, row) : status;
}

GraftStatus clearRows(Call call, GraftId id) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyType(id, Role::swarm, type);
    return status == GRAFT_OK ? call.world().swarms().clear(type) : status;
}

GraftStatus rowsOf(Call call, GraftId id, void** rows, std::size_t* count) {
    if (rows == nullptr || count == nullptr) {
        return call.isNull(rows == nullptr ? "rows" : "count");
    }
    TypeIndex type = noType;
    const GraftStatus status = call.usableType(id, Role::swarm, type);
    const Swarm* swarm = status == GRAFT_OK ? call.storage().findSwarm(type) : nullptr;
    *rows = swarm != nullptr ? swarm->rows().value(0) : nullptr;
    *count = swarm != nullptr ? swarm->rows().size() : 0;
    return status;
}

GraftStatus findService(Call call, GraftId name, std::uint32_t version, std::uint32_t tableSize,
                        const void** table, GraftWorld** provider) {
    if (table == nullptr || provider == nullptr) {
        return call.isNull(table == nullptr ? "table" : "provider");
    }
    const ServiceEntry* found = call.storage().catalog().findService(name);
    if (found == nullptr) {
        return call.errors().fail(GRAFT_ERROR_UNKNOWN_SERVICE);
    }
    const ServiceDescription& service = *found->description;
    Context& owner = *call.world().invoker().contexts()[found->owner];
    if (!owner.loaded || owner.build->isSuspended()) {
        return call.errors().fail(
            GRAFT_ERROR_UNKNOWN_SERVICE, "the provider of ", service.name,
            owner.build->isSuspended() ? " is suspended" : " is arriving or leaving");
    }
    if (service.version < version || service.table.size() < tableSize) {
        return call.logMistake(
            call.errors().fail(GRAFT_ERROR_DEPENDENCY, "version ", version, " of the service ",
                               service.name, " (", tableSize, " bytes) is needed, but version ",
                               service.version, " (", service.table.size(), " bytes) is offered"));
    }
    if (!service.threadSafe && !call.gate().onGameThread()) {
        return refuseThread(call);
    }
    *table = service.table.data();
    *provider = &owner;
    return GRAFT_OK;
}

GraftStatus serviceFault(Call call, GraftText message) {
    const Site site{"a service"};
    if (CommandBuffer* commands = call.commands()) {
        commands->noteReason(view(message));
        commands->recordFault(call.context(), site, notedException());
        return GRAFT_QUEUED;
    }
    if (!call.gate().onGameThread()) {
        return GRAFT_ERROR_WRONG_THREAD;
    }
    call.world().invoker().noteReason(view(message));
    call.world().invoker().suspend(call.context(), site, notedException());
    return GRAFT_OK;
}

}  // namespace

const GraftQueriesApi& queriesApi() {
    static constexpr GraftQueriesApi api{.structSize = sizeof(GraftQueriesApi),
                                         .run = entry<runQuery, Access::read>};
    return api;
}

const GraftSwarmsApi& swarmsApi() {
    static constexpr GraftSwarmsApi api{.structSize = sizeof(GraftSwarmsApi),
                                        .add = entry<addRow, Access::command>,
                                        .remove = entry<removeRow>,
                                        .clear = entry<clearRows>,
                                        .rows = entry<rowsOf, Access::read>};
    return api;
}

const GraftServicesApi& servicesApi() {
    static constexpr GraftServicesApi api{.structSize = sizeof(GraftServicesApi),
                                          .find = entry<findService, Access::shared>,
                                          .fault = entry<serviceFault, Access::shared>};
    return api;
}

}  // namespace graft::host
