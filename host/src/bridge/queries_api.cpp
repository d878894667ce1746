// The queries extension.
#include "bridge/entry.hpp"
#include "bridge/world_api.hpp"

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

    if (described.size() > GRAFT_MAX_TERMS) {
        return call.errors().fail(GRAFT_ERROR_OVER_LIMIT, "a query has at most ", GRAFT_MAX_TERMS,
                                  " terms");
    }
    if (query.visit == nullptr || !described.valid()) {
        return call.isNull(query.visit == nullptr ? "query.visit" : "query.terms");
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

}  // namespace

const GraftQueriesApi& queriesApi() {
    static constexpr GraftQueriesApi api{.structSize = sizeof(GraftQueriesApi),
                                         .run = entry<runQuery, Access::read>};
    return api;
}

}  // namespace graft::host
